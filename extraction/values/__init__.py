"""Typed values from the text that sites write."""
