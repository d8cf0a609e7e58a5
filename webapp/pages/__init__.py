"""Finding a project's pages and grouping them into classes."""
