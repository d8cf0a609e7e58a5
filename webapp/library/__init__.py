"""Specs that are published to a team or to the whole installation."""
