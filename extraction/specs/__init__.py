"""The spec format, and how a spec is applied to a page."""
