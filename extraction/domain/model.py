"""The parameters that pages on a subject state: a model for each site, and their sum."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from extraction.domain.kinship import can_be_same, is_fuller_name, type_of
from extraction.domain.labels import Key, Label
from extraction.domain.layout import Layout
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
_UNCHANGING = 0.3  # for a block that reads the same on all pages of a site, such as its opening hours
_NAMES_THE_SUBJECT = 0.4  # «Погода: …» on a page about the weather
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
    best: dict[int, Statement] = field(default_factory=dict)  # by page
    labels: Counter[Label] = field(default_factory=Counter)
    score: float = 0

    @cached_property
    def label(self) -> Label:
        return self.labels.most_common(1)[0][0]

    @property
    def statements(self) -> list[Statement]:
        """The most believable first, without those that are far less so."""
        found = sorted(self.best.values(), key=lambda it: (not it.spans, -round(it.confidence, 1)))
        return [
            it for it in found if it.confidence > 0.7 * found[0].confidence and bool(it.spans) == bool(found[0].spans)
        ]


def build_model(query: str, pages: Sequence[Page]) -> list[Proposal]:
    """Best first. The query may be empty."""
    layouts = _readable(pages)
    stated = {
        number: [it for it in read_statements(layout) if it.confidence >= _LEAST_CONFIDENCE]
        for number, layout in layouts.items()
    }
    scorer = _Scorer(query, layouts, stated)
    candidates = _merged(scorer.ranked(_candidates(stated)))
    ranked = scorer.ranked(candidates)[:MOST_PROPOSALS]
    if not ranked:
        raise GidError(say("No parameters were found on these pages. Add other pages, or name the parameters by hand."))
    return [_proposal(it, pages) for it in ranked if it.score >= _LEAST_SHARE_OF_BEST * ranked[0].score]


def _readable(pages: Sequence[Page]) -> dict[int, Layout]:
    """The pages in the language that most of them have, so that the model speaks one."""
    layouts = {number: layout for number, page in enumerate(pages) if (layout := Layout(page)).text}
    languages = Counter(it.language for it in layouts.values() if it.language != "other")
    if layouts and not languages:
        raise GidError(
            say("Parameters are proposed only for pages in Russian or English. Name the parameters by hand instead.")
        )
    language = max(languages, key=lambda it: (languages[it], it == "ru"), default="")
    return {number: layout for number, layout in layouts.items() if layout.language == language}


def _candidates(stated: dict[int, list[Statement]]) -> list[_Candidate]:
    by_key: dict[Key, _Candidate] = defaultdict(_Candidate)
    for number, statements in stated.items():
        for statement in statements:
            candidate = by_key[statement.label.key]
            if candidate.best.setdefault(number, statement) is statement:
                candidate.labels[statement.label._replace(unit="")] += 1
    return list(by_key.values())


def _merged(ranked: list[_Candidate]) -> list[_Candidate]:
    """A name joins a better one that is its fuller or shorter form, unless some page uses both for two values."""
    kept: list[_Candidate] = []
    for candidate in ranked[: 4 * MOST_PROPOSALS]:
        kin = next((other for other in kept if _are_one(other, candidate)), None)
        if kin is None:
            kept.append(candidate)
            continue
        kin.best = candidate.best | kin.best
        kin.labels.update(candidate.labels)
        # «Скорость ветра» says more than «ветер»; «относительная влажность» is only longer than «влажность».
        short, full = sorted((kin.label, candidate.label), key=lambda it: len(it.key))
        kin.label = (
            short
            if (short.head == full.head and short is kin.label) or _is_as_common(candidate, kin, short, full)
            else full
            if short.head != full.head
            else kin.label
        )
    return kept


def _is_as_common(candidate: _Candidate, kin: _Candidate, short: Label, full: Label) -> bool:
    return short.head == full.head and candidate.score > kin.score / 2


def _are_one(one: _Candidate, other: _Candidate) -> bool:
    if not (is_fuller_name(one.label, other.label) or is_fuller_name(other.label, one.label)):
        return False
    shared = one.best.keys() & other.best.keys()
    if any(
        one.best[it].values != other.best[it].values and _are_both_labelled(one.best[it], other.best[it])
        for it in shared
    ):
        return False
    return can_be_same(type_of(one.statements), type_of(other.statements))


def _are_both_labelled(*statements: Statement) -> bool:
    return all(it.clues.isdisjoint({Clue.SENTENCE, Clue.FILTER}) for it in statements)


class _Scorer:
    def __init__(self, query: str, layouts: dict[int, Layout], stated: dict[int, list[Statement]]) -> None:
        self.subject = frozenset(content_lemmas(query))
        self.layouts = layouts
        self.site_sizes = Counter(layout.page.site for layout in layouts.values())
        self.unchanging = _unchanging_groups(layouts, stated)

    def ranked(self, candidates: list[_Candidate]) -> list[_Candidate]:
        for candidate in candidates:
            candidate.score = self._score(candidate)
        return sorted(candidates, key=lambda it: -it.score)

    def _score(self, candidate: _Candidate) -> float:
        by_site = defaultdict(list)
        for number, statement in candidate.best.items():
            by_site[self.layouts[number].page.site].append(self._worth(self.layouts[number], statement))
        # One page cannot tell a template's labels from its own words, so a site of one page says less.
        score = sum(sum(worths) / (self.site_sizes[site] + 0.7) for site, worths in by_site.items())
        is_subject = candidate.label.key <= self.subject and not candidate.label.names_property
        return score / len(self.site_sizes) * (_NAMES_THE_SUBJECT if is_subject else 1)

    def _worth(self, layout: Layout, statement: Statement) -> float:
        depth = statement.spans[0].start / len(layout.text) if statement.spans else 0.5
        is_unchanging = (layout.page.site, _block(statement)) in self.unchanging
        return statement.confidence * (1 - _LATER_IN_PAGE * depth) * (_UNCHANGING if is_unchanging else 1)


def _unchanging_groups(layouts: dict[int, Layout], stated: dict[int, list[Statement]]) -> set[tuple[str, str]]:
    """Blocks in which no label ever has another value, though the pages differ."""
    values = defaultdict(set)
    titles = defaultdict(set)
    for number, statements in stated.items():
        page = layouts[number].page
        for statement in {it.label.key: it for it in reversed(statements)}.values():
            values[page.site, _block(statement), statement.label.key].add(statement.values)
            titles[page.site, _block(statement)].add(page.title)
    changing = {(site, block) for (site, block, _), seen in values.items() if len(seen) > 1}
    return {block for block, seen in titles.items() if len(seen) > 1} - changing


def _block(statement: Statement) -> str:
    return statement.group or statement.label.name


def _proposal(candidate: _Candidate, pages: Sequence[Page]) -> Proposal:
    statements = candidate.statements
    texts = [", ".join(it.values) if it.is_list else it.values[0] for it in statements if it.values]
    texts += [text for it in statements if not it.is_list for text in it.values]
    return Proposal(
        name=candidate.label.name,
        score=round(candidate.score, 3),
        type=type_of(statements),
        examples=[text[:_EXAMPLE_CHARACTERS] for text in dict.fromkeys(texts)][:_EXAMPLES],
        variants=list(dict.fromkeys(label.name for label, _ in candidate.labels.most_common())),
        pages=sorted(candidate.best),
        sites=len({pages[number].site for number in candidate.best}),
    )
