"""Chromium: its life, its tabs, and the scripts that run in a page."""
