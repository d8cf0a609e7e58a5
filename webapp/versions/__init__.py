"""The history of specs: comparing, rolling back, and specs as files."""
