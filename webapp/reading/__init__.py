"""A project's pages as texts: cleaned, summarised, sorted into topics, and shown in the reader."""
