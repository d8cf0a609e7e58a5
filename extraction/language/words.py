"""Text into sentences, words and lemmas. Dictionaries load on first use."""

import re
from functools import cache, lru_cache
from typing import Any, Literal

from extraction.language.folding import respelled
from extraction.language.stopwords import STOP_WORDS

Language = Literal["ru", "en", "other"]

_WORD = re.compile(r"[^\W_]+(?:[-'’][^\W\d_]+)*")
_RUSSIAN_WORD = re.compile("[а-яё]+(?:-[а-яё]+)*")
_LONGEST_WORD = 40
_LANGUAGE_SAMPLE = 20_000  # characters
# Letters and little words of the languages that share an alphabet with Russian or English.
_NOT_RUSSIAN = re.compile("[ђ-џѐґғқңүұһәөҳҷӣӯ]")
_NOT_ENGLISH = re.compile("[^\x00-\x7f’]")
_FOREIGN_LITTLE_WORDS = """
der das und ist nicht mit von für ein eine zu auf le les des et est une pour dans du el los las y que por con una para
di che della het een van och att är nie się na jest não com em ve bir için yang dan
"""
_FOREIGN = frozenset(_FOREIGN_LITTLE_WORDS.split())


def words(text: str) -> list[str]:
    """Words and numbers in lower case, in the order of the text."""
    return _WORD.findall(respelled(text).lower())


@lru_cache(maxsize=200_000)
def lemma(word: str) -> str:
    """The dictionary form in lower case, with е for ё. An unknown word is guessed by its ending or left as it is."""
    word = respelled(word).lower().replace("’", "'")
    if len(word) > _LONGEST_WORD:
        return word
    if _RUSSIAN_WORD.fullmatch(word):
        return str(parses(word)[0].normal_form).replace("ё", "е")
    word = word.removesuffix("'s")
    if word.isascii() and word.isalpha():
        import simplemma

        return simplemma.lemmatize(word, lang="en").lower()
    return word


def is_english_word(word: str) -> bool:
    import simplemma

    return simplemma.is_known(word.lower(), lang="en")


def lemmas(text: str) -> list[str]:
    return [lemma(word) for word in words(text)]


def content_lemmas(text: str) -> list[str]:
    """Lemmas without stop words, bare numbers and single letters."""
    return [found for found in lemmas(text) if len(found) > 1 and found not in STOP_WORDS and not found.isdigit()]


def language_of(text: str) -> Language:
    sample = [word for word in words(text[:_LANGUAGE_SAMPLE]) if word[0].isalpha()]
    cyrillic = [word for word in sample if "\u0400" <= word[0] <= "\u04ff"]
    # Russian pages are full of Latin brands and codes, so a quarter of the words is enough.
    if len(cyrillic) * 4 > len(sample):
        return "ru" if _is_russian(cyrillic) else "other"
    return "en" if sample and _is_english(sample) else "other"


def sentences(text: str) -> list[str]:
    """A line break always ends a sentence."""
    from razdel import sentenize

    return [found.text for line in text.splitlines() if line.strip() for found in sentenize(line.strip())]


@lru_cache(maxsize=100_000)
def parses(word: str) -> list[Any]:
    """What a Russian word in lower case can be, the likeliest first."""
    return list(morphology().parse(word.replace("ё", "е")))


@cache
def morphology() -> Any:
    """The one Russian analyser."""
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


def _is_russian(sample: list[str]) -> bool:
    return sum(bool(_NOT_RUSSIAN.search(word)) for word in sample) < 0.05 * len(sample)


def _is_english(sample: list[str]) -> bool:
    foreign = sum(word in _FOREIGN or bool(_NOT_ENGLISH.search(word)) for word in sample)
    return foreign <= max(sum(word in STOP_WORDS for word in sample), 0.05 * len(sample))
