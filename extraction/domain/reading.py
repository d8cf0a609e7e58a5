"""Everything that one page states, each statement with the clues that its surroundings give."""

from bisect import bisect_right
from collections import Counter, defaultdict

from extraction.domain.columns import data_tables
from extraction.domain.declared import find_declared
from extraction.domain.filters import find_filters
from extraction.domain.layout import Layout, Span
from extraction.domain.pairs import LONGEST_SHORT_VALUE, find_pairs
from extraction.domain.prose import find_in_sentences
from extraction.domain.statements import Clue, Statement
from extraction.domain.unlabelled import LEAST_CARDS, find_unlabelled
from extraction.values.units import find_quantities

_LEAST_PROPERTY_SHARE = 0.15
_LONG_LIST = 5
_BELIEVED = 0.5


def read_statements(layout: Layout) -> list[Statement]:
    """The most believable first, and among equals in the order of the page."""
    tables = data_tables(layout)
    taken = _Stretches([layout.spans[table] for table in tables])
    labelled = [it for it in find_pairs(layout) if not taken.holds(it.spans[0])]
    labelled += [column for columns in tables.values() for column in columns]
    _weigh(layout, labelled)

    taken = _Stretches([*taken.spans, *(span for it in labelled if _is_firm(it) for span in it.spans)])
    sentences = [it for it in find_in_sentences(layout) if not taken.holds(it.spans[0])]
    _weigh(layout, sentences)

    taken = _Stretches([*taken.spans, *(it.spans[0] for it in sentences if _is_firm(it))])
    others = [*find_unlabelled(layout, taken.holds), *find_declared(layout), *find_filters(layout)]
    for statement in others:
        if statement.label.names_property:
            statement.clues.add(Clue.PROPERTY_NOUN)
    return sorted([*labelled, *sentences, *others], key=lambda it: -it.confidence)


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
        properties = sum(label.names_property for label in counts)
        for statement in group:
            if len(counts) > 1 and properties >= _LEAST_PROPERTY_SHARE * len(counts):
                statement.clues.add(Clue.AMONG_PROPERTIES)
            elif len(counts) >= _LONG_LIST:
                statement.clues.add(Clue.AMONG_OTHER_THINGS)
            if counts[statement.label] >= LEAST_CARDS:
                statement.clues.add(Clue.REPEATED)


def _own_clues(layout: Layout, statement: Statement) -> list[Clue]:
    label, value, span = statement.label, statement.values[0], statement.spans[0]
    is_long = len(value) > LONGEST_SHORT_VALUE
    holding = {
        Clue.PROPERTY_NOUN: label.names_property,
        Clue.NO_NOUN: not label.head,
        Clue.MEASURED: bool(label.unit) or (len(value) < 40 and any(find_quantities(value))),
        Clue.LONG_VALUE: is_long,
        Clue.ASIDE: layout.is_aside(layout.around(span)),
        Clue.ABOVE_TITLE: layout.heading is not None and span.end < layout.spans[layout.heading].start,
    }
    return [clue for clue, holds in holding.items() if holds]
