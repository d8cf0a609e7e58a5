"""A personal agent that learns what a user reads, and keeps looking for more of it."""
