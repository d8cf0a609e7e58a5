"""The one description of a value, whether it is being remembered or weighed as a candidate."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from statistics import fmean, median_low
from typing import Literal, TypeVar

from extraction.repair.metadata import word_set
from extraction.repair.survey import MAX_LABEL, Group, Spot, Survey
from extraction.specs.format import Look
from extraction.values.numbers import to_decimal
from extraction.values.units import find_numbers

T = TypeVar("T")

MAX_VALUES = 24
SURE_ROLE = 0.7
_HEAD, _TAIL = 50, 20
_ANCESTORS = 4
_MAX_NAMES = 16
_SHAPES = (
    (re.compile(r"[-+−]?\d+(?: \d{3}\b)*"), "9"),
    (re.compile(r"9(?:[.,]9)+"), "9.9"),
    (re.compile(r"[^\W\d]+(?:[ ,.'’-]+[^\W\d]+)*\.?"), "a"),
)


def look_of(group: Group, survey: Survey) -> Look:
    texts = [spot.text for spot in group[:: len(group) // (2 * MAX_VALUES) + 1]]
    sample = " ".join(text[:200] for text in texts)
    words = sample.split() or [""]
    chains = [survey.wrappers(spot) for spot in (group if len(group) < 4 else group[:: len(group) // 3])]
    middle = chains[len(chains) // 2]
    outer = list(islice(middle[-1].iterancestors(), _ANCESTORS))
    inner = middle[0][:4] if len(middle[0]) < 5 and len(group) > 1 else []
    roles = survey.metadata.roles_of([spot.text for spot in group[:100]])
    column = survey.column(group[0]) if len(group) > 1 else ""
    label, labelled = (column, True) if column and column == survey.column(group[-1]) else survey.label(group[0])
    title = survey.metadata.title_words
    return Look(
        values=tuple(abridged(spot.text) for spot in group[:MAX_VALUES]),
        count=len(group),
        length=round(fmean(map(len, texts))),
        shape=_commonest(map(shape_of, texts)),
        digits=round(sum(map(str.isdigit, sample)) / (len(sample) or 1), 2),
        capitals=round(fmean(word[:1].isupper() for word in words), 2),
        links=round(fmean(any(element.tag == "a" for element in chain) for chain in chains), 2),
        sentences=round(fmean(map(_is_sentence, texts)), 2),
        bulk=round(min(survey.prose_share(group), 1), 2),
        topical=round(len(title & word_set(sample)) / (len(title) or 1), 2),
        standing=_standing(group[len(group) // 2], survey),
        attribute=group[0].attribute,
        label=label,
        labelled=labelled,
        heading=survey.heading(group[0]),
        follower=survey.follower(group[-1]),
        tags=tuple(str(element.tag) for element in middle[:6]),
        classes=next(filter(None, (" ".join(it.get("class", "").split()) for it in middle)), "")[:100],
        names=_few(name for element in (*middle, *inner) for name in sorted(survey.names(element))),
        around=_few(name for element in outer if element.tag != "body" for name in sorted(survey.names(element))),
        roles=tuple(sorted(role for role, overlap in roles.items() if overlap >= SURE_ROLE)),
        offset=group[0].start - survey.origin,
        aside=survey.is_aside(group[0].element),
    )


def typical(looks: Sequence[Look]) -> Look:
    """What most pages agree on. A "label" that differs from page to page was only a neighbour's value."""
    values = dict.fromkeys(value for look in looks for value in look.values)
    label = "".join(_agreed([[look.label] for look in looks]))
    is_unanimous = len(looks) > 2 and all(look.label == label for look in looks)
    return Look(
        values=tuple(values)[: MAX_VALUES if looks[0].count > 1 else MAX_VALUES // 3],
        count=median_low(look.count for look in looks),
        length=median_low(look.length for look in looks),
        shape=_commonest(look.shape for look in looks),
        digits=median_low(look.digits for look in looks),
        capitals=median_low(look.capitals for look in looks),
        links=median_low(look.links for look in looks),
        sentences=median_low(look.sentences for look in looks),
        bulk=median_low(look.bulk for look in looks),
        topical=median_low(look.topical for look in looks),
        standing=_commonest([look.standing for look in looks if look.standing] or [0]),
        attribute=_commonest(look.attribute for look in looks),
        label=label,
        labelled=bool(label) and (is_unanimous or any(look.labelled for look in looks)),
        heading="".join(_agreed([[look.heading] for look in looks])),
        follower="".join(_agreed([[look.follower] for look in looks])),
        tags=_commonest(look.tags for look in looks),
        classes=_commonest(look.classes for look in looks),
        names=_agreed([look.names for look in looks]),
        around=_agreed([look.around for look in looks]),
        roles=_agreed([look.roles for look in looks]),
        offset=median_low(look.offset for look in looks),
        aside=_commonest(look.aside for look in looks),
    )


def abridged(text: str) -> str:
    return text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]}…{text[-_TAIL:]}"


def shape_of(text: str) -> str:
    text = text[:_HEAD]
    for pattern, sign in _SHAPES:
        text = pattern.sub(sign, text)
    return text.replace(" ", "")[:8]


def _is_sentence(text: str) -> bool:
    return text.count(" ") > 3 and text.rstrip("\"'»”“)").endswith((".", "!", "?", "…", "。"))


def _standing(spot: Spot, survey: Survey) -> Literal[-1, 0, 1]:
    own = amount_in(spot.text) if len(spot.text) < MAX_LABEL else None
    if own is None or not own[0]:
        return 0
    others = (other for it in survey.beside_numbers(spot) if (other := amount_in(it.text)))
    other = next((other for other in others if other[0] == own[0] and other != own), None)
    return 0 if other is None else 1 if own > other else -1


@lru_cache(maxsize=4096)
def amount_in(text: str) -> tuple[str, Decimal] | None:
    """The unit and the number, of a text that has just one."""
    found = list(find_numbers(text))
    number = to_decimal(found[0].digits, "") if len(found) == 1 else None
    return None if number is None else (found[0].unit, number)


def _few(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))[:_MAX_NAMES]


def _commonest(items: Iterable[T]) -> T:
    return Counter(items).most_common(1)[0][0]


def _agreed(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    counts = Counter(item for items in lists for item in items)
    return tuple(item for item, count in counts.items() if count > len(lists) / 2)
