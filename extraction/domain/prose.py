"""Properties stated in sentences: «температура воздуха составит +5 °C», «башня высотой 540 м»."""

import re
from collections.abc import Iterator

from extraction.domain.labels import Label, general_label, read_label
from extraction.domain.layout import Layout, Span
from extraction.domain.statements import Clue, Statement
from extraction.domain.vocabulary import HEDGES, LINKING_WORDS, PROPERTY_VERBS
from extraction.language.folding import respelled
from extraction.language.grammar import Phrase, is_action, noun_phrases, part_of_speech
from extraction.language.stopwords import STOP_WORDS
from extraction.language.words import lemma
from extraction.values.amounts import Amount, find_amounts

_MOST_AMOUNTS = 150  # on a page: what a text is about is said early
_LONGEST_CLAUSE = 140
_LONGEST_LINE = 20_000
_WORTH_READING = re.compile(r"[^\W\d]{3}.{0,12}\s\S?\d|[а-я] [—–] [А-Я]")
_NAMING = re.compile(r"(?:^|(?<=[.!?] ))([А-ЯЁ][а-яё -]{3,40}) [—–] ((?:[А-ЯЁ][а-яё-]+ ?){1,3})(?=\.)")
_CLAUSE_START = re.compile(r".*(?:[.!?;()«»\"]\s|,\s|[(])", re.DOTALL)
_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*|[—–:=-]")
_ENGLISH_OWNING = re.compile(r"\b(?:ha(?:s|ve|d)|with) an? ((?:[a-z-]+ ){1,3})of (?:\w+ )?$", re.IGNORECASE)


def find_in_sentences(layout: Layout) -> Iterator[Statement]:
    lines = (it for it in layout.lines if _WORTH_READING.search(layout[it]) and not layout.is_aside(layout.around(it)))
    amounts_left = _MOST_AMOUNTS
    for line in lines:
        yield from _named_things(layout, line)
        amounts = find_amounts(layout[line][:_LONGEST_LINE])[:amounts_left]
        yield from _measured_things(layout, line, amounts)
        if not (amounts_left := amounts_left - len(amounts)):
            return


def _named_things(layout: Layout, line: Span) -> Iterator[Statement]:
    """«Главный архитектор — Николай Никитин.»"""
    for match in _NAMING.finditer(layout[line][:_LONGEST_LINE]):
        if (label := read_label(match[1], layout.language)) and label.head:
            value = Span(line.start + match.start(2), line.start + match.end(2))
            yield Statement.shown(layout, label, [value], Clue.SENTENCE, Clue.LINKED)


def _measured_things(layout: Layout, line: Span, amounts: list[Amount]) -> Iterator[Statement]:
    earliest = line.start
    for amount in amounts:
        value = Span(line.start + amount.start, line.start + amount.end)
        before = layout.text[max(earliest, value.start - _LONGEST_CLAUSE) : value.start]
        clause = respelled(_CLAUSE_START.sub("", before, count=1))
        words = _without_hedges(_TOKEN.findall(clause))
        last = lemma(words[-1]) if words else ""
        owned = _ENGLISH_OWNING.search(clause)
        label: Label | None
        if last in PROPERTY_VERBS and amount.unit:
            label = general_label(PROPERTY_VERBS[last], layout.language)
        elif layout.language == "ru":
            label = _russian_label(words, bool(amount.unit))
        else:
            label = read_label(owned[1], "en") if owned else _english_label(words, bool(amount.unit))
        if label:
            linked = [Clue.LINKED] if owned or last in LINKING_WORDS else []
            yield Statement.shown(layout, label, [value], Clue.SENTENCE, *linked)
        if label or amount.unit:
            earliest = value.end


def _russian_label(words: list[str], has_unit: bool) -> Label | None:
    if not words:
        return None
    if lemma(words[-1]) in LINKING_WORDS:
        subject = next((it for it in noun_phrases(words) if _is_subject(words, it)), None)
        if subject is None or any(
            is_action(word) and lemma(word) not in LINKING_WORDS for word in words[subject.end :]
        ):
            return None
        label = read_label(subject.name, "ru")
        return label if label and label.head and (has_unit or label.names_property) else None
    # With no verb, the number follows the phrase itself: «ветер 3 м/с», «высотой 540 м», «ветер западный 3 м/с».
    phrases = noun_phrases(words[-6:]) if has_unit else []
    for phrase in reversed(phrases):
        label = read_label(phrase.name, "ru")
        between = words[-6:][phrase.end :]
        if label and all(part_of_speech(word) == "ADJF" for word in between):
            opens_clause = phrase.start == 0 and len(words) <= 6 and "nomn" in phrase.cases
            return label if label.head and (label.names_property or opens_clause) else None
    return None


def _is_subject(words: list[str], phrase: Phrase) -> bool:
    return "nomn" in phrase.cases and (phrase.start == 0 or part_of_speech(words[phrase.start - 1]) != "PREP")


def _english_label(words: list[str], has_unit: bool) -> Label | None:
    linked = bool(words) and lemma(words[-1]) in LINKING_WORDS
    subject: list[str] = []
    for word in words[: -1 if linked else None]:
        if word.lower() not in STOP_WORDS:
            subject.append(word)
        elif word == "s":  # "the tower's height"
            subject.clear()
        elif subject:
            break
    label = read_label(" ".join(subject), "en") if len(subject) <= 3 else None
    is_stated = label and (label.names_property or (linked and has_unit)) and (linked or subject == words)
    return label if is_stated else None


def _without_hedges(words: list[str]) -> list[str]:
    while words and words[-1].lower() in HEDGES:
        words.pop()
    return words
