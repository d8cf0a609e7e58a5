"""Everything that one page states, each statement with the clues that its surroundings give."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.domain.columns import data_tables
from extraction.domain.declared import find_declared
from extraction.domain.filters import find_filters
from extraction.domain.labels import Key
from extraction.domain.layout import Layout, Span
from extraction.domain.pairs import LONGEST_SHORT_VALUE, find_pairs
from extraction.domain.prose import find_in_sentences
from extraction.domain.statements import Clue, Statement
from extraction.domain.unlabelled import LEAST_CARDS, find_unlabelled
from extraction.values.units import find_quantities

_LEAST_PROPERTY_SHARE = 0.15
_ENOUGH_PROPERTIES = 3
_LONG_LIST = 5
_BELIEVED = 0.5
_HINTED = 0.2
_FAR = 3000  # characters
_WHOLE = re.compile(r"\d{1,9}")
_NAMED_BY_US = frozenset({Clue.UNLABELLED, Clue.DECLARED})


def read_statements(layouts: Sequence[Layout]) -> list[list[Statement]]:
    """For each page: the most believable first, and among equals in the order of the page."""
    labelled = [_labelled(layout) for layout in layouts]
    _compare_pages(layouts, [statements for statements, _ in labelled])
    stated = [_with_the_rest(layout, *found) for layout, found in zip(layouts, labelled, strict=True)]
    _compare_pages(layouts, [[it for it in statements if not it.group] for statements in stated])
    _compare_sites(layouts, stated)
    return [sorted(statements, key=lambda it: -it.confidence) for statements in stated]


def _labelled(layout: Layout) -> tuple[list[Statement], list[Span]]:
    """With the stretches that data tables take."""
    tables = data_tables(layout)
    taken = _Stretches([layout.spans[table] for table in tables])
    labelled = [it for it in find_pairs(layout, taken.holds) if not taken.holds(it.spans[0])]
    labelled += [column for columns in tables.values() for column in columns]
    _weigh(layout, labelled)
    _find_sections(labelled)
    return labelled, taken.spans


def _with_the_rest(layout: Layout, labelled: list[Statement], tables: list[Span]) -> list[Statement]:
    """A value that has a label is not read again as a part of a sentence, or as one with no label."""
    taken = _Stretches([*tables, *(span for it in labelled if _is_firm(it) for span in it.spans)])
    sentences = [it for it in find_in_sentences(layout) if not taken.holds(it.spans[0])]
    _weigh(layout, sentences)

    taken = _Stretches([*taken.spans, *(it.spans[0] for it in sentences if _is_firm(it))])
    own = {it.label for it in labelled if _is_firm(it) and it.clues.isdisjoint({Clue.REPEATED, Clue.COLUMN})}
    others = [
        *find_unlabelled(layout, taken.holds, is_item=len(own) >= _ENOUGH_PROPERTIES),
        *find_declared(layout),
        *find_filters(layout),
    ]
    for statement in others:
        if statement.label.names_property:
            statement.clues.add(Clue.PROPERTY_NOUN)
        if statement.spans and _is_far_from_title(layout, statement.spans[0]):
            statement.clues.add(Clue.FAR_FROM_TITLE)
            if Clue.REPEATED not in statement.clues:
                statement.clues.discard(Clue.TITLE_OR_PRICE)
    _find_totals(labelled, others)
    return [*labelled, *sentences, *others]


def _find_totals(labelled: list[Statement], others: list[Statement]) -> None:
    """A lone whole number above or below a list of cards, and no less than their count, is the length of the list."""
    cards = next((it.spans for it in others if {Clue.UNLABELLED, Clue.REPEATED} <= it.clues), ())
    for it in labelled if cards else ():
        is_outside = not cards[0].start < it.spans[0].start < cards[-1].end
        is_lone = it.clues.isdisjoint({Clue.REPEATED, Clue.AMONG_PROPERTIES, Clue.MEASURED, Clue.COLUMN})
        digits = it.values[0].replace(" ", "")
        if is_outside and is_lone and _WHOLE.fullmatch(digits) and int(digits) >= len(cards):
            it.clues.add(Clue.COUNTS_THE_CARDS)


def _compare_pages(layouts: Sequence[Layout], stated: list[list[Statement]]) -> None:
    """A template keeps its labels from page to page, and changes their values."""
    seen: dict[tuple[str, str], dict[Key, dict[str, tuple[str, ...]]]] = defaultdict(lambda: defaultdict(dict))
    for layout, statements in zip(layouts, stated, strict=True):
        for it in statements:  # by site and block, then by label and by the title of the page
            seen[layout.page.site, _block(it)][it.label.key].setdefault(layout.page.title, it.values)
    changing = {block: sum(len(set(it.values())) > 1 for it in labels.values()) for block, labels in seen.items()}
    for layout, statements in zip(layouts, stated, strict=True):
        uses = Counter(it.label.key for it in statements)
        for it in statements:
            block = layout.page.site, _block(it)
            if len(seen[block][it.label.key]) == 1 or Clue.FILTER in it.clues:
                continue
            if changing[block] > 1:
                it.clues.discard(Clue.AMONG_OTHER_THINGS)
                it.clues.add(Clue.IN_TEMPLATE)
                if uses[it.label.key] == 1 and Clue.COLON in it.clues:
                    it.clues.discard(Clue.ASIDE)  # a side column may hold the item's own facts
            elif not changing[block]:
                it.clues.add(Clue.UNCHANGING)
                if layout.is_heading(it.spans):
                    it.clues.add(Clue.ASIDE)  # the name of the site


def _block(statement: Statement) -> str:
    return statement.group or statement.label.name


def _compare_sites(layouts: Sequence[Layout], stated: list[list[Statement]]) -> None:
    written = [
        [it for it in found if it.clues.isdisjoint(_NAMED_BY_US) and it.confidence > _HINTED] for found in stated
    ]
    sites = defaultdict(set)
    for layout, statements in zip(layouts, written, strict=True):
        for it in statements:
            sites[it.label.key].add(layout.page.site)
    for statements in written:
        for it in statements:
            if len(sites[it.label.key]) > 1:
                it.clues.add(Clue.ON_OTHER_SITES)


def _is_far_from_title(layout: Layout, span: Span) -> bool:
    return layout.heading is not None and span.start - layout.spans[layout.heading].end > _FAR


class _Stretches:
    """Parts of the text that are already read."""

    def __init__(self, spans: list[Span]) -> None:
        self.spans: list[Span] = []
        for span in sorted(spans, key=lambda it: (it.start, -it.end)):
            if not self.spans or span.end > self.spans[-1].end:
                self.spans.append(span)

    def holds(self, span: Span) -> bool:
        at = bisect_right(self.spans, span.start, key=lambda it: it.start)
        return at > 0 and span.end <= self.spans[at - 1].end


def _is_firm(statement: Statement) -> bool:
    return statement.confidence > _BELIEVED and Clue.LONG_VALUE not in statement.clues


def _weigh(layout: Layout, statements: list[Statement]) -> None:
    groups = defaultdict(list)
    for statement in statements:
        statement.clues.update(_own_clues(layout, statement))
        if statement.group and Clue.ASIDE not in statement.clues:
            groups[statement.group].append(statement)
    for group in groups.values():
        counts = Counter(it.label for it in group)
        properties = len({label.head for label in counts if label.names_property})
        for statement in group:
            if len(counts) > 1 and properties >= min(_LEAST_PROPERTY_SHARE * len(counts), _ENOUGH_PROPERTIES):
                statement.clues.add(Clue.AMONG_PROPERTIES)
            elif len(counts) >= _LONG_LIST:
                statement.clues.add(Clue.AMONG_OTHER_THINGS)
            if counts[statement.label] >= LEAST_CARDS:
                statement.clues.add(Clue.REPEATED)


def _find_sections(statements: list[Statement]) -> None:
    starts = sorted(it.spans[0].start for it in statements if _is_firm(it))
    for statement in statements:
        start, end = statement.spans[0]
        if not statement.is_list and bisect_right(starts, start) < bisect_right(starts, end - 1):
            statement.clues.add(Clue.HOLDS_PAIRS)


def _own_clues(layout: Layout, statement: Statement) -> list[Clue]:
    label, value, span = statement.label, statement.values[0], statement.spans[0]
    is_long = len(value) > LONGEST_SHORT_VALUE
    holding = {
        Clue.PROPERTY_NOUN: label.names_property,
        Clue.NO_NOUN: not label.head,
        Clue.MEASURED: bool(label.unit) or (len(value) < 40 and any(find_quantities(value))),
        Clue.LONG_VALUE: is_long,
        Clue.ASIDE: layout.is_aside(layout.around(span)),
        Clue.FAR_FROM_TITLE: _is_far_from_title(layout, span),
        Clue.ABOVE_TITLE: layout.heading is not None and span.end < layout.spans[layout.heading].start,
    }
    return [clue for clue, holds in holding.items() if holds]
