from tests.engine.fetching.conftest import browsing, other, servers, site, web

__all__ = ["browsing", "other", "servers", "site", "web"]
