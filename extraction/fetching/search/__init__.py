"""Web search: one adapter a service, and their answers merged."""

from extraction.fetching.search.engine import Engine, Hit, Results, engines_from_env
from extraction.fetching.search.merging import search
from extraction.fetching.search.urls import clean_url, page_key

__all__ = ["Engine", "Hit", "Results", "clean_url", "engines_from_env", "page_key", "search"]
