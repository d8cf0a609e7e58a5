import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.fetching.search import clean_url, page_key


@pytest.mark.parametrize(
    ("url", "cleaned"),
    [
        ("HTTPS://A.test:443?utm_source=x&id=1&yclid=2#top", "https://a.test/?id=1"),
        ("http://a.test/find?q=%F7%E0%E9", "http://a.test/find?q=%F7%E0%E9"),
        ("http://a.test/#!/item/1", "http://a.test/#!/item/1"),
        ("mailto:a@a.test", ""),
        ("http://[broken", ""),
    ],
)
def test_cleaning_removes_only_what_does_not_choose_the_page(url, cleaned):
    assert clean_url(url) == cleaned


def test_spellings_of_one_address_share_a_key_and_other_pages_do_not():
    assert page_key("http://www.a.test/%D1%87/?b=2&a=1") == page_key("https://a.test/ч?a=1&b=2")
    assert page_key("http://a.test/?q=%F7") != page_key("http://a.test/?q=%E0")


@given(st.text("ab/?&=#:%[]@.!", max_size=20))
def test_cleaning_twice_changes_nothing(rest):
    cleaned = clean_url(f"http://a.test/{rest}")
    assert clean_url(cleaned) == cleaned
