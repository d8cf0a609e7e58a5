"""Whether a spec still works. Cheap signs raise a doubt, and only then is a page searched to settle it."""

from collections.abc import Sequence
from math import comb

from extraction.classes.signature import same_class, signature
from extraction.pages.page import Page
from extraction.repair.evidence import likeness, readable_share
from extraction.repair.finding import SURE, chance_of, texts_of
from extraction.repair.inquiry import Inquiry
from extraction.repair.looks import look_of
from extraction.repair.survey import Group
from extraction.specs.format import Field, Look, Memory, Spec
from extraction.values.types import Kind

_NEVER_SO_EMPTY = 0.01  # how likely so few values are by chance
_SELDOM_SO_EMPTY = 0.05
_HOPELESS = 0.03  # the chance that what the old paths find is still the field
_SURE_ALONE = 0.85  # while the other fields work, it takes more to say that one has moved
_SEARCHED_PAGES = 2
_ENOUGH_VALUES = 3  # fewer odd values than this are «штиль» or «по запросу»
_DOUBTFUL_SHARE = 0.3


def drifted_fields(spec: Spec, pages: Sequence[Page]) -> list[str]:
    """The fields that have stopped matching or match something else. Give pages that loaded well."""
    return [field.name for field in drifted(Inquiry(spec, pages))]


def drifted(inquiry: Inquiry) -> list[Field]:
    if not inquiry.surveys:
        return []
    fields = [(field, field.memory) for field in inquiry.spec.fields if field.memory]
    gone = [field for field, memory in fields if _is_gone(field, memory, inquiry)]
    return [field for field, memory in fields if field in gone or _has_strayed(field, memory, inquiry, gone)]


def doubtful_pages(field: Field, memory: Memory, inquiry: Inquiry) -> tuple[list[int], list[int]]:
    """Those where the field finds something unlike what it remembers, and those where it finds nothing."""
    groups = inquiry.current[field.name]
    looks = {page: look_of(group, inquiry.surveys[page]) for page, group in enumerate(groups) if group}
    odd = [page for page, look in looks.items() if _values_differ(field, memory.look, look, groups[page])]
    is_anchored = memory.look.labelled or memory.look.names
    if is_anchored and sum(len(groups[page]) for page in odd) < _ENOUGH_VALUES:
        odd = []
    changed = [page for page, look in looks.items() if page in odd or _setting_differs(memory.look, look)]
    return changed, [page for page, group in enumerate(groups) if not group]


def _is_gone(field: Field, memory: Memory, inquiry: Inquiry) -> bool:
    """Empty on every page, which chance does not explain."""
    if not field.paths or any(inquiry.current[field.name]):
        return False
    if _chance_of_so_few(memory, 0, len(inquiry.surveys)) < _NEVER_SO_EMPTY:
        return True
    is_column = any(path.column for path in field.paths) and memory.filled == memory.pages
    has_lost_header = is_column and not any(memory.look.label in survey.labels for survey in inquiry.surveys)
    return has_lost_header or _is_redesigned(inquiry)


def _is_redesigned(inquiry: Inquiry) -> bool:
    spec = inquiry.spec
    usual = [it.name for it in spec.fields if it.paths and it.memory and it.memory.filled == it.memory.pages]
    if sum(not any(inquiry.current[name]) for name in usual) > len(usual) / 2:
        return True
    pages = [survey.page for survey in inquiry.surveys[:_ENOUGH_VALUES]]
    return bool(spec.signature) and not any(same_class(spec.signature, signature(page)) for page in pages)


def _has_strayed(field: Field, memory: Memory, inquiry: Inquiry, gone: list[Field]) -> bool:
    changed, empty = doubtful_pages(field, memory, inquiry)
    total = len(inquiry.surveys)
    if len(changed) < _DOUBTFUL_SHARE * (total - len(empty)):
        changed = []
    if len(empty) < total and _chance_of_so_few(memory, total - len(empty), total) > _SELDOM_SO_EMPTY:
        empty = []
    needed = SURE if gone or not field.paths else _SURE_ALONE

    def is_elsewhere(page: int) -> bool:
        guess = inquiry.guesses([field], page).get(field.name)
        current = inquiry.current[field.name][page]
        return guess is not None and guess.chance >= needed and texts_of(guess.group) != texts_of(current)

    def is_wrong(page: int) -> bool:
        current = texts_of(inquiry.current[field.name][page])
        return is_elsewhere(page) or chance_of(current, inquiry.options(field, page)) < _HOPELESS

    if changed and all(map(is_wrong, changed[:_SEARCHED_PAGES])):
        return True
    return bool(empty) and all(map(is_elsewhere, empty[:_SEARCHED_PAGES]))


def _values_differ(field: Field, old: Look, new: Look, group: Group) -> bool:
    is_typed = field.type.kind not in (Kind.TEXT, Kind.LIST)
    return (
        (is_typed and readable_share(texts_of(group[:10]), field.type) < 0.5)
        or abs(old.digits - new.digits) > 0.5
        or not old.length / 4 <= new.length <= old.length * 4
    )


def _setting_differs(old: Look, new: Look) -> bool:
    names, old_names = {*new.names, *new.around}, {*old.names, *old.around}
    return (
        (old.labelled and likeness(old.label, new.label) < 0.5)
        or old.tags[:1] != new.tags[:1]
        or len(names & old_names) < 0.7 * len(old_names)
        or not set(old.names) <= names
        or new.count * 4 < old.count
    )


def _chance_of_so_few(memory: Memory, filled: int, pages: int) -> float:
    """That at most `filled` of `pages` have a value, given only the rate seen at learning: a beta-binomial tail."""
    hits, misses = memory.filled, max(memory.pages - memory.filled, 0)
    ways = sum(comb(hits + n, n) * comb(misses + pages - n, pages - n) for n in range(filled + 1))
    return ways / comb(hits + misses + pages + 1, pages)
