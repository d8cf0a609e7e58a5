from datetime import date

import pytest

from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.pages.structured import structured_page
from extraction.records.paging import find_paging, next_link
from extraction.records.ranges import expand_template

TODAY = date(2026, 1, 3)
CARDS = "".join(f"<div class=card><a href=/i/{n}>Чайник {n}</a><b>{n}90 ₽</b></div>" for n in range(1, 9))


@pytest.mark.parametrize(
    ("here", "markup", "there"),
    [
        ("/c", "<a href=/c/b>Следующая страница</a>", "/c/b"),
        ("/c", "<a href='?after=k7'>Вперёд →</a>", "/c?after=k7"),
        ("/c", "<a href=/old>« Older posts</a>", "/old"),
        ("/c", "<a href=/c/b aria-label='Next page'><svg></svg></a>", "/c/b"),
        ("/c", "<link rel=next href=/c/page/2/>", "/c/page/2/"),
        ("/c", "<div><b>1</b> <a href=/b>2</a> <a href=/d>3</a></div>", "/b"),
        ("/b", "<ul><li><a href=/c>1</a><li class=active><a href=/b?x>2</a><li><a href=/d>3</a></ul>", "/d"),
        ("/c?page=2", "<p><a href=?page=1>‹</a><a href=?page=3>›</a><a href=?page=9>»</a>", "/c?page=3"),
        ("/c?PAGEN_1=4", "<a href=?PAGEN_1=3><i></i></a><a href=?PAGEN_1=5><i></i></a>", "/c?PAGEN_1=5"),
        ("/c?start=20", "<p>21-30 <a href=?start=30>31-40</a>", "/c?start=30"),
    ],
)
def test_the_next_link_is_found_by_word_icon_or_number(here, markup, there):
    assert next_link(Page(markup, f"https://a.test{here}")) == f"https://a.test{there}"


@pytest.mark.parametrize(
    "markup",
    [
        "<div class=pager><a href=?page=1>1</a><a href=?page=2>2</a><b>3</b></div>",
        "<div class=pager><a href=?page=3>Следующая страница</a></div>",
        "<div class=pager><a href=?page=1>Следующая страница</a></div>",
        "<ul class=pager><li class=disabled><a href=?page=4>Next</a></ul>",
        "<a href='javascript:go(4)'>Next page</a>",
        "<div class=slider><a class=next href=/promo>›</a></div>",
        "<div class=calendar><b>1</b><a href=/day/2>2</a></div>",
        "<a href=/story>Читать далее</a><a href='http://['>Next page</a>",
    ],
)
def test_the_last_page_has_no_next_link(markup):
    assert next_link(Page(markup, "https://a.test/c?page=3")) is None


@pytest.mark.parametrize(
    "text",
    [
        '{"next": "https://a.test/api?cursor=k7", "previous": "https://a.test/api?cursor=k1"}',
        '<feed><link rel="next" href="https://a.test/api?cursor=k7"/></feed>',
    ],
)
def test_json_and_atom_name_their_next_page(text):
    assert next_link(structured_page(text, "https://a.test/api")) == "https://a.test/api?cursor=k7"


def test_the_button_after_the_list_loads_more_and_the_one_in_the_filter_does_not():
    page = Page(f"<aside><button>Показать ещё</button></aside><main>{CARDS}</main><button>Показать ещё 20</button>")
    paging = find_paging(page)
    assert (paging.by, [it.text for it in page.root.xpath(paging.xpath)]) == ("button", ["Показать ещё 20"])
    assert find_paging(Page(f"<aside><button>Показать ещё</button></aside><main>{CARDS}</main>")) is None


def test_a_link_is_preferred_to_a_button():
    assert find_paging(Page(f"{CARDS}<button>Load more</button><a href=/b>Next page</a>")).by == "link"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("/a", "/a"),
        ('/a?q={"x":"1..2"}', '/a?q={"x":"1..2"}'),
        ("{1..3}", "1 2 3"),
        ("{0..20..10}", "0 10 20"),
        ("{10..8}", "10 9 8"),
        ("{009..011}", "009 010 011"),
        ("{1..2}/{5..6}", "1/5 1/6 2/5 2/6"),
        ("{2026-01-01..today:%d.%m.%Y}", "01.01.2026 02.01.2026 03.01.2026"),
        ("{today-1..today}", "2026-01-02 2026-01-03"),
        ("{сегодня:%d/%m}", "03/01"),
        ("{15.11.2025..today:%Y/%m}", "2025/11 2025/12 2026/01"),
    ],
)
def test_a_template_gives_its_addresses(template, expected):
    assert expand_template(template, TODAY) == expected.split()


@pytest.mark.parametrize(
    "template",
    ["{1..}", "{a..z}", "{1..5..0}", "{2026-02-30..today}", "{1..today}", "{today:%Q}", "{1..999999999999}",
     "{1..999}{1..999}", "{1..2..3..4}"],
)  # fmt: skip
def test_a_bad_or_huge_range_is_refused(template):
    with pytest.raises(GidError):
        expand_template(template, TODAY)


def test_a_list_goes_on_at_its_canonical_address():
    page = Page("<link rel=next href=/kettles-and-pots?page=2>", "https://shop.test/kettles")
    assert next_link(page) == "https://shop.test/kettles-and-pots?page=2"


def test_a_holder_is_not_named_older():
    assert next_link(Page("<p class=icon-holder><a href=/bonus>More</a></p>", "https://shop.test/")) is None
