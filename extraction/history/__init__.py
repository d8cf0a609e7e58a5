"""What a person has read, from their bookmarks, browser history or proxy log, and what that says of their interests."""
