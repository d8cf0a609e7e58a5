"""The domain model: which parameters a subject has, and where pages state them."""
