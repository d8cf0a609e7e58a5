"""The domain model: a project's parameters."""
