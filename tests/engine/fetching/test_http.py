import gzip
import time

import pytest

from extraction.fetching.errors import FetchError
from extraction.pages.text import visible_text
from tests.engine.fetching.web import fetching
from tests.serving import Site, in_turn, redirect, reply


def stall(_exchange):
    time.sleep(1)


def drip(exchange):
    exchange.reply(Content_Length=1000)
    for _ in range(1000):
        exchange.wfile.write(b"x")
        time.sleep(0.02)


def truncate(exchange):
    exchange.reply("<p>half", Content_Length=1000)
    exchange.close_connection = True


def bomb(exchange):
    exchange.reply(gzip.compress(bytes(60 * 2**20), 1), Content_Encoding="gzip")


@pytest.mark.parametrize(
    ("route", "words", "state", "retryable"),
    [
        (reply("gone", 404), "does not exist", "failed", False),
        (reply("sorry", 500), "has a fault", "failed", True),
        (reply("no", 403), "refused access", "blocked", False),
        (reply("<title>DDoS-Guard</title>", 503), "check for robots", "blocked", False),
        (reply("slow down", 429), "too often", "blocked", True),
        (reply("%PDF-1.7", mime="text/html"), "PDF", "failed", False),
        (reply(b"\x89PNG", mime="image/png"), "image/png", "failed", False),
        (reply('{"a":', mime="application/json"), "broken JSON", "failed", False),
        (" \n", "empty", "failed", False),
        ("<html><body></body></html>", "empty", "failed", False),
        (redirect("/"), "redirects more than", "failed", False),
        (truncate, "broke off", "failed", True),
        (bomb, "larger than 50 MB", "failed", False),
        (reply(Content_Length=10**10), "larger than 50 MB", "failed", False),
        pytest.param("<div>" * 5000, "nested more than", "failed", False, id="deep"),
        ("<title>Just a moment...</title><p>Wait", "check for robots", "blocked", False),
        ("<h1>Ой</h1><p>Подтвердите, что вы не робот", "check for robots", "blocked", False),
        ("<title>Вход</title><form><input type=password></form>" + "слово " * 99, "sign in", "blocked", False),
    ],
)
def test_each_fault_gets_its_sentence_and_state(web, site, route, words, state, retryable):
    with pytest.raises(FetchError, match=words) as fault:
        web.page(site.serve("/", route))
    assert (fault.value.state, fault.value.retryable) == (state, retryable)


@pytest.mark.parametrize("route", [stall, drip])
def test_a_server_that_stalls_or_drips_runs_out_of_time(site, route):
    with fetching(site, timeout=0.3, backoff=()) as web, pytest.raises(FetchError, match="did not arrive"):
        web(web.fetcher.request(site.serve("/", route), robots=False))


def test_a_dead_host_is_named():
    with Site() as closed:
        pass
    with fetching(closed) as web, pytest.raises(FetchError, match="does not answer"):
        web.page(closed.url)


@pytest.mark.parametrize("url", ["", "example", "http://", "http://[::1", "http://a:99999/"])
def test_what_is_no_address_is_told_so(web, url):
    with pytest.raises(FetchError, match="not a web address"):
        web.page(url)


@pytest.mark.parametrize(
    "page",
    [
        "<title>Почему сайты пишут «вы не робот»</title><p>" + "Долгий рассказ. " * 99,
        "<title>Чайник</title><h1>Чайник</h1><h1>Вход</h1><form><input type=password></form><p>"
        + "Описание товара. " * 20,
    ],
    ids=["an article on captchas", "a sign-in box"],
)
def test_an_ordinary_page_is_not_taken_for_a_refusal(web, site, page):
    assert web.page(site.serve("/", page)).via == "http"


def test_a_passing_fault_is_retried_but_a_post_is_not(web, site):
    assert "third" in web.page(site.serve("/", in_turn(reply("", 503), truncate, reply("<p>third")))).markup
    assert web(web.fetcher.request(site.serve("/hook", reply("", 503)), "POST", body=b"{}")).status == 503
    assert [request.body for request in site.seen("/hook")] == [b"{}"]


def test_a_redirect_keeps_its_cookies_and_can_be_left_unfollowed(web, site):
    url = site.serve("/", redirect(site.serve("/new", "<p>text"), Set_Cookie="city=1"))
    assert web.page(url).url == site.url + "/new"
    assert site.seen("/new")[0].headers["Cookie"] == "city=1"
    assert web(web.fetcher.request(url, follow_redirects=False)).status == 302


def test_a_name_under_localhost_needs_no_dns(site):
    site.serve("/", "<p>text")
    with fetching(hosts=[f"shop.localhost:{site.server_port}"]) as web:
        assert web.page(f"http://shop.localhost:{site.server_port}/").site.startswith("shop.localhost")


def test_the_user_can_correct_a_site_that_misstates_its_encoding(site):
    url = site.serve("/", reply("<p>Погода".encode("cp1251"), mime="text/html; charset=utf-8"))
    with fetching(site, encodings={site.host: "windows-1251"}) as web:
        assert visible_text(web.page(url).root) == "Погода"


@pytest.mark.parametrize(("text", "mime"), [('{"t": -3}', "application/json"), ("<w><t>-3</t></w>", "text/xml")])
def test_data_never_goes_to_the_browser(site, text, mime):
    with fetching(site, chromium="/no/such/program") as web:
        page = web.page(site.serve("/", reply(text, mime=mime)), browser=True)
    assert (page.via, page.root.xpath("string(//*[@data-key='t']/dd)")) == ("http", "-3")


def test_robots_txt_is_read_once_and_binds_redirects_too(web, site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /\n\nUser-agent: gid\nDisallow: /shut\nAllow: /shut/ajar$")
    web.together(web.fetcher.page(site.serve(path, "<p>text"), browser=False) for path in ("/open", "/shut/ajar"))
    for url in (site.url + "/shut/x", site.serve("/to", redirect("/shut/x"))):
        with pytest.raises(FetchError, match=r"robots\.txt forbids") as refusal:
            web.page(url)
        assert refusal.value.state == "disallowed"
    assert (len(site.seen("/robots.txt")), site.seen("/shut/x")) == (1, [])


@pytest.mark.parametrize("route", [reply("", 403), redirect("/robots.txt")])
def test_an_unavailable_robots_txt_forbids_nothing(web, site, route):
    site.serve("/robots.txt", route)
    assert web.page(site.serve("/", "<p>text"))


def test_an_unreachable_robots_txt_forbids_everything_for_now(web, site):
    site.serve("/robots.txt", reply("", 503))
    with pytest.raises(FetchError, match="cannot be read") as refusal:
        web.page(site.serve("/", "<p>text"))
    assert refusal.value.retryable
    assert not site.seen("/")


def test_assets_are_gathered_through_imports(web, site):
    site.serve("/css/main.css", reply("@import 'more.css'; a {background: url(../a.png)}", mime="text/css"))
    site.serve("/css/more.css", reply('@font-face {src: url("f.woff2")}', mime="text/css"))
    site.serve("/css/f.woff2", reply("f", mime="font/woff2"))
    for name in "abc":
        site.serve(f"/{name}.png", reply(name, mime="image/png"))
    page = "<link rel=stylesheet href=css/main.css><img data-src=b.png><img src=lost.png><p style='--x: url(c.png)'>"
    found = web.page(site.serve("/", page), assets=True).assets
    paths = {"/css/main.css", "/css/more.css", "/css/f.woff2", "/a.png", "/b.png", "/c.png"}
    assert set(found) == {site.url + path for path in paths}
