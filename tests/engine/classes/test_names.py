import pytest

from extraction.classes.links import Link, site_links
from extraction.classes.names import match_names
from extraction.pages.page import Page

PLACES = {
    "msk": "в Москве",
    "nn": "в Нижнем Новгороде",
    "vn": "в Великом Новгороде",
    "orel": "в Орле",
    "rnd": "в Ростове-на-Дону",
    "kirov": "в Кирове",
    "chepetsk": "в Кирово-Чепецке",
    "z46": "в Железногорске (Курская область)",
    "z24": "в Железногорске (Красноярский край)",
}
LINKS = [Link(f"Погода {where}", url) for url, where in PLACES.items()] + [Link("Москва −3°", "msk")]


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("Москва", "msk"),
        ("1. г. Mосква", "msk"),
        ("нижний новгород", "nn"),
        ("Орел", "orel"),
        ("Ростов на Дону", "rnd"),
        ("Киров", "kirov"),
        ("Железногорск, Курская область", "z46"),
    ],
)
def test_a_name_finds_its_link_in_any_case_and_spelling(name, url):
    assert match_names([name], LINKS).matched[name].url == url


@pytest.mark.parametrize(
    ("name", "urls"),
    [("Новгород", {"nn", "vn"}), ("Железногорск", {"z46", "z24"}), ("Ростов", {"rnd"}), ("Киров, Калуга", {"kirov"})],
)
def test_a_doubtful_name_is_left_to_the_user(name, urls):
    assert {link.url for link in match_names([name], LINKS).ambiguous[name]} >= urls


def test_unknown_names_are_listed_once_and_blank_lines_are_skipped():
    assert match_names(["Нижний Тагил", " ", "Нижний Тагил ", "?"], LINKS).missing == ["Нижний Тагил", "?"]


def test_the_text_beside_a_link_tells_namesakes_apart():
    markup = '<p><a href="/1">Springfield</a>, Ohio</p><p><a href="/2">Springfield</a> <i>Oregon</i></p>'
    matches = match_names(["Springfield, Oregon", "Ohio"], site_links(Page(markup, "http://a.test/")))
    assert (matches.matched["Springfield, Oregon"].url, matches.missing) == ("http://a.test/2", ["Ohio"])
