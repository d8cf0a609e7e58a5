"""Stored pages, and their inert view."""
