"""A spec found again on changed pages. A wrong value is worse than none, so an unsure field is left empty."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from extraction.classes.signature import signature
from extraction.messages import GidError, Message, say
from extraction.pages.page import Page
from extraction.repair.drift import doubtful_pages, drifted
from extraction.repair.finding import SURE, Guess, texts_of
from extraction.repair.inquiry import Inquiry
from extraction.repair.looks import abridged
from extraction.repair.memory import matches, memory_of
from extraction.repair.relearning import relearned_field, relearned_rows
from extraction.repair.survey import Group
from extraction.specs.files import MAX_PATHS
from extraction.specs.format import Field, Spec
from extraction.values.proposing import fit_type

_SEARCHED_PAGES = 4
_SHOWN_VALUES = 5


@dataclass(frozen=True)
class Verdict:
    state: Literal["kept", "moved", "unsure"]
    note: Message
    before: list[str]  # values that the field remembered
    after: list[str]  # values that it finds now


@dataclass(frozen=True)
class Repair:
    spec: Spec
    verdicts: dict[str, Verdict]


def repair(spec: Spec, pages: Sequence[Page]) -> Repair:
    """The pages are of the spec's own class. The spec of its item pages is repaired by another call."""
    if not pages:
        raise GidError(say("There is no page to repair the spec on."))
    inquiry = Inquiry(spec, pages)
    broken = drifted(inquiry)
    new = _with_fields(spec, _repaired_fields([it for it in broken if not it.in_row], inquiry))
    if any(field.in_row for field in broken):
        new = _with_repaired_rows(new, broken, inquiry)
    found = matches(new, inquiry.surveys)
    verdicts = {
        field.name: _verdict(old, field, found[field.name], was_broken=old in broken)
        for old, field in zip(spec.fields, new.fields, strict=True)
    }
    moved = [field for field in new.fields if verdicts[field.name].state == "moved"]
    new = _with_fields(new, [_settled(field, found[field.name], inquiry) for field in moved])
    return Repair(replace(new, signature=signature(pages[0])) if moved and spec.signature else new, verdicts)


def _repaired_fields(fields: list[Field], inquiry: Inquiry) -> list[Field]:
    doubts = {field.name: doubtful_pages(field, field.memory, inquiry) for field in fields if field.memory}
    votes = Counter(page for changed, empty in doubts.values() for page in (*changed, *empty))
    guesses = {page: inquiry.guesses(fields, page) for page, _ in votes.most_common(_SEARCHED_PAGES)}
    repaired = []
    for field in fields:
        changed, empty = doubts[field.name]
        own = {page: it[field.name] for page, it in guesses.items() if field.name in it and page in changed + empty}
        new = relearned_field(field, own, inquiry)
        # Where the site shows both designs, the old paths go on serving the old one.
        still_right = field.paths if not changed and len(empty) < len(inquiry.surveys) else ()
        paths = tuple(dict.fromkeys((*still_right, *(new.paths if new else ()))))
        repaired.append(replace(new or field, paths=paths[:MAX_PATHS] if new else ()))
    return repaired


def _with_repaired_rows(spec: Spec, broken: list[Field], inquiry: Inquiry) -> Spec:
    """The rows and all their fields are learned together, from the page where most of them are sure."""
    fields = [field for field in spec.fields if field.in_row]
    lost = [field for field in fields if field in broken or not any(inquiry.current[field.name])]

    def columns_on(page: int) -> dict[str, Guess]:
        sound = {it.name: Guess(inquiry.current[it.name][page], 1) for it in fields if it not in lost}
        guesses = sound | inquiry.guesses(lost, page)
        return {name: guess for name, guess in guesses.items() if guess.group and guess.chance >= SURE}

    columns = {page: columns_on(page) for page in range(min(len(inquiry.surveys), _SEARCHED_PAGES))}
    page = max(columns, key=lambda it: sum(guess.chance for guess in columns[it].values()))
    groups = {name: guess.group for name, guess in columns[page].items()}
    has_news = any(field.name in groups for field in lost)
    learned = relearned_rows(fields, groups, page, inquiry) if has_news else None
    names = {field.name for field in learned.fields} if learned else set()
    if learned is None or any(field.name not in names for field in fields if field not in lost):
        return _with_fields(spec, [replace(field, paths=()) for field in fields if field in broken])
    if learned.rows == spec.rows:
        relearned = [field for field in learned.fields if field.name in {it.name for it in lost}]
        return _with_fields(spec, [*(replace(it, paths=()) for it in fields if it in broken), *relearned])
    new = _with_fields(replace(spec, rows=learned.rows), [*(replace(it, paths=()) for it in fields), *learned.fields])
    return _with_item_link(new, spec)


def _with_item_link(new: Spec, old: Spec) -> Spec:
    """The link to an item page starts at the row too, so it follows the field that had the same path."""
    for before, after in zip(old.fields, new.fields, strict=True):
        if new.item and new.item.link in before.paths and after.paths:
            return replace(new, item=replace(new.item, link=after.paths[0]))
    return new


def _with_fields(spec: Spec, fields: Sequence[Field]) -> Spec:
    by_name = {field.name: field for field in fields}
    return replace(spec, fields=tuple(by_name.get(field.name, field) for field in spec.fields))


def _settled(field: Field, groups: list[Group], inquiry: Inquiry) -> Field:
    """The new design is what to remember, and it may write its numbers another way. The kind and unit stay."""
    fitted = fit_type(field.type.kind, field.type.unit, [texts_of(group) for group in groups])
    type = replace(
        field.type,
        decimal_mark=fitted.decimal_mark or field.type.decimal_mark,
        date_order=fitted.date_order or field.type.date_order,
    )
    return replace(field, type=type, memory=memory_of(groups, inquiry.surveys) or field.memory)


def _verdict(old: Field, new: Field, found: list[Group], *, was_broken: bool) -> Verdict:
    before = list(old.memory.look.values[:_SHOWN_VALUES]) if old.memory else []
    after = list(dict.fromkeys(abridged(spot.text) for group in found for spot in group))[:_SHOWN_VALUES]
    if not new.paths:
        note = say("It was not found for sure, so it stays empty. Mark it on a changed page.")
        return Verdict("unsure", note, before, after)
    if was_broken or new.paths != old.paths:
        return Verdict("moved", say("It was found in a new place. Check its values."), before, after)
    if after:
        return Verdict("kept", say("It still works."), before, after)
    if old.memory is None:
        return Verdict("kept", say("It finds nothing, and has no memory to search by. Mark it again."), before, after)
    return Verdict("kept", say("These pages seem to have no such value."), before, after)
