"""The annotator, and the specs that it makes."""
