"""The parameters that pages on a subject state: a model for each site, and their sum."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.domain.kinship import are_kindred, can_be_same, type_of
from extraction.domain.labels import Key, Label
from extraction.domain.layout import Layout
from extraction.domain.pairs import LONGEST_SHORT_VALUE
from extraction.domain.reading import read_statements
from extraction.domain.statements import Clue, Statement
from extraction.language.words import content_lemmas
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.values.types import ValueType

MOST_PROPOSALS = 60
_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 200
_LEAST_CONFIDENCE = 0.3
_LEAST_SHARE_OF_BEST = 0.08
_LONG_TEXT = 0.8  # people sort and compare by short values
_NAMES_THE_SUBJECT = 0.4  # for a label or a title that only repeats the query
_LOOSELY_NAMED = frozenset({Clue.SENTENCE, Clue.FILTER})
_OF_SOMETHING_ELSE = 0.7  # for a sentence with no word of the query near it
_CONTEXT = 200  # characters
_PLACE = re.compile(r" (?:во?|in) [A-ZА-ЯЁ].*")
_LATER_IN_PAGE = 0.1  # sites put what matters first


@dataclass
class Proposal:
    name: str
    score: float  # from 0 to 1
    type: ValueType
    examples: list[str]
    variants: list[str]  # the labels merged into it
    pages: list[int]  # places among the pages given
    sites: int


@dataclass
class _Candidate:
    label: Label
    best: dict[int, Statement]  # by page
    labels: list[Label]
    score: float = 0

    @property
    def statements(self) -> list[Statement]:
        """The most believable first, without those that are far less so."""
        found = sorted((it for it in self.best.values() if it.values), key=lambda it: -round(it.confidence, 1))
        return [it for it in found if it.confidence > 0.7 * found[0].confidence]


def build_model(query: str, pages: Sequence[Page]) -> list[Proposal]:
    """Best first. The query may be empty."""
    layouts = _readable(pages)
    stated = dict(zip(layouts, read_statements(list(layouts.values())), strict=True))
    scorer = _Scorer(query, layouts)
    ranked = scorer.ranked(_merged(scorer.ranked(_candidates(stated))))[:MOST_PROPOSALS]
    if not ranked:
        raise GidError(say("No parameters were found on these pages. Add other pages, or name the parameters by hand."))
    return [_proposal(it, pages) for it in ranked if it.score >= _LEAST_SHARE_OF_BEST * ranked[0].score]


def _readable(pages: Sequence[Page]) -> dict[int, Layout]:
    """The pages in the language that most of them have, so that the model speaks one."""
    layouts = {
        number: layout for number, page in enumerate(pages) if any(map(str.isalpha, (layout := Layout(page)).text))
    }
    languages = Counter(it.language for it in layouts.values() if it.language != "other")
    if layouts and not languages:
        raise GidError(
            say("Parameters are proposed only for pages in Russian or English. Name the parameters by hand instead.")
        )
    language = max(languages, key=lambda it: (languages[it], it == "ru"), default="")
    return {number: layout for number, layout in layouts.items() if layout.language == language}


def _candidates(stated: dict[int, list[Statement]]) -> list[_Candidate]:
    best: dict[Key, dict[int, Statement]] = defaultdict(dict)
    uses: dict[Key, Counter[Label]] = defaultdict(Counter)
    for number, statements in stated.items():
        believed = [it for it in statements if it.confidence >= _LEAST_CONFIDENCE]
        for statement in sorted(believed, key=lambda it: not it.values):
            best[statement.label.key].setdefault(number, statement)
        # The sites' own words are better than our translation of their markup.
        for label, votes in {it.label._replace(unit=""): int(Clue.DECLARED not in it.clues) for it in believed}.items():
            uses[label.key][label] += votes
    labels = {key: [label for label, _ in counted.most_common()] for key, counted in uses.items()}
    return [_Candidate(labels[key][0], statements, labels[key]) for key, statements in best.items()]


def _merged(ranked: list[_Candidate]) -> list[_Candidate]:
    kept: list[_Candidate] = []
    for candidate in ranked[: 4 * MOST_PROPOSALS]:
        if kin := next((other for other in kept if _are_one(other, candidate)), None):
            kin.label = _common_label(kin, candidate)
            for number, statement in candidate.best.items():
                kin.best[number] = max(kin.best.get(number, statement), statement, key=_firmness)
            kin.labels += candidate.labels
        else:
            kept.append(candidate)
    return kept


def _firmness(statement: Statement) -> tuple[bool, float]:
    return statement.clues.isdisjoint(_LOOSELY_NAMED), statement.confidence


def _are_one(better: _Candidate, other: _Candidate) -> bool:
    """One name is a fuller form of the other, and no page uses the two for two values."""
    if not are_kindred(better.labels, other.label):
        return False
    for number in better.best.keys() & other.best.keys():
        first, second = better.best[number], other.best[number]
        if first.values != second.values and (first.clues | second.clues).isdisjoint(_LOOSELY_NAMED):
            return False
    return not (better.statements and other.statements) or can_be_same(
        type_of(better.statements), type_of(other.statements)
    )


def _common_label(better: _Candidate, other: _Candidate) -> Label:
    """«Скорость ветра» says more than «ветер», while «относительная влажность» is only longer than «влажность»."""
    short, full = sorted((better.label, other.label), key=lambda it: len(it.key))
    return short if short.head == full.head else full


class _Scorer:
    def __init__(self, query: str, layouts: dict[int, Layout]) -> None:
        self.subject = frozenset(content_lemmas(query))
        self.layouts = layouts
        self.site_sizes = Counter(layout.page.site for layout in layouts.values())

    def ranked(self, candidates: list[_Candidate]) -> list[_Candidate]:
        for candidate in candidates:
            candidate.score = self._score(candidate)
        return sorted(candidates, key=lambda it: -it.score)

    def _score(self, candidate: _Candidate) -> float:
        """The mean, over the sites, of how surely and on how many pages each states it."""
        score = 0.0
        for number, statement in candidate.best.items():
            layout = self.layouts[number]
            # One page cannot tell a template's labels from its own words, so a site of one page says less.
            score += self._worth(layout, statement) / (self.site_sizes[layout.page.site] + 1)
        return score / len(self.site_sizes)

    def _worth(self, layout: Layout, statement: Statement) -> float:
        depth = statement.spans[0].start / len(layout.text) if statement.spans else 0.5
        worth = statement.confidence * (1 - _LATER_IN_PAGE * depth)
        if sum(map(len, statement.values[: None if statement.is_list else 1])) > LONGEST_SHORT_VALUE:
            worth *= _LONG_TEXT
        if Clue.SENTENCE in statement.clues and self.subject and not self._follows_subject(layout, statement):
            worth *= _OF_SOMETHING_ELSE
        return worth * (_NAMES_THE_SUBJECT if self._repeats_query(layout, statement) else 1)

    def _follows_subject(self, layout: Layout, statement: Statement) -> bool:
        start = statement.spans[0].start
        return not self.subject.isdisjoint(content_lemmas(layout.text[max(start - _CONTEXT, 0) : start]))

    def _repeats_query(self, layout: Layout, statement: Statement) -> bool:
        if not layout.is_heading(statement.spans):
            return statement.label.key <= self.subject and not statement.label.names_property
        title = content_lemmas(_PLACE.sub("", statement.values[0]))
        return sum(it in self.subject for it in title) > len(title) / 2


def _proposal(candidate: _Candidate, pages: Sequence[Page]) -> Proposal:
    statements = candidate.statements
    texts = [", ".join(it.values) if it.is_list else it.values[0] for it in statements if it.values]
    texts += [text for it in statements if not it.is_list for text in it.values]
    return Proposal(
        name=candidate.label.name,
        score=round(candidate.score, 3),
        type=type_of(statements),
        examples=[text[:_EXAMPLE_CHARACTERS] for text in dict.fromkeys(texts)][:_EXAMPLES],
        variants=list(dict.fromkeys(label.name for label in (candidate.label, *candidate.labels))),
        pages=sorted(candidate.best),
        sites=len({pages[number].site for number in candidate.best}),
    )
