"""What `gid up` starts, and how it keeps it running."""
