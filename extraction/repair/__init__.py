"""Noticing that a spec has stopped working, and finding its fields again."""
