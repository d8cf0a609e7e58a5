import pytest

from tests.engine.fetching.web import fetching
from tests.serving import Site


@pytest.fixture(scope="module")
def servers():
    with Site() as first, Site() as second:
        yield first, second


@pytest.fixture
def site(servers):
    servers[0].reset()
    return servers[0]


@pytest.fixture
def other(servers):
    """A second server, which `web` is not allowed to reach."""
    servers[1].reset()
    return servers[1]


@pytest.fixture
def web(site):
    with fetching(site) as web:
        yield web


@pytest.fixture(scope="module")
def browsing(servers):
    """As `web`, but one for the module, so that Chromium starts once."""
    with fetching(servers[0], hosts=[f"{name}.shop.localhost:{servers[0].server_port}" for name in "ab"]) as web:
        yield web
