"""A short text read as the name of a parameter."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.domain.vocabulary import (
    CALENDAR_WORDS,
    INTERFACE_WORDS,
    PROPERTY_NOUNS,
    RUSSIAN_NAMES,
    SECTION_WORDS,
    SYNONYMS,
)
from extraction.language.folding import respelled
from extraction.language.grammar import is_action, is_known, is_proper, part_of_speech, phrase_at, readings
from extraction.language.stopwords import STOP_WORDS
from extraction.language.words import Language, is_english_word, lemma, lemmas
from extraction.values.units import known_unit

Key = frozenset[str]

LONGEST_LABEL = 70  # characters, with its unit
_MOST_WORDS = 5
_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_SCALED = re.compile(r"(?:, | \()(?:в )?((?:тыс|млн|млрд|thousand|million|billion)[^()]{0,12})\)?$")
_PER_AMOUNT = re.compile(r"\s(?:(?:на|в|за|per) \d+ ?\w+\.?|для «.*»)$")
_PLAIN = re.compile(r"[^\W\d_](?:[^\W\d_]|[ /&'’.()-]|(?<=\w)\d)*")
_WORD = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*")
_CUT_WORD = re.compile(r"^\w+\. ")  # «макс. скорость»
_EMPTY_WORDS = frozenset({"в", "на", "по", "и", "of", "the", "in", "and"})
_QUALITY = re.compile(r"\w{3,}ость")  # влажность, прочность
_NO_PART_OF_NAME = re.compile(r" (?:от|from)$|^(?:[вн]аша|y?our) (?=цена|price)", re.IGNORECASE)
_LABEL_JOINERS = frozenset({"of", "by", "in", "per", "and", "on", "to"})


class Label(NamedTuple):
    name: str
    key: Key  # equal for labels that surely mean the same
    head: str  # the lemma of its main noun; empty if it is no noun phrase in the nominative
    unit: str = ""

    @property
    def names_property(self) -> bool:
        return self.head in PROPERTY_NOUNS or bool(_QUALITY.fullmatch(self.head))


@lru_cache(maxsize=50_000)
def read_label(text: str, language: Language) -> Label | None:
    """None for a text that cannot name a parameter: a sentence, a command, a date, a piece of the interface."""
    name, unit = _without_unit(respelled(text).strip(" :*•·—–-.…"))
    name = _counted_thing(_NO_PART_OF_NAME.sub("", name))
    words = _WORD.findall(name)
    if len(name) < 2 or len(words) > _MOST_WORDS or not _PLAIN.fullmatch(name):
        return None
    found = [lemma(word) for word in words]
    if not INTERFACE_WORDS.isdisjoint([*found, *map(str.lower, words)]) or found[0] in CALENDAR_WORDS:
        return None
    if SECTION_WORDS.issuperset(found) or STOP_WORDS.issuperset(found) or part_of_speech(words[0]) == "INFN":
        return None
    whole_words = _WORD.findall(_CUT_WORD.sub("", name)) or words
    head = _russian_head(whole_words) if language == "ru" else _english_head(words)
    if head in SECTION_WORDS or (not head and any(map(_is_command, words))):
        return None
    name = _in_lower_case(name)
    return Label(name, key_of(name), head, unit)


def general_label(english_name: str, language: Language) -> Label:
    name = RUSSIAN_NAMES[english_name] if language == "ru" else english_name
    return named(name, language)


def named(name: str, language: Language) -> Label:
    """The label for a name that is taken on trust."""
    return read_label(name, language) or Label(name, key_of(name), "")


def key_of(name: str) -> Key:
    key = _own_key(name)
    return _synonyms().get(key, key)


def _in_lower_case(name: str) -> str:
    """Abbreviations and the names of places keep their capitals."""

    def lowered(match: re.Match[str]) -> str:
        word = match[0]
        keeps_case = _is_abbreviation(word) or (match.start() and word.istitle() and is_proper(word))
        return word if keeps_case else word.lower()

    return re.sub(r"[^\W_]+", lowered, name)


def _is_abbreviation(word: str) -> bool:
    """«ISBN» and «США», but not «ЦЕНА»."""
    if sum(map(str.isupper, word)) < 2:
        return False
    if word.isascii():
        return len(word) < 4 or not word.isupper() or not is_english_word(word)
    return not is_known(word) or is_proper(word) or "Abbr" in readings(word)[0].tag


def _own_key(name: str) -> Key:
    found = lemmas(name)
    return frozenset(it for it in found if it not in _EMPTY_WORDS) or frozenset(found)


@cache
def _synonyms() -> dict[Key, Key]:
    return {_own_key(name): _own_key(names[0]) for names in SYNONYMS for name in names}


def _without_unit(text: str) -> tuple[str, str]:
    """«Вес (±3%), кг» is the name «Вес» and the unit «кг». Brackets stay only where they hold a word: «(мир)»."""
    units = []

    def kept(match: re.Match[str]) -> str:
        units.append(known_unit(match[1]))
        return match[0] if not units[-1] and is_known(match[1]) else ""

    if scaled := _SCALED.search(text):  # no unit that converts: «1,2» under it is not 1,2 ₽
        return text[: scaled.start()], scaled[1]
    name, comma, rest = _BRACKETS.sub(kept, text).partition(",")
    if comma:
        units.append(known_unit(respelled(rest.strip())))
        if not units[-1] and len(rest.split()) > 1 and rest.replace(" ", "").isalpha():
            return "", ""  # a list or a sentence
    return _PER_AMOUNT.sub("", name.strip()), next((unit.name for unit in units if unit), "")


def _counted_thing(name: str) -> str:
    """«Комнат: 3» counts «комнаты»."""
    phrase = None if " " in name else phrase_at([name], 0)
    return phrase.name if phrase and "gent" in phrase.cases and "nomn" not in phrase.cases else name


def _russian_head(words: list[str]) -> str:
    if part_of_speech(words[-1]) in ("PREP", "CONJ"):
        return ""
    if len(words) > 3 and words[1] == "и" and part_of_speech(words[0]) == "ADJF":
        words = words[2:]
    phrase = phrase_at(words, 0)
    if phrase is None or "nomn" not in phrase.cases or is_proper(words[phrase.head]) or any(map(is_action, words)):
        return ""
    return lemma(words[phrase.head])


def _english_head(words: list[str]) -> str:
    lower = [word.lower() for word in words]
    if lower[0] in STOP_WORDS or any(word in STOP_WORDS - _LABEL_JOINERS for word in lower):
        return ""
    end = next((at for at, word in enumerate(lower) if word in _LABEL_JOINERS), len(lower))
    return lemma(lower[end - 1])


def _is_command(word: str) -> bool:
    return is_action(word) and (part_of_speech(word) == "INFN" or word.lower().endswith(("те", "тесь")))
