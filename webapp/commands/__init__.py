"""The commands that need the site."""
