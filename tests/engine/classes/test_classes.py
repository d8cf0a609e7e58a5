import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.classes import grouping
from extraction.classes.grouping import group
from extraction.classes.naming import url_pattern
from extraction.classes.signature import SIZE, same_class, signature, similarity
from extraction.pages.page import Page

MENU = "".join(f'<li class="to-{letter}"><a href="/">x</a></li>' for letter in "abcdefghijklmnopqrstuvwxyz")
REVIEWS = '<section class="reviews"><div class="review"><p>Good</p></div></section>'


def site(content):
    return f'<div class="top-menu"><ul>{MENU}</ul></div><div class="page">{content}</div><footer><p>©</p></footer>'


def item(rows=3, extra=""):
    specs = "<tr><th>Weight</th><td>1</td></tr>" * rows
    return site(f'<h1>Tea</h1><div class="buy"><span class="price">5</span></div><table>{specs}</table>{extra}')


def listing(cards=3):
    return site("<h1>Teas</h1>" + '<div class="card"><a href="/"><img></a><span class="price">5</span></div>' * cards)


def article():
    return site('<article><h1>On tea</h1><time>Now</time><div class="text"><p>It is <b>hot</b>.</p></div></article>')


def of(markup):
    return signature(Page(markup))


def test_a_sites_lists_items_and_articles_stay_apart_despite_a_large_shared_menu():
    pages = [item(), listing(), article(), item(40, REVIEWS), listing(500), item(1)]
    assert group(map(of, pages)) == [0, 1, 2, 0, 1, 0]


@pytest.mark.parametrize(
    ("old", "new"),
    [('class="buy"', 'class="buy is-open" data-gid-hidden'), ("Tea", "<em>Чай</em>"), ('"buy"', '"buy_x8f3k"')],
)
def test_text_state_and_build_hashes_do_not_change_a_signature(old, new):
    assert of(item().replace(old, new)) == of(item())


def test_a_wrapper_named_after_its_sidebar_is_not_cut():
    first, second = (f'<div class="with-sidebar"><div class="{name}"><p>x</p></div></div>' for name in ("one", "two"))
    assert not same_class(of(first), of(second))


def test_stored_signatures_still_match():
    assert of(article()) == (321500161, 1722928176, 2567416829, 3354112657, 3958651828, 4051494102)


def test_a_huge_deep_or_empty_page_has_a_small_signature():
    varied = "".join(f'<p class="{a}{b}">x</p>' for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst")
    assert (len(of(varied)), of("")) == (SIZE, ())
    assert len(of("<div>" * 1500)) < 10


@given(st.sets(st.integers(0, 300), max_size=SIZE), st.sets(st.integers(0, 300), max_size=SIZE))
def test_similarity_is_symmetric_and_full_for_a_page_with_itself(a, b):
    a, b = sorted(a), sorted(b)
    assert 0 <= similarity(a, b) == similarity(b, a) <= similarity(a, a) == 1


def test_pages_with_different_optional_blocks_meet_through_a_fuller_one_in_any_order():
    features = Random(1).sample(range(10_000), 100)
    left, right, full = sorted(features[:60]), sorted(features[40:]), sorted(features)
    assert not same_class(left, right)
    assert group([left, right, full]) == group([full, right, left]) == [0, 0, 0]


def test_comparisons_grow_with_the_pages_even_when_the_classes_do(monkeypatch):
    chance, compared = Random(1), []
    monkeypatch.setattr(grouping, "similarity", lambda a, b: compared.append(1) or similarity(a, b))
    templates = [[chance.getrandbits(32) for _ in range(60)] for _ in range(200)]
    pages = [sorted(chance.sample(template, 48)) for _ in range(5) for template in templates]
    assert group(pages) == list(range(200)) * 5
    assert len(compared) <= grouping.COMPARED * len(pages)


@pytest.mark.parametrize(
    ("paths", "pattern"),
    [
        (["/catalog/tea/item-1.html", "/catalog/coffee/item-22.html"], "a.test/catalog/*/item-*.html"),
        (["/show?id=1&view=full", "/show?view=full&id=2&from=top"], "a.test/show?id=*&view=full"),
        (["/news/2026/a", "/news/b"], "a.test/news/*"),
        (["/%D1%87%D0%B0%D0%B9/"], "a.test/чай/"),
        ([], ""),
    ],
)
def test_a_class_is_named_by_what_its_addresses_share(paths, pattern):
    assert url_pattern(["", *(f"https://www.a.test{path}" for path in paths)]) == pattern


def test_the_command_classes_pages_and_goes_on_after_a_bad_one(gid, tmp_path):
    pages = {"http://a.test/item/1": item(), "http://a.test/": listing(), "http://a.test/item/2": item(9)}
    lines = "\n".join(json.dumps({"source": url, "html": markup}) for url, markup in pages.items())
    result = gid("classes", tmp_path / "gone.html", "-", stdin=lines)
    assert (result.exit_code, "error" in result.lines[0]) == (1, True)
    found = [(line["class"], line["pattern"]) for line in result.lines[1:]]
    assert found == [(1, "a.test/item/*"), (2, "a.test/"), (1, "a.test/item/*")]
