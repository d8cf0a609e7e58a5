"""Russian and English words: the one text pipeline."""
