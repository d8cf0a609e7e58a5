"""Every way out is aimed at a second loopback server, which must see nothing. Addresses are only judged, not called."""

import asyncio
import http.client

import pytest
from yarl import URL

from extraction.fetching import guard
from extraction.fetching.errors import FetchError
from extraction.fetching.guard import Guard
from extraction.fetching.settings import Credentials, FetchSettings
from extraction.messages import GidError
from tests.engine.fetching.web import fetching
from tests.serving import redirect, reply


def judged(monkeypatch, *addresses, host="site.example", **settings):
    async def look_up(*_):
        return list(addresses)

    monkeypatch.setattr(guard, "look_up", look_up)
    return asyncio.run(Guard(FetchSettings(**settings)).addresses(host, 80))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff02::1", "::10.0.0.1", "64:ff9b:1::1"),
        *("::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_a_name_with_any_private_address_is_refused(monkeypatch, address):
    with pytest.raises(FetchError, match="private address") as refusal:
        judged(monkeypatch, "8.8.8.8", address)
    assert refusal.value.state == "disallowed"


@pytest.mark.parametrize("address", ["8.8.8.8", "2a02:6b8::1", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8", "2002:808:808::"])
def test_a_public_address_passes(monkeypatch, address):
    assert judged(monkeypatch, address) == [address]


@pytest.mark.parametrize("host", ["127.1", "2130706433", "0177.0.0.1", "::1"])
def test_odd_spellings_of_a_number_are_refused(monkeypatch, host):
    with pytest.raises(FetchError, match="private address"):
        judged(monkeypatch, "8.8.8.8", host=host)


def test_an_exception_is_one_host_and_one_port(monkeypatch):
    assert judged(monkeypatch, "10.0.0.1", allowed_hosts={"site.example:80"}) == ["10.0.0.1"]
    with pytest.raises(FetchError, match="private"):
        judged(monkeypatch, "10.0.0.1", allowed_hosts={"site.example:81"})
    with pytest.raises(FetchError, match="not an allowed host"):
        judged(monkeypatch, "8.8.8.8", listed_only=True)


@pytest.mark.parametrize("listed_only", [True, False])
@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "shop.localhost"])
def test_no_page_redirect_or_webhook_reaches_a_private_server(site, other, name, listed_only):
    target = f"http://{name}:{other.server_port}/"
    with fetching(site, listed_only=listed_only) as web:
        for work in (
            web.fetcher.page(target, browser=False),
            web.fetcher.page(site.serve("/away", redirect(target)), browser=False),
            web.fetcher.request(target, "POST", body=b"{}", robots=False),
        ):
            with pytest.raises(FetchError) as refusal:
                web(work)
            assert refusal.value.state == "disallowed"
    assert other.connections == 0


def test_robots_txt_cannot_redirect_past_the_guard(web, site, other):
    site.serve("/robots.txt", redirect(other.url))
    with pytest.raises(FetchError):
        web.page(site.serve("/", "<p>text"))
    assert other.connections == 0


def test_only_http_is_fetched_also_after_a_redirect(web, site, tmp_path):
    (tmp_path / "page.html").write_text("<p>secret")
    for url in ((tmp_path / "page.html").as_uri(), site.serve("/", redirect((tmp_path / "page.html").as_uri()))):
        with pytest.raises(FetchError, match="Only http"):
            web.page(url)


def test_nothing_in_a_rendered_page_reaches_a_private_server(browsing, site, other):
    away, port = other.url, other.server_port
    site.serve("/bounce", redirect(away))
    site.serve("/worker.js", reply(f"fetch('{away}/from-worker')", mime="text/javascript"))
    page = f"""<link rel=stylesheet href={away}/css><link rel=preconnect href={away}>
        <link rel=prefetch href={away}/next>
        <style>@import "{away}/import"; p {{background: url({away}/background)}}</style>
        <p>text</p><img src={away}/image><img src=/bounce>
        <iframe src={away}/frame></iframe><iframe src=/bounce></iframe>
        <script src={away}/script></script><script>
        for (const url of ['{away}/fetch', '/bounce', 'https://{other.host}/', 'http://localhost:{port}/'])
            fetch(url).catch(() => {{}});
        new WebSocket('ws://{other.host}/'); new EventSource('{away}/events'); new Worker('/worker.js');
        navigator.sendBeacon('{away}/beacon'); open('{away}/popup');
        </script>"""
    assert "text" in browsing.page(site.serve("/", page), browser=True, assets=True).markup
    with pytest.raises(FetchError, match=r"not an allowed host|cannot be opened"):
        browsing.page(site.serve("/leave", f"<p>text<script>location = '{away}/'</script>"), browser=True)
    assert site.seen("/worker.js")
    assert other.connections == 0


def test_the_proxy_passes_on_only_what_the_guard_allows(web, site, other):
    def status(method, target):
        proxy = http.client.HTTPConnection(address.host, address.port)
        proxy.request(method, target)
        with proxy.getresponse() as response:
            return response.status

    address = URL(web(web.fetcher.proxy_url()))
    asked = [("GET", site.serve("/", "<p>text")), ("CONNECT", site.host), ("GET", other.url), ("CONNECT", other.host)]
    assert web.together(asyncio.to_thread(status, *request) for request in asked) == [200, 200, 403, 403]
    assert other.connections == 0


def test_an_upstream_proxy_carries_both_ways_and_lifts_no_guard(site, other):
    other.fallback = reply("<p>relayed<script>fetch('/data')</script>")
    with fetching(site, upstream_proxy=f"http://user:word@{other.host}") as web:
        assert "relayed" in web.page(f"{site.url}/", browser=True).markup
        with pytest.raises(FetchError, match="not an allowed host"):
            web.page(f"http://localhost:{site.server_port}/")
    assert {request.path for request in other.requests} >= {site.url + it for it in ("/robots.txt", "/", "/data")}
    assert {request.headers["Proxy-Authorization"] for request in other.requests} == {"Basic dXNlcjp3b3Jk"}
    assert site.connections == 0


def test_credentials_stay_with_their_origin(site, other):
    secrets = {site.url + "/": Credentials({"X-Token": "t"}, {"session": "s"})}
    site.serve("/away", redirect(other.serve("/back", redirect(site.serve("/returned", "<p>text")))))
    site.serve("/bounce", redirect(other.serve("/landed", "{}")))
    page = (
        f"<p>text<script>for (const url of ['/data', '/bounce', '{other.url}/data']) fetch(url).catch(e => e)</script>"
    )
    with fetching(site, other, credentials=secrets) as web:
        web.page(site.url + "/away")
        web.page(site.serve("/", page), browser=True)
        web.page(site.serve("/2", "<p>text<script>document.cookie = 'own=1'; fetch('/both')</script>"), browser=True)
    assert set(site.seen("/both")[0].headers["Cookie"].split("; ")) == {"session=s", "own=1"}

    def carried(request):
        return request.headers["X-Token"], request.headers["Cookie"]

    assert {carried(site.seen(path)[0]) for path in ("/away", "/", "/data")} == {("t", "session=s")}
    assert {request.path for request in other.requests} >= {"/back", "/landed", "/data"}
    assert {carried(request) for request in other.requests + site.seen("/returned")} == {(None, None)}


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", "A.example:80, b.example:8000")
    monkeypatch.setenv("GID_FETCH_DELAY", "2.5")
    settings = FetchSettings.from_env().allowing(["https://пример.рф/x", "nonsense"])
    assert settings.allowed_hosts == {"a.example:80", "b.example:8000", "xn--e1afmkfd.xn--p1ai:443"}
    assert (settings.delay, settings.listed_only) == (2.5, True)
    monkeypatch.setenv("GID_FETCH_CONCURRENCY", "many")
    with pytest.raises(GidError, match="GID_FETCH_CONCURRENCY"):
        FetchSettings.from_env()
