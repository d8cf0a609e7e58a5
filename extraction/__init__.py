"""The engine: every stage from a query to typed rows, as plain Python."""
