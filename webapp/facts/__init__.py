"""The fact base: what runs observed, its history, and the ways to see and take it."""
