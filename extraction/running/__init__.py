"""A spec applied to live pages: the shortcut round the browser, paging, and item pages."""
