"""XPath steps that hold for a whole set of elements."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from extraction.learning.hooks import Hook, lasting_start, tag_test
from extraction.pages.tree import Element

T = TypeVar("T")

_STATE = re.compile(
    r"(?:^|[-_])(?:odd|even|first|last|active|selected|current|hover|clearfix|alt|loaded|lazy\w*)$|^ng-"
)
_ROLE_ATTRIBUTE = re.compile(r"itemprop|itemtype|data-[a-z-]*(?:test|qa|auto|marker|role|component|widget|id)[a-z-]*")
_STRUCK_STYLE = "style line-through"  # no class has a space in it
_ROLE = re.compile(r"(?!true$|false$)[A-Za-z][A-Za-z_/:. -]{2,60}")


def is_stable(name: str) -> bool:
    return lasting_start(name) == name


def has_class(name: str) -> str:
    """A name that ends in a dash or an underscore is the start of a class whose end is generated."""
    return Hook("class", name, "part" if name.endswith(("-", "_")) else "word", ()).test


def classes_of(element: Element) -> tuple[str, ...]:
    """Without those that tell a state or a position, or that change with each build of the site."""
    written = element.get("class")
    return _lasting_classes(written) if written else ()


def names_of(element: Element) -> tuple[str, ...]:
    """What tells an element's role: microdata and test attributes as `@name=value`, then its classes."""
    roles = [
        f"@{name}={value}"
        for name, value in element.items()
        if _ROLE_ATTRIBUTE.fullmatch(name) and _ROLE.fullmatch(value)
    ]
    struck = (_STRUCK_STYLE,) if "line-through" in element.get("style", "") else ()
    return (*roles, *classes_of(element), *struck)


def has_name(name: str) -> str:
    if name == _STRUCK_STYLE:
        return "contains(@style,'line-through')"
    attribute, is_role, value = name.partition("=")
    if is_role and _ROLE_ATTRIBUTE.fullmatch(attribute[1:]):
        return Hook(attribute[1:], value, "whole", ()).test
    return has_class(name)


def common_names(elements: Iterable[Element]) -> list[str]:
    lists = list(dict.fromkeys(map(names_of, elements)))
    return [name for name in lists[0] if all(name in others for others in lists)]


def step_to(elements: Sequence[Element]) -> str:
    """The tag of like elements, with the most telling name that they all have."""
    names = common_names(elements)
    return tag_test(elements[0]) + (f"[{has_name(most_telling(names))}]" if names else "")


def most_telling(names: Sequence[str]) -> str:
    """Grid and spacing classes such as `col-md-4` or `px-2` say nothing of what an element is."""
    return min(names, key=lambda name: (bool(re.search(r"\d|--|[-_]$|:(?!/)", name)), len(name) < 4))


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items, evenly from the first to the last."""
    if len(items) <= count:
        return list(items)
    return [items[number * (len(items) - 1) // (count - 1)] for number in range(count)]


@lru_cache(maxsize=20_000)
def _lasting_classes(written: str) -> tuple[str, ...]:
    names = dict.fromkeys(map(lasting_start, written.split()))
    return tuple(name for name in names if name and name.isprintable() and not _STATE.search(name))
