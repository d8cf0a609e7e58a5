import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.language.folding import folded
from extraction.language.grammar import noun_phrases
from extraction.language.words import content_lemmas, language_of, lemma, lemmas, sentences, words


def test_words_keep_hyphens_and_numbers_and_lose_punctuation():
    assert words("Штрих-код: 46, «за́мок»!") == ["штрих-код", "46", "замок"]


@pytest.mark.parametrize(
    ("word", "expected"),
    [("Ветра", "ветер"), ("ёлок", "елка"), ("цeны", "цена"), ("бутявками", "бутявка"), ("Mice", "mouse"), ("x5", "x5")],
)
def test_a_lemma_is_the_dictionary_form_in_one_spelling(word, expected):
    assert lemma(word) == expected


def test_content_lemmas_leave_out_little_words_and_numbers():
    assert content_lemmas("Это 3 дома на берегах, and the rivers") == ["дом", "берег", "river"]


def test_folding_evens_out_case_spaces_and_look_alikes():
    assert folded(" Oбъём\u00a0 ПАМЯТИ :") == folded("объем памяти") == "объем памяти"
    assert folded("Sоny XP") == "sony xp"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Смартфон Samsung Galaxy в наличии", "ru"),
        ("Price: 5", "en"),
        ("The café is open to all", "en"),
        ("Der Turm ist nicht hoch", "other"),
        ("Сьогодні в місті сонячно і тепло", "other"),
        ("今日は晴れ", "other"),
        ("", "other"),
    ],
)
def test_the_language_is_russian_english_or_other(text, expected):
    assert language_of(text) == expected


def test_a_line_break_ends_a_sentence_and_an_abbreviation_does_not():
    assert sentences("Дом на ул. Мира. Он стар\n\nКонец") == ["Дом на ул. Мира.", "Он стар", "Конец"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("со средней скоростью северного ветра", ["средняя скорость северного ветра"]),
        ("о лучших фильмах и высшем образовании", ["лучшие фильмы", "высшее образование"]),
        ("при относительной влажности", ["относительная влажность"]),
        ("имеет полезную площадь и крышу", ["полезная площадь", "крыша"]),
    ],
)
def test_a_noun_phrase_is_named_in_the_nominative_and_keeps_its_genitives(text, expected):
    assert [phrase.name for phrase in noun_phrases(text.split())] == expected


@given(st.text())
def test_any_text_has_a_lemma_for_each_word(text):
    assert len(lemmas(text)) == len(words(text))
