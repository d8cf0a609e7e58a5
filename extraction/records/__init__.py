"""Lists, tables and paging, found without marking."""
