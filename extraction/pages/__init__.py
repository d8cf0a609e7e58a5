"""A page, its one tree, and its visible text."""
