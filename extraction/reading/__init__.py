"""Reading pages: their clean text, summaries, keywords, topics and relevance."""
