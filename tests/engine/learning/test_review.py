from extraction.learning.review import review
from extraction.pages.page import Page
from extraction.specs.format import FORMAT, Field, Path, Spec

SPEC = Spec(FORMAT, (Field("name", (Path("//h1"),)), Field("mass", (Path("//dd[1]"),))))


def card(label="Вес", value="2 кг"):
    return Page("<h1>Лампа</h1>" + (label and f"<dl><dt>{label}</dt><dd>{value}</dd></dl>"))


def test_pages_come_most_doubtful_first_each_with_its_reason():
    blank, slid, missing = Page("<p>404</p>"), card("Нагрузка"), card("")
    result = review(SPEC, [card(), missing, card(), slid, card(), blank])
    assert [it.page for it in result.pages[:3]] == [blank, slid, missing]
    assert [str(it.reason) for it in result.pages[1:3]] == [
        "“mass” stands beside another label on this page.",
        "“mass” was not found on this page.",
    ]
    assert [it.reason for it in result.pages[3:]] == [None] * 3
    assert result.coverage == {"name": 5 / 6, "mass": 4 / 6}


def test_words_where_other_pages_have_numbers_are_doubted():
    odd = card(value="уточняйте")
    assert review(SPEC, [card(value="12"), card(value="7"), odd]).pages[0].page is odd


def test_no_pages_give_an_empty_review():
    assert review(SPEC, []).coverage == {"name": 0, "mass": 0}
