"""One place where a page states a parameter, and how far it can be believed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Self

from extraction.domain.labels import Label
from extraction.domain.layout import Layout, Span


class Clue(Enum):
    # How it was found.
    COLON = auto()  # «Вес: 5 кг»
    TERM = auto()  # a `dt` or a row's `th`
    DASH = auto()  # «Вес — 5 кг»
    BESIDE = auto()  # a label and a value in neighbouring elements
    SERIES = auto()  # a label and a row of numbers
    COLUMN = auto()
    SENTENCE = auto()
    LINKED = auto()  # by a verb or a dash: «высота составляет 540 м»
    DECLARED = auto()  # microdata or JSON-LD
    UNLABELLED = auto()
    FILTER = auto()  # a control that narrows a list
    # The label.
    TITLE_OR_PRICE = auto()  # what is wanted of almost any item
    PROPERTY_NOUN = auto()
    NO_NOUN = auto()
    STYLED_AS_LABEL = auto()
    LABEL_IS_LINK = auto()
    # The value.
    MEASURED = auto()
    LONG_VALUE = auto()
    PART_OF_BLOCK = auto()
    VALUE_IS_LINK = auto()
    HOLDS_PAIRS = auto()  # the label heads a section
    # The surroundings.
    AMONG_PROPERTIES = auto()
    AMONG_OTHER_THINGS = auto()  # a long list of pairs of which none names a property: towns, brands, goods
    ASIDE = auto()
    ABOVE_TITLE = auto()
    FAR_FROM_TITLE = auto()
    REPEATED = auto()  # stated in each of many cards
    COUNTS_THE_CARDS = auto()  # «Товаров: 48»
    NOT_SHOWN = auto()
    # The other pages.
    IN_TEMPLATE = auto()  # they have the same labels here, with other values
    UNCHANGING = auto()  # they have the same labels and values here, as with a shop's opening hours
    ON_OTHER_SITES = auto()


# Log-odds that the statement is a parameter with its right value.
WEIGHTS = {
    Clue.COLON: 0.6, Clue.TERM: 0.6, Clue.DASH: -0.6, Clue.BESIDE: -1.2, Clue.SERIES: 1.2, Clue.COLUMN: 1.4,
    Clue.SENTENCE: -1.4, Clue.LINKED: 0.9, Clue.DECLARED: 0.0, Clue.UNLABELLED: 1.0,
    Clue.FILTER: 0.3,
    Clue.PROPERTY_NOUN: 1.2, Clue.NO_NOUN: -1.6, Clue.STYLED_AS_LABEL: 0.4, Clue.LABEL_IS_LINK: -2.5,
    Clue.MEASURED: 1.0, Clue.LONG_VALUE: -0.6, Clue.PART_OF_BLOCK: -1.4, Clue.VALUE_IS_LINK: -0.4,
    Clue.AMONG_PROPERTIES: 2.0, Clue.AMONG_OTHER_THINGS: -1.0, Clue.ASIDE: -4.0, Clue.ABOVE_TITLE: -1.2,
    Clue.REPEATED: -0.3, Clue.NOT_SHOWN: -0.8, Clue.FAR_FROM_TITLE: -1.0,
    Clue.TITLE_OR_PRICE: 2.0, Clue.HOLDS_PAIRS: -6.0, Clue.COUNTS_THE_CARDS: -6.0,
    Clue.IN_TEMPLATE: 1.5, Clue.UNCHANGING: -2.5, Clue.ON_OTHER_SITES: 0.8,
}  # fmt: skip


@dataclass
class Statement:
    label: Label
    values: tuple[str, ...]  # several for a list, a column or a run of cards
    spans: tuple[Span, ...]  # what to mark; nothing where the value is not shown
    clues: set[Clue] = field(default_factory=set)
    group: str = ""  # equal for the rows of one list of properties
    is_list: bool = False  # the values together are one value, as tags are

    @classmethod
    def shown(cls, layout: Layout, label: Label, spans: Iterable[Span], *clues: Clue, group: str = "") -> Self:
        spans = tuple(spans)
        return cls(label, tuple(layout[span] for span in spans), spans, set(clues), group)

    @property
    def confidence(self) -> float:
        return confidence_from(self.clues)


def confidence_from(clues: Iterable[Clue]) -> float:
    return 1 / (1 + math.exp(-math.fsum(WEIGHTS[clue] for clue in clues)))
