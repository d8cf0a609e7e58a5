"""Work that a person waits for: done by a worker, shown with progress, and safe to leave."""
