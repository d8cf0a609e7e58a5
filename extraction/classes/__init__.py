"""Page classes: which pages are made from one template."""
