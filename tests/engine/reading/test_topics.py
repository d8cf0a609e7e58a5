from datetime import UTC, datetime, timedelta

import pytest

from extraction.messages import GidError
from extraction.reading.article import Article
from extraction.reading.grouping import group_topics
from extraction.reading.keywords import keywords
from extraction.reading.related import related, stories
from extraction.reading.relevance import Relevance, rank
from extraction.reading.terms import terms_of
from extraction.reading.topics import sort_topics

THREE = ["погода", "футбол", "кухня"]
EMPTY = terms_of(Article())


def of(text):
    return terms_of(Article.from_text(text))


def test_unlabelled_documents_fall_into_named_groups(terms):
    topics = group_topics([*(terms(subject) for subject in THREE * 6), EMPTY])
    assert sorted(topic.members for topic in topics) == [tuple(range(start, 18, 3)) for start in range(3)]
    football = next(topic for topic in topics if 1 in topic.members)
    assert {"матч", "гол", "тренер"} <= set(football.keywords)
    assert football.name.startswith(football.keywords[0])


@pytest.mark.parametrize("count", [1, 2, 5])
def test_copies_of_one_text_are_one_topic(count):
    [topic] = group_topics([of("Снег и ветер.")] * count)
    assert (len(topic.members), topic.name) == (count, "ветер, снег")


def test_a_topics_name_keeps_the_capitals_of_names():
    [topic] = group_topics([of("Снег в Казани и в США.")])
    assert topic.name == "Казань, снег, США"


def test_a_name_with_a_hyphen_keeps_its_capitals_too():
    assert group_topics([of("Снег в Санкт-Петербурге.")])[0].name == "Санкт-Петербург, снег"


def test_a_few_examples_sort_the_rest(terms):
    documents = [terms(subject) for subject in THREE * 8]
    sorting = sort_topics([*documents, EMPTY], [[subject] for subject in THREE * 3] + [[]] * 16)
    assert sorting.topics == (*((subject,) for subject in THREE * 8), ())
    assert [(report.examples, report.quality.f1) for report in sorting.reports] == [(3, 1)] * 3


def test_a_page_may_have_several_topics(terms):
    labels = [[subject] for subject in THREE * 5] + [["погода", "футбол"]] * 4
    documents = [terms(*given) for given in labels] + [terms("погода", "футбол"), terms("футбол")]
    *_, both, one = sort_topics(documents, [*labels, [], []]).topics
    assert (set(both), one) == ({"погода", "футбол"}, ("футбол",))


def test_one_example_a_topic_sorts_but_claims_no_quality(terms):
    sorting = sort_topics([terms("погода"), terms("кухня"), terms("кухня")], [["погода"], ["кухня"], []])
    assert sorting.topics[2] == ("кухня",)
    assert [report.quality for report in sorting.reports] == [None, None]


@pytest.mark.parametrize("labels", [[[], []], [["погода"], []], [["погода", "кухня"], []]])
def test_one_topic_only_is_refused(terms, labels):
    with pytest.raises(GidError, match="at least two topics"):
        sort_topics([terms("погода"), terms("кухня")], labels)


@pytest.mark.parametrize("each", [1, 15])
def test_candidates_like_the_liked_come_first_and_say_why(terms, each):
    liked = [terms("погода"), terms("кухня")]
    found = rank(liked, [terms("футбол")], [terms(subject) for subject in THREE * each])
    assert max(it.score for it in found[1::3]) < min(it.score for it in found[0::3] + found[2::3])
    assert (found[0].like, found[2].like) == (0, 1)
    assert found[2].words[0] in liked[1].body
    assert all(0 <= it.score <= 1 for it in found)


def test_a_dislike_changes_the_order(terms):
    liked, candidates = [terms("погода", "футбол", "кухня")], [terms("погода"), terms("футбол")]
    weather, football = rank(liked, [terms("погода")], candidates)
    assert weather.score < football.score
    weather, football = rank(liked, [terms("футбол")], candidates)
    assert weather.score > football.score


def test_a_lone_candidate_is_judged_against_the_background(terms):
    background = [terms(subject) for subject in THREE * 4]
    [near], [far] = (rank([terms("кухня")], [], [terms(subject)], background) for subject in ("кухня", "футбол"))
    assert near.score > 0.5 > far.score


def test_ranking_needs_a_liked_text_and_gives_an_empty_page_nothing(terms):
    assert rank([terms("кухня")], [], [EMPTY]) == [Relevance(0, (), None)]
    assert rank([terms("кухня")], [], []) == []
    with pytest.raises(GidError, match="at least one liked page"):
        rank([EMPTY], [], [terms("кухня")])


def test_related_documents_name_the_keywords_that_they_share():
    texts = ["Мост, река, паром.", "Соус, перец.", "Река, мост, берег.", ""]
    first, second, third, empty = related([keywords(Article.from_text(text)) for text in texts])
    assert [(it.other, {word.lower() for word in it.shared}) for it in first] == [(2, {"мост", "река"})]
    assert (second, third[0].other, empty) == ([], 0, [])


def test_one_story_is_grouped_across_wordings_but_not_across_weeks():
    texts = [
        "Через Оку в Калуге открыт новый мост, движение по мосту начнётся в среду.",
        "В Калуге открыли новый мост через Оку. Движение запустят в среду.",
        "В Калуге подорожал хлеб, пекарни винят цены на муку.",
        "В Калуге открыли новый мост через Оку. Движение запустят в среду.",
    ]
    start = datetime(2026, 3, 1, tzinfo=UTC)
    times = [start + timedelta(hours=hours) for hours in (5, 0, 6, 900)]
    assert stories([of(text) for text in texts], times) == [[1, 0], [2], [3]]
