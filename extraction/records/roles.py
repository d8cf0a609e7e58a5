"""What a column is, by its values and the names around it: a price, an old price, an author, a date."""

import re
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean

from extraction.pages.tree import Element
from extraction.records import naming
from extraction.records.columns import Column
from extraction.records.naming import Role
from extraction.records.steps import names_of
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType

_PER_MONTH = re.compile(r"(?:/ ?|в |per |a )(?:мес|mo)", re.IGNORECASE)


@dataclass
class Filled:
    column: Column
    values: dict[int, list[str]]  # by record, for a sample of the records that have any
    type: ValueType = field(default_factory=ValueType)
    role: Role | None = None

    @property
    def texts(self) -> list[str]:
        return [text for texts in self.values.values() for text in texts]

    @property
    def variety(self) -> float:
        return len({texts[0] for texts in self.values.values()}) / len(self.values)


def role_of(found: Filled) -> Role | None:
    slot, kind = found.column.slot, found.type.kind
    own = names_of(slot.parts[0].element) if slot.tag != "img" else slot.names
    role = naming.role_by_names(slot.names[: len(own) + 2])
    if kind in (Kind.DATE, Kind.DATETIME) or slot.tag == "time":
        return naming.DATE
    if told := _role_by_values(found):
        return told
    if (kind is Kind.MONEY and role in (None, naming.TITLE, naming.DESCRIPTION)) or role is naming.PRICE:
        if kind is Kind.PERCENT or not any(map(str.isdigit, "".join(found.texts))):
            return None
        return naming.OLD_PRICE if slot.struck else naming.PRICE
    if role in (None, naming.TITLE) and slot.tag != "a" and fmean(map(len, found.texts)) > 120:
        return naming.DESCRIPTION
    is_misnamed = role in (naming.DESCRIPTION, naming.DATE) and kind in NUMERIC_KINDS
    is_misnamed |= role is naming.DATE and not any(map(str.isdigit, "".join(found.texts)))
    # The block of a card's description also holds its short facts.
    is_misnamed |= role is naming.DESCRIPTION and naming.role_by_names(own) is None and max(map(len, found.texts)) < 30
    return None if role is naming.TITLE or is_misnamed else role


def _role_by_values(found: Filled) -> Role | None:
    """What the values themselves say outweighs the classes around them."""
    if is_author(found.column.slot.parts[0].element) and found.column.slot.tag != "img":
        return naming.AUTHOR
    if found.type.kind in (Kind.MONEY, Kind.PERCENT) and all(text[0] in "-−–" for text in found.texts):
        return naming.DISCOUNT if len(found.texts) > 2 else None
    return naming.role_by_count(found.texts)


def is_author(element: Element) -> bool:
    return any("author" in it.get("rel", "").split() for it in (element, *islice(element.iterancestors(), 1)))


def is_same_price(it: Filled, other: Filled) -> bool:
    """Spelled out again for screen readers: `Price $ 1699.00` after `$1,699.00`."""
    slots, both = (it.column.slot, other.column.slot), it.values.keys() & other.values.keys()
    if not both or any(naming.role_by_names(slot.names[:4]) is not naming.PRICE for slot in slots):
        return False
    ours, theirs = ([re.sub(r"\D", "", column.values[at][0]) for at in both] for column in (it, other))
    return all(ours) and ours == theirs and slots[0].records.keys() <= slots[1].records.keys()


def sort_out_prices(columns: list[Filled]) -> None:
    """Where a card has several prices, the lesser ones are named by what they are."""
    prices = [it for it in columns if it.role is naming.PRICE and not it.column.label]
    monthly = [it for it in prices if all(map(_PER_MONTH.search, it.texts))]
    for it in monthly:
        if any(other not in monthly and not other.values.keys().isdisjoint(it.values) for other in prices):
            it.role = naming.MONTHLY
    _unlabel_sale(columns)


def _unlabel_sale(columns: list[Filled]) -> None:
    """Only a card on sale labels its two prices, and the new one belongs with the other cards' plain price."""
    prices = [it.column for it in columns if it.role is naming.PRICE]
    for old in (it.column for it in columns if it.role is naming.OLD_PRICE and it.column.label):
        on_sale = old.slot.records.keys()
        new = next((it for it in prices if it.slot.records.keys() == on_sale), None)
        if new and any(not it.label and on_sale.isdisjoint(it.slot.records) for it in prices):
            old.label = new.label = ""
