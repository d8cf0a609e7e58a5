"""A spec tried on its class: how often each field is filled, and which pages the user should look at."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from extraction.learning.hooks import kind_of
from extraction.learning.labels import Text, label_key, label_likeness, texts_before
from extraction.learning.shapes import shape_of
from extraction.messages import GidError, Message, say
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.specs.apply import Cell, Row, apply_spec
from extraction.specs.format import Field, Spec
from extraction.values.reading import DASHES
from extraction.values.types import Kind

USUAL_SHARE = 0.6  # of the pages, for something to be the rule
FEW_ROWS = 0.3  # of the usual number
MOSTLY_DIGITS = 0.8
_SHOWN_CHARACTERS = 60


@dataclass
class PageReview:
    page: Page
    rows: list[Row]
    doubt: float = 0.0  # from 0 to 1
    reason: Message | None = None  # of the greatest doubt


@dataclass
class Review:
    coverage: dict[str, float]  # by field name: the share of the pages on which it has a value
    pages: list[PageReview]  # the most doubtful first


class _Doubt(NamedTuple):
    page: PageReview
    amount: float
    reason: Message


def review(spec: Spec, pages: Sequence[Page], most_rows: int | None = None) -> Review:
    reviews = [_applied(spec, page, most_rows) for page in pages]
    doubts = [*_about_rows(reviews), *(doubt for field in spec.fields for doubt in _about_field(field, reviews))]
    for it, amount, reason in sorted(doubts, key=lambda doubt: -doubt.amount):
        it.doubt += (1 - it.doubt) * amount
        it.reason = it.reason or reason
    coverage = {
        field.name: sum(bool(_filled(it, field)) for it in reviews) / max(len(reviews), 1) for field in spec.fields
    }
    return Review(coverage, sorted(reviews, key=lambda it: -it.doubt))


def _applied(spec: Spec, page: Page, most_rows: int | None) -> PageReview:
    try:
        return PageReview(page, apply_spec(spec, page, most_rows))
    except GidError as error:
        return PageReview(page, [], 1.0, error.message)


def _filled(it: PageReview, field: Field) -> list[Cell]:
    return [row[field.name] for row in it.rows if row[field.name].texts]


def _about_rows(reviews: list[PageReview]) -> Iterator[_Doubt]:
    usual = median(len(it.rows) for it in reviews) if reviews else 0
    for it in reviews:
        if not it.rows:
            yield _Doubt(it, 0.95, say("Nothing was found on this page."))
        elif len(it.rows) < FEW_ROWS * usual:
            yield _Doubt(it, 0.3, say("This page has far fewer rows than the others."))


def _about_field(field: Field, reviews: list[PageReview]) -> Iterator[_Doubt]:
    filled = [(it, cells) for it in reviews if (cells := _filled(it, field))]
    for it in reviews:
        if filled and it.rows and not _filled(it, field):
            # The more pages have a value, the less likely it is to be optional.
            amount = 0.2 + 0.5 * len(filled) / len(reviews)
            yield _Doubt(it, amount, say("“%(field)s” was not found on this page.", field=field.name))
    for it, cells in filled:
        if unread := next((cell for cell in cells if cell.reason and cell.texts[0] not in DASHES), None):
            value = unread.texts[0][:_SHOWN_CHARACTERS]
            yield _Doubt(it, 0.75, say("“%(field)s” cannot be read from “%(value)s”.", field=field.name, value=value))
    firsts = [(it, cells[0]) for it, cells in filled]
    for it in _odd([(it, "" if field.in_row else _label_of(it.page, cell)) for it, cell in firsts]):
        yield _Doubt(it, 0.8, say("“%(field)s” stands beside another label on this page.", field=field.name))
    for it in _odd([(it, _manner(field, cell)) for it, cell in firsts]):
        yield _Doubt(it, 0.5, say("“%(field)s” does not look as it does on other pages.", field=field.name))
    for it in _odd([(it, kind_of(cell.elements[0])) for it, cell in firsts]):
        yield _Doubt(it, 0.25, say("“%(field)s” comes from another kind of element on this page.", field=field.name))


def _manner(field: Field, cell: Cell) -> str:
    """Only of a text: a typed value has shown that it is of the right sort by being read."""
    if field.type.kind not in (Kind.TEXT, Kind.LIST):
        return ""
    return "digits" if shape_of(cell.texts[0]).digits > MOSTLY_DIGITS else "words"


def _odd(traits: Sequence[tuple[PageReview, object]]) -> list[PageReview]:
    """The pages that break a rule which most pages keep. An empty trait makes no rule."""
    for usual, count in Counter(trait for _, trait in traits).most_common(1):
        if usual and count >= USUAL_SHARE * len(traits):
            return [it for it, trait in traits if trait != usual]
    return []


def _label_of(page: Page, cell: Cell) -> str:
    element = cell.elements[0]
    # A value that is a part of its element has its label inside it, where the path has already checked it.
    label = next(texts_before(Text(element), page.root), None) if visible_text(element) == cell.texts[0] else None
    return label_key(label.raw) if label and label_likeness(label) >= 0.5 else ""
