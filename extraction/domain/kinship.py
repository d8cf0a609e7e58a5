"""When two different names are one parameter, and when two values are of one sort."""

from collections.abc import Iterable
from decimal import Decimal

from extraction.domain.labels import Label
from extraction.domain.statements import Statement
from extraction.domain.vocabulary import CONTRASTS, MEASURE_NOUNS
from extraction.values.proposing import propose_type
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType
from extraction.values.units import convert, is_currency


def are_kindred(labels: Iterable[Label], other: Label) -> bool:
    """Kin to every one of them: «температура» can stand for that of the air or that of the water, not for both."""
    return all(it.key == other.key or _is_fuller(it, other) or _is_fuller(other, it) for it in labels)


def _is_fuller(full: Label, short: Label) -> bool:
    """«Относительная влажность» for «влажность», and «скорость ветра» for «ветер»."""
    added = full.key - short.key
    if not short.key < full.key or not short.head or not CONTRASTS.isdisjoint(added):
        return False
    return (full.head == short.head and len(added) <= 2) or added <= MEASURE_NOUNS


def type_of(statements: list[Statement]) -> ValueType:
    samples = [texts for it in statements for texts in ([it.values] if it.is_list else [[text] for text in it.values])]
    found = propose_type(samples)
    unit = next((it.label.unit for it in statements if it.label.unit), "")
    if not unit or found.kind not in (Kind.INTEGER, Kind.DECIMAL):
        return found
    kind = Kind.MONEY if is_currency(unit) else Kind.PERCENT if unit == "%" else Kind.QUANTITY
    return ValueType(kind, unit, found.decimal_mark)


def can_be_same(one: ValueType, other: ValueType) -> bool:
    if one.unit and other.unit:
        return one.kind is other.kind is Kind.MONEY or convert(Decimal(1), one.unit, other.unit) is not None
    return _family(one) == _family(other)


def _family(type: ValueType) -> Kind:
    if type.kind in NUMERIC_KINDS:
        return Kind.DECIMAL
    return Kind.DATE if type.kind in (Kind.DATE, Kind.DATETIME) else Kind.TEXT
