"""The columns of an imported file, matched to the project's parameters, and their cells as values of those."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from django.conf import settings
from django.utils import translation

from extraction.exports import Column
from extraction.exports.dbf.names import field_names
from extraction.exports.table import as_text, distinct
from extraction.language.folding import folded
from extraction.values.reading import read_value
from extraction.values.types import NUMERIC_KINDS, Kind, Reading, Value, ValueType
from extraction.values.units import known_unit
from webapp.facts.selection import source_columns
from webapp.parameters.editing import accept_named
from webapp.parameters.models import MAX_NAME, Parameter
from webapp.projects.models import Project


class Matching(NamedTuple):
    """By the columns' places in the file."""

    parameters: dict[int, Parameter]
    origin: list[int | None]  # of the page's title, its address and the time, if the file is one of Gid's exports
    added: list[str]  # the names of the parameters that had to be made


def names_text(project: Project) -> Callable[[str], bool]:
    """Whether a column so named goes into a text parameter, which must get «800 г» as it is written."""
    texts = project.parameters.filter(kind__in=[Kind.TEXT, Kind.LIST])
    names = {folded(name) for it in texts for name in (it.name, *it.variants)}
    names -= {folded(name) for name in project.parameters.exclude(pk__in=texts).values_list("name", flat=True)}
    return lambda name: folded(name.strip()) in names


def match_columns(project: Project, columns: Sequence[Column]) -> Matching:
    """A column that no parameter is called like becomes a new one, so nothing is lost."""
    names = distinct(column.name.strip()[: MAX_NAME - 6] or "?" for column in columns)
    free = {place: folded(name) for place, name in enumerate(names)}
    known = list(project.parameters.order_by("-accepted", "position", "id"))
    matched: dict[int, Parameter] = {}

    def take(spellings: Sequence[str]) -> int | None:
        place = next((place for place, name in free.items() if name in map(folded, spellings)), None)
        if place is not None:
            del free[place]
        return place

    short_names = field_names(it.name for it in known)
    for spellings in (
        [[it.name] for it in known],
        [[short, *it.variants] for it, short in zip(known, short_names, strict=True)],
    ):
        for parameter, own in zip(known, spellings, strict=True):
            if parameter not in matched.values() and (place := take(own)) is not None:
                matched[place] = accept_named(project, parameter.name)
    origin = [take(spellings) for spellings in _origin_spellings()]
    for place in free:
        kind, unit = columns[place].type.kind, columns[place].type.unit
        matched[place] = accept_named(project, names[place], kind=kind.value, unit=unit, type_is_settled=True)
    return Matching(matched, origin, [names[place] for place in free])


def _origin_spellings() -> list[tuple[str, ...]]:
    spellings = []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            names = [column.name for column in source_columns()]
        spellings += [names, field_names(names)]
    return list(zip(*spellings, strict=True))


def fitted(value: Value, own: ValueType, wanted: ValueType, now: datetime) -> tuple[list[str], Reading]:
    """The cell's raw text, and its value in the parameter's type and unit."""
    if value is None or value == "":
        return [], Reading(None)
    texts = value if isinstance(value, list) else [as_text(value)]
    if isinstance(value, int | Decimal) and not isinstance(value, bool) and wanted.kind in NUMERIC_KINDS:
        if own.unit not in ("", wanted.unit) or known_unit(own.unit):  # a later unit is applied to this text
            texts = [_with_unit(texts[0], own.unit)]
        if own.unit in ("", wanted.unit) and (wanted.kind is not Kind.INTEGER or isinstance(value, int)):
            return texts, Reading(value)
        return texts, read_value(texts, ValueType(wanted.kind, wanted.unit, "."), now)
    if isinstance(value, datetime) and wanted.kind is Kind.DATETIME:
        return texts, Reading(value.replace(tzinfo=value.tzinfo or now.tzinfo))
    if isinstance(value, date) and wanted.kind is Kind.DATE:
        return texts, Reading(date(value.year, value.month, value.day))
    if isinstance(value, str) and wanted.kind is Kind.LIST:
        texts = value.split("; ")
    return texts, read_value(texts, wanted, now)


def _with_unit(number: str, unit: str) -> str:
    """`1.234 ₽` would be read again as over a thousand, so it gets a fourth decimal."""
    return f"{number}{'0' * (len(number.partition('.')[2]) == 3)} {unit}"
