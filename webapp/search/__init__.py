"""Search by lemma over the pages that a user may see, on the database's own full-text engine."""
