"""A backup is a zip file: a manifest, and each table as JSON Lines. It opens on SQLite and on PostgreSQL alike."""
