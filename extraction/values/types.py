"""The types that a parameter can have."""

from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct

from extraction.messages import Message

Value = str | int | Decimal | bool | date | datetime | list[str] | None


class Kind(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    DECIMAL = "decimal"
    MONEY = "money"
    QUANTITY = "quantity"
    PERCENT = "percent"
    DATE = "date"
    DATETIME = "datetime"
    BOOLEAN = "boolean"
    URL = "url"
    IMAGE = "image"
    LIST = "list"


NUMERIC_KINDS = frozenset({Kind.INTEGER, Kind.DECIMAL, Kind.MONEY, Kind.QUANTITY, Kind.PERCENT})


class ValueType(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How to read a field. Its format is settled once, from all its samples, so `3.350` always means one thing."""

    kind: Kind = Kind.TEXT
    unit: str = ""  # values are converted to it
    decimal_mark: Literal["", ".", ","] = ""
    date_order: Literal["", "dmy", "mdy"] = ""  # of `01/02/2024`
    bare_unit: str = ""  # of a number that states none, where the page's label gives it


class Reading(NamedTuple):
    value: Value
    reason: Message | None = None  # why a text gave no value
