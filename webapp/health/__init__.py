"""Whether a project still collects what it used to."""
