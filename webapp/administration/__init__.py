"""Running an installation: its users, their limits, its workers and its backups."""
