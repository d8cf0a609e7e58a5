import pytest

from extraction.fetching.plan import Stop
from extraction.running.crawl import Crawl, Position
from extraction.running.extractor import Extractor
from extraction.specs.format import Field, Item, Paging, Path, Rows, Spec

NAME = Field("name", (Path("."),), in_row=True)
ITEM = Item(Path("a"), Spec(1, (Field("weight", (Path("//u"),)), Field("name", (Path("//h1"),)))))


def spec(paging=None, item=None):
    return Spec(1, (NAME,), Rows("//li"), paging, item=item)


def listing(names, following=None):
    link = f"<a class=next rel=next href={following}><img></a>" if following else ""
    return f"<ul>{''.join(f'<li><a href=/item/{name}>{name}</a>' for name in names)}</ul>{link}"


def crawled(web, spec, url, browser="never"):
    async def follow():
        crawl = Crawl(Extractor(spec, web.fetcher, browser), 4, lambda _: None)
        return [harvest async for _, harvest in crawl.follow(Position(url))]

    return web(follow())


def names(harvests):
    return "".join(row["name"].cell.value for harvest in harvests for row in harvest.rows)


@pytest.mark.parametrize("xpath", ["", "//a[@class='next']", "//a[@class='next']/@href"])
def test_paging_follows_the_link_to_the_last_page_and_keeps_equal_rows(web, site, xpath):
    site.serve("/2", listing("cc"))
    harvests = crawled(web, spec(Paging("link", xpath)), site.serve("/1", listing("ab", "/2")))
    assert (names(harvests), harvests[-1].stop) == ("abcc", Stop.LAST_PAGE)


@pytest.mark.parametrize(
    ("second", "cap", "found", "stop"),
    [
        (listing("c", "/1#top"), 9, "abc", Stop.REPEATED_URL),
        (listing("ba", "/3"), 9, "ab", Stop.NO_NEW_ROWS),
        (listing("", "/3"), 9, "ab", Stop.NO_NEW_ROWS),
        (listing("c", "/3"), 2, "abc", Stop.CAP),
    ],
)
def test_paging_says_why_it_stopped(web, site, second, cap, found, stop):
    site.serve("/2", second)
    harvests = crawled(web, spec(Paging("link", "//a[@class='next']", cap)), site.serve("/1", listing("ab", "/2")))
    assert (names(harvests), harvests[-1].stop) == (found, stop)
    assert not site.seen("/3")


def test_items_join_their_rows_and_are_fetched_once_and_a_failed_one_keeps_its_row(web, site):
    site.serve("/item/a", "<h1>A</h1><u>1</u>")
    site.serve("/item/c", "<u>3</u>")
    site.serve("/2", listing("ca"))
    harvests = crawled(web, spec(Paging("link"), ITEM), site.serve("/1", listing("ab", "/2")))
    assert names(harvests) == "AbcA"
    sources = {name: value.page.url.removeprefix(site.url) for name, value in harvests[1].rows[0].items()}
    assert sources == {"name": "/2", "weight": "/item/c"}
    assert list(harvests[0].failures) == [site.url + "/item/b"]
    assert len(site.seen("/item/a")) == 1


MORE = """<style>li {height: 900px}</style><ul><li>a<li>b</ul><button onclick=more()>Ещё</button><script>
const list = document.querySelector('ul'), parts = ['<li>c<li>d', '<li>e'];
function more() { setTimeout(() => { if (parts.length) { %s } }, 50) }
</script>"""
APPEND = "list.insertAdjacentHTML('beforeend', parts.shift());"
ON_SCROLL = "<script>new IntersectionObserver(([it]) => it.isIntersecting && more()).observe(list.nextSibling)</script>"


@pytest.mark.parametrize(
    ("page", "paging", "found", "stop"),
    [
        (MORE % (APPEND + "list.nextSibling.hidden = !parts.length"), Paging("button", "//button"), 5, Stop.LAST_PAGE),
        (MORE % (APPEND + "list.firstChild.remove()"), Paging("button", "//button"), 5, Stop.NO_NEW_ROWS),
        (MORE % APPEND, Paging("button", "//button", 2), 4, Stop.CAP),
        (MORE % APPEND + ON_SCROLL, Paging("scroll"), 5, Stop.NO_NEW_ROWS),
        (MORE % f"if (window.woken) {APPEND} window.woken = true" + ON_SCROLL, Paging("scroll", "", 2), 4, Stop.CAP),
    ],
    ids=["load more", "earlier rows vanish", "cap", "endless scroll", "a scroll that the page missed"],
)
def test_the_browser_asks_a_list_for_more(browsing, site, page, paging, found, stop):
    harvests = crawled(browsing, spec(paging), site.serve("/", page), "auto")
    assert (names(harvests), harvests[-1].stop) == ("abcde"[:found], stop)


def test_a_spec_that_clicks_says_that_it_needs_the_browser(web, site):
    (harvest,) = crawled(web, spec(Paging("scroll")), site.url)
    assert "needs the browser" in str(harvest.failures[site.url])
