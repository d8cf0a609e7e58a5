"""A project's news feed: articles from several sites, gathered on a schedule with no marking."""
