import random

import pytest

from extraction.history.interests import copies, on_subject, placed, queries_for
from extraction.reading.article import Article
from extraction.reading.keywords import Keyword
from extraction.reading.terms import terms_of

WORDS = {
    "space": "планета звезда комета орбита телескоп астроном спутник галактика",
    "food": "суп соус мука тесто духовка повар рецепт сковорода",
    "sport": "матч вратарь шайба тренер турнир команда стадион судья",
}


@pytest.fixture
def pages():
    chance = random.Random(1)
    return lambda *subjects: [
        terms_of(Article.from_text(" ".join(chance.choices(WORDS[subject].split(), k=12)))) for subject in subjects
    ]


def test_new_pages_join_the_interest_that_they_fit_or_start_one(pages):
    known = [pages("space", "space"), pages("food")]
    assert placed(known, pages("food", "sport", "space", "sport")) == [1, 2, 0, 2]


def test_many_pages_on_one_subject_are_one_interest(pages):
    assert set(placed([], pages(*["space"] * 20))) == {0}
    places = placed([], pages(*["space", "food"] * 10))
    assert places == places[:2] * 10
    assert places[0] != places[1]


def page(*texts):
    return [Keyword(text, text, 1 - at / 10) for at, text in enumerate(texts)]


def test_a_dislike_takes_its_keyword_out_of_the_queries():
    liked = [page("comet", "horoscope", "comet tail", "orbit", "probe")]
    assert queries_for(liked, []) == ["comet horoscope", "orbit probe"]
    assert queries_for(liked, [page("horoscope")] * 2) == ["comet orbit"]


def test_a_query_joins_only_keywords_that_met_and_the_latest_like_has_one():
    liked = [page("comet", "tail", "sky"), page("pulsar", "signal", "sky"), page("moon", "crater")]
    assert queries_for(liked, [], latest=liked[-1:]) == ["sky comet", "moon crater", "pulsar signal"]


def test_the_typed_query_comes_first_and_once():
    liked = [page("comet", "tail", "orbit", "probe")]
    assert queries_for(liked, [], typed="bright comets") == ["bright comets", "comet tail", "orbit probe"]
    assert queries_for(liked, [], typed="comet tail") == ["comet tail", "orbit probe"]


def test_a_page_on_none_of_the_subjects_is_told(pages):
    assert on_subject(pages("space", "food"), pages("sport", "food")) == [False, True]


def test_a_text_that_came_before_is_a_copy(pages):
    known, new = pages("space", "food")
    assert copies([known], [known, new, new]) == [True, False, True]
