"""Russian parts of speech, and noun phrases in their dictionary form."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import eq
from typing import Any, NamedTuple

from extraction.language.words import parses

_RUSSIAN = re.compile("[а-яё]+(?:-[а-яё]+)*", re.IGNORECASE)
_PROPER = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn"})
_ACTIONS = frozenset({"VERB", "INFN", "GRND"})
_GENITIVE = frozenset({"gent", "gen2"})
_LEAST_LIKELIHOOD = 0.01
_MOST_DEPENDENTS = 2
_remembered = lru_cache(maxsize=100_000)  # the dictionary is slow, and words come again


class Phrase(NamedTuple):
    """Adjectives, their noun, and the genitives that hang on it: «средняя скорость ветра»."""

    start: int  # places among the words that it was found in
    head: int
    end: int
    cases: frozenset[str]  # those that the head can be in
    name: str  # in the nominative


@_remembered
def readings(word: str) -> tuple[Any, ...]:
    """What the word can be, the likeliest first. Nothing for a word that is not Russian."""
    if not _RUSSIAN.fullmatch(word):
        return ()
    found = parses(word.lower())
    return tuple(it for it in found if it is found[0] or it.score >= _LEAST_LIKELIHOOD)


@_remembered
def part_of_speech(word: str) -> str:
    found = readings(word)
    return str(found[0].tag.POS or "") if found else ""


def is_action(word: str) -> bool:
    """A verb that can be nothing else."""
    found = readings(word)
    return bool(found) and all(it.tag.POS in _ACTIONS for it in found)


def is_proper(word: str) -> bool:
    """A name of a person, place or firm that is no common word as well."""
    found = readings(word)
    return bool(found) and all(it.tag.grammemes & _PROPER for it in found)


@_remembered
def is_known(word: str) -> bool:
    found = readings(word)
    return bool(found) and bool(found[0].is_known)


def phrase_at(words: Sequence[str], start: int) -> Phrase | None:
    found = _agreeing(words, start)
    if found is None:
        return None
    head, nouns = found
    end = head + 1
    for _ in range(_MOST_DEPENDENTS):
        dependent = _agreeing(words, end)
        if dependent is None or not any(noun.tag.case in _GENITIVE for noun in dependent[1]):
            break
        end = dependent[0] + 1
    name = [*_in_nominative(words[start : head + 1], nouns), *words[head + 1 : end]]
    return Phrase(start, head, end, frozenset(str(noun.tag.case) for noun in nouns), " ".join(name))


def noun_phrases(words: Sequence[str]) -> list[Phrase]:
    phrases, at = [], 0
    while at < len(words):
        phrase = phrase_at(words, at)
        if phrase:
            phrases.append(phrase)
        at = phrase.end if phrase else at + 1
    return phrases


def _agreeing(words: Sequence[str], start: int) -> tuple[int, list[Any]] | None:
    """The place of the noun that ends a run of adjectives, with its readings that agree with them all."""
    end = start
    while end < min(len(words), start + 3) and _adjectives(words[end]):
        end += 1
    # The last adjective may be the noun itself, as in «выходные данные».
    for head in range(min(end, len(words) - 1), start - 1, -1):
        nouns = [
            noun
            for noun in _nouns(words[head])
            if all(any(_agree(it, noun) for it in _adjectives(word)) for word in words[start:head])
        ]
        if nouns:
            return head, nouns
    return None


@_remembered
def _nouns(word: str) -> list[Any]:
    # The dictionary also lists «в», «и» and «по» as abbreviated nouns.
    if part_of_speech(word) in ("PREP", "CONJ", "PRCL", "ADVB", "NPRO"):
        return []
    return [it for it in readings(word) if it.tag.POS == "NOUN"]


@_remembered
def _adjectives(word: str) -> list[Any]:
    return [it for it in readings(word) if it.tag.POS in ("ADJF", "PRTF") and "Apro" not in it.tag]


def _agree(adjective: Any, noun: Any) -> bool:
    one, other = adjective.tag, noun.tag
    same_gender = one.number == "plur" or one.gender == other.gender or other.gender is None
    return bool(one.case == other.case and one.number == other.number and same_gender)


def _in_nominative(words: Sequence[str], nouns: list[Any]) -> list[str]:
    noun = nouns[0]
    if any(it.tag.case == "nomn" and it.tag.number == noun.tag.number for it in nouns):
        return list(words)
    forms = [next(it for it in _adjectives(word) if _agree(it, noun)) for word in words[:-1]] + [noun]
    return [_nominative(form) or word for form, word in zip(forms, words, strict=True)]


@_remembered
def _nominative(reading: Any) -> str:
    """One entry of the dictionary may hold several stems: «лучших» is «лучшие», and not «наихорошие»."""
    wanted = reading.tag.updated_grammemes({"nomn"})
    forms = [form for form in reading.lexeme if "nomn" in form.tag.grammemes]

    def likeness(form: Any) -> tuple[int, int]:
        return -len(wanted ^ form.tag.grammemes), sum(map(eq, form.word, reading.word))

    return str(max(forms, key=likeness).word) if forms else ""
