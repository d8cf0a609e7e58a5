import gzip

import pytest

from extraction.fetching.growth import Growth, find_named
from extraction.fetching.search import Engine
from extraction.fetching.sitemaps import read_sitemap
from extraction.messages import GidError
from extraction.pages.page import Page
from webapp.samples import site_url
from webapp.samples.weather import AMBIGUOUS_NAME, CITIES


def links(paths):
    return "".join(f'<a href="{path}">more</a>' for path in paths)


def item(name, *paths):
    return (
        f'<div class="item"><h1>{name}</h1><p class="price">1</p><p class="about">x</p></div><nav>{links(paths)}</nav>'
    )


def listing(*paths):
    return f'<ul class="list"><li class="row">{links(paths)}</li></ul>'


def sitemap(tag, *urls):
    entries = "".join(f"<{tag}><loc> {url} </loc></{tag}>" for url in urls)
    return f'<set xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</set>'.encode()


@pytest.fixture
def grown(with_fetcher, server):
    def run(start, limit=100, known=(), **options):
        async def work(fetcher):
            member = await fetcher.page(start if "://" in start else server.url + start, browser=False)
            growth = Growth(fetcher, [member], known, limit, False, **options)
            growth.urls = [page.url.removeprefix(server.url) async for page in growth]
            return growth

        return with_fetcher(work)

    return run


@pytest.mark.parametrize("limit", [25, 150])
def test_nine_in_ten_fetches_on_the_sample_shop_are_members(samples, grown, limit):
    growth = grown(site_url("shop", samples) + "product/1001/", limit)
    assert len(set(growth.urls)) == limit
    assert all("/product/" in url for url in growth.urls)
    assert growth.found / growth.fetched >= 0.9
    assert "limit" in str(growth.stop)


def test_a_small_site_is_exhausted_and_says_so(samples, grown):
    growth = grown(site_url("science", samples) + "news/2026/12/shmeli/")
    assert len(growth.urls) == 11
    assert "no more pages" in str(growth.stop)


def test_members_are_reached_through_the_pages_of_a_list(server, grown):
    server.answers = {f"/item/{n}": item(n) for n in range(10)}
    server.answers["/"] = lambda it: listing(f"/item/{(n := int(it.query.get('p', 1)))}", f"/?p={min(n + 1, 9)}")
    assert grown("/item/0").urls == [f"/item/{n}" for n in range(1, 10)]


def test_a_shape_that_does_not_pay_is_given_up(server, grown):
    tags, items = [f"/tag/{n}" for n in range(1, 50)], [f"/goods/all/{n}.html" for n in range(20)]
    server.answers = {"/item/0": item(0, *tags, *items)} | {path: listing() for path in tags}
    server.answers |= {path: item(path) for path in items}
    assert grown("/item/0").urls == items
    assert sum("/tag/" in request.target for request in server.asked) == 3


def test_sitemaps_named_in_robots_txt_are_read_through_an_index_and_gzip(server, grown):
    server.answers = {f"/item/{n}": item(n) for n in range(3)} | {
        "/robots.txt": f"User-agent: *\nDisallow: /item/2\nSitemap: {server.url}/index.xml",
        "/index.xml": sitemap("sitemap", server.url + "/index.xml", server.url + "/items.xml.gz"),
        "/items.xml.gz": gzip.compress(sitemap("url", *(f"{server.url}/item/{n}" for n in range(3)))),
    }
    assert grown("/item/0").urls == ["/item/1"]


def test_site_queries_find_pages_that_nothing_links_to(server, grown):
    server.answers = {f"/item/{n}": item(n) for n in range(2)}
    server.answers["/search"] = {"results": [{"url": server.url + "/item/1"}]}
    assert grown("/item/0", engines={"it": Engine("searxng", server.url)}, terms=["цена"]).urls == ["/item/1"]
    assert "цена site:127.0.0.1" in [request.query.get("q") for request in server.asked]


def test_known_pages_copies_files_and_links_that_act_bring_nothing(server, grown):
    never = ["/item/known", "/logout", "/item/1?action=delete", "/item/manual.pdf"]
    first = item(0, "/item/1", "/item/1?from=menu", "/item/1#top", "/item/moved", *never)
    server.answers = {"/item/0": first, "/item/1": item(1), "/item/moved": (301, "", "/item/0")}
    assert grown("/item/0", known={server.url + "/item/known"}).urls == ["/item/1"]
    assert not set(never) & {request.target for request in server.asked}


def test_a_site_that_starts_to_refuse_is_left_alone(server, grown):
    paths = [f"/item/{n}" for n in range(1, 40)]
    server.answers = {"/item/0": item(0, *paths)} | dict.fromkeys(paths, (403, "")) | {"/item/1": item(1)}
    growth = grown("/item/0")
    assert (growth.urls, "refused access" in str(growth.stop), growth.fetched <= 5) == (["/item/1"], True, True)


def test_an_endless_calendar_ends_the_search(server, grown):
    server.answers = {"/item/0": item(0), "/": lambda it: listing(f"/?{'d' * (len(it.target) + 1)}=1")}
    assert "other kinds of pages" in str(grown("/item/0").stop)


def test_uploaded_pages_with_no_address_cannot_grow():
    with pytest.raises(GidError, match="no web address"):
        Growth(None, [Page(item(0))], set(), 10, False)


def test_sitemaps_may_be_plain_lists_or_broken_and_expand_no_entities():
    assert read_sitemap(b"http://a.test/1\r\nhttp://a.test/2") == (["http://a.test/1", "http://a.test/2"], [])
    for body in (b"", b"Not found", b"\x1f\x8bxx", b'<!DOCTYPE s [<!ENTITY e "x">]><s><url><loc>&e;</loc></url></s>'):
        assert read_sitemap(body) == ([], [])


def test_a_packed_sitemap_is_unpacked_only_up_to_the_limit():
    packed = gzip.compress(b"http://a.test/1\nhttp://a.test/2" + b"\n" * 60 * 2**20 + b"http://a.test/3", 1)
    assert read_sitemap(packed) == (["http://a.test/1", "http://a.test/2"], [])


@pytest.mark.parametrize("site", ["weather", "meteo"])
def test_pasted_towns_are_found_through_the_sites_index(samples, with_fetcher, site):
    def address(city):
        return site_url(site, samples) + city.path(site)[1:]

    async def work(fetcher):
        member = await fetcher.page(address(CITIES[0]), browser=False)
        return await find_named(fetcher, [member], [*(city.name for city in CITIES), "Атлантида"], browser=False)

    matches = with_fetcher(work)
    expected = {city.name: address(city) for city in CITIES if city.name != AMBIGUOUS_NAME}
    assert {name: link.url for name, link in matches.matched.items()} == expected
    assert (len(matches.ambiguous[AMBIGUOUS_NAME]), matches.missing) == (2, ["Атлантида"])
