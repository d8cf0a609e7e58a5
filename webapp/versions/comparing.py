"""Two versions side by side: their fields, and what they read on the stored pages."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from extraction.pages.page import Page
from extraction.specs.apply import apply_spec
from extraction.specs.format import FORMAT, Field, Spec
from extraction.values.types import Value
from webapp.marking.models import SpecVersion
from webapp.pages.classing import parsed_pages
from webapp.parameters.models import Parameter
from webapp.versions.levels import levels

PAGES_COMPARED = 12
ROWS_SHOWN_A_PAGE = 5
NO_SPEC = Spec(FORMAT, ())


class ValuePair(NamedTuple):
    old: Value
    new: Value

    @property
    def differs(self) -> bool:
        return self.old != self.new


@dataclass
class FieldPair:
    parameter: Parameter
    old: Field | None
    new: Field | None
    differing: int = 0  # values, on the compared pages

    @property
    def differs(self) -> bool:
        """What a field remembers for repair is renewed on each save, and is no change."""
        old, new = ((it.paths, it.type, it.many, it.in_row) if it else None for it in (self.old, self.new))
        return old != new


class PageRows(NamedTuple):
    page: Page
    rows: list[list[ValuePair]]  # those that differ first


@dataclass
class Comparison:
    """Of one level."""

    old: Spec
    new: Spec
    fields: list[FieldPair]
    pages: list[PageRows]

    @property
    def link_differs(self) -> bool:
        return (self.old.item and self.old.item.link) != (self.new.item and self.new.item.link)


def compare(old: SpecVersion, new: SpecVersion) -> list[Comparison]:
    """On the pages of the new one's class. Fields are paired by parameter, so a rename is no change."""
    parameters = list(new.project.parameters.all())
    comparisons = []
    for depth, (old_level, new_level) in enumerate(zip_longest(levels(old.spec), levels(new.spec), fillvalue=NO_SPEC)):
        olds = {old.binding[it.name]: it for it in old_level.fields}
        news = {new.binding[it.name]: it for it in new_level.fields}
        fields = [FieldPair(it, olds.get(it.pk), news.get(it.pk)) for it in parameters if it.pk in olds | news]
        pages = parsed_pages(new.page_class, PAGES_COMPARED, items=depth > 0) if new.page_class else []
        read = [_read(page, old_level, new_level, fields) for page in pages]
        read.sort(key=lambda it: not (it.rows and _differs(it.rows[0])))
        comparisons.append(Comparison(old_level, new_level, fields, read))
    return comparisons


def _read(page: Page, old: Spec, new: Spec, fields: list[FieldPair]) -> PageRows:
    olds, news = _values(old, [it.old for it in fields], page), _values(new, [it.new for it in fields], page)
    rows = [list(map(ValuePair, *pair)) for pair in zip_longest(olds, news, fillvalue=[None] * len(fields))]
    for column, field in enumerate(fields):
        field.differing += sum(row[column].differs for row in rows)
    return PageRows(page, sorted(rows, key=lambda row: not _differs(row))[:ROWS_SHOWN_A_PAGE])


def _values(spec: Spec, fields: list[Field | None], page: Page) -> list[list[Value]]:
    return [[row[it.name].value if it else None for it in fields] for row in apply_spec(spec, page)]


def _differs(row: list[ValuePair]) -> bool:
    return any(pair.differs for pair in row)
