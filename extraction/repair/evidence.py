"""How much a candidate is like what a field remembers: named features, each from about 0 to 1."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from math import log, log10
from statistics import fmean

from rapidfuzz import fuzz, process

from extraction.pages.appearance import STRUCK_TAGS
from extraction.pages.text import BLOCKS, HEADINGS
from extraction.pages.tree import Element
from extraction.repair.looks import amount_in
from extraction.repair.survey import Group, Survey
from extraction.specs.format import Field, Look, Memory
from extraction.values.reading import read_value
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType
from extraction.values.units import find_quantities

Features = dict[str, float]

_ALIKE = 60  # texts that are less alike than this many percent have nothing to do with each other
_TELLING_LENGTH = 12  # a shorter old value may be on the page by chance
_SITE_ROLES = frozenset({"site", "publisher"})
_MAIN_ROLES = _SITE_ROLES | {"title", "description", "author"}
_COUNTER = re.compile(r"(?:[^\W\d]+ )?(\d+)\W* \w")
_CHECKED_VALUES = 5
_REWORDED = 0.8  # «Страна производства» for «Страна»
_HEADER_WEIGHT = 2.5  # columns look alike, so another header counts for more than another label
_NUMERIC = 0.3  # the share of digits


def evidence(field: Field, memory: Memory, group: Group, new: Look, survey: Survey) -> Features:
    old = memory.look
    features = {
        **_values(old, new),
        **_form(old, new),
        **_type(field.type, old, group),
        **_words_nearby(memory, new, survey),
        **_markup(memory, new, survey),
        **_roles(old, new, group, survey),
        **_place(old, new),
        **_wholeness(group, new, survey, is_list=field.many or field.in_row),
    }
    if field.in_row:
        features |= _column(old, group, survey)
        features["other_label"] *= _HEADER_WEIGHT
    return features


def readable_share(texts: Sequence[str], type: ValueType) -> float:
    now = datetime.now(UTC)
    return fmean(read_value([text], type, now).value is not None for text in texts)


def likeness(old: str, new: str) -> float:
    return _scaled(fuzz.ratio(old, new)) if old and new else 0


def _scaled(percent: float) -> float:
    return max(0, (percent - _ALIKE) / (100 - _ALIKE))


def _best_match(text: str, others: Sequence[str]) -> float:
    found = process.extractOne(text, others, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_ALIKE)
    return _scaled(found[1]) if found else 0


def _values(old: Look, new: Look) -> Features:
    known = fmean(_best_match(value, old.values) for value in new.values)
    if known and old.count > 1:
        covered = fmean(_best_match(value, new.values) for value in old.values[: old.count] or [""])
        known = 2 * known * covered / (known + covered)
    # A number that is nearly the old one is just another number.
    is_number = old.digits > _NUMERIC
    telling = min(1, old.length * old.count / _TELLING_LENGTH)
    return {
        "like_old_values": 0 if is_number else known * telling,
        "same_text": (known > 0.98) * (not is_number),
        "same_long_text": (known > 0.98) * (old.length * old.count > 20),
        "magnitude_differs": _magnitude_gap(old, new) if is_number else 0,
        "same_number": (known > 0.98) * is_number * telling,
    }


def _magnitude_gap(old: Look, new: Look) -> float:
    """In powers of ten, from the nearest old number in the same unit."""
    own = amount_in(new.values[0])
    olds = [it[1] for it in map(amount_in, old.values) if it and own and it[0] == own[0]]
    return min(1, *(abs(log10((abs(own[1]) + 10) / (abs(it) + 10))) for it in olds)) if own and olds else 0


def _form(old: Look, new: Look) -> Features:
    length = abs(log((new.length + 2) / (old.length + 2)))
    return {
        "length_differs": length,
        "length_differs_much": max(0, length - 0.7),
        "count_differs": abs(log((new.count + 3) / (old.count + 3))) * (1 - min(old.bulk, new.bulk)),
        "same_standing": old.standing * new.standing,
        "most_of_the_prose": min(old.bulk, new.bulk) > 0.4,
        "both_bulky": min(old.bulk, new.bulk) ** 0.5,
        "bulkier": new.bulk * (old.bulk > 0.25),
        "bulk_differs": abs(old.bulk**0.5 - new.bulk**0.5),
        "both_topical": min(old.topical, new.topical) ** 0.5,
        "topic_differs": abs(old.topical - new.topical),
        "list_became_one": old.count > 3 and new.count == 1,
        "gained_counters": _are_counted(new.values) and not _are_counted(old.values),
        "same_shape": old.shape == new.shape,
        "same_number_shape": old.shape == new.shape and old.digits > _NUMERIC,
        "digits_differ": abs((old.digits + 0.03) ** 0.5 - (new.digits + 0.03) ** 0.5),
        "capitals_differ": abs(old.capitals - new.capitals) * (old.digits < _NUMERIC),
        "links_differ": abs(old.links - new.links),
        "sentences_differ": abs(old.sentences - new.sentences),
    }


def _are_counted(values: Sequence[str]) -> bool:
    """«Шаг 1 …», «Шаг 2 …»: each value has taken in its own label."""
    numbers = [match and match[1] for match in map(_COUNTER.match, values[:3])]
    return numbers == ["1", "2", "3"]


def _type(type: ValueType, old: Look, group: Group) -> Features:
    if type.kind in (Kind.TEXT, Kind.LIST):
        return {}
    texts = [spot.text for spot in group[:_CHECKED_VALUES]]
    readable = readable_share(texts, type) if type.kind is Kind.BOOLEAN or old.attribute or _has_digit(texts) else 0
    has_unit = type.kind in NUMERIC_KINDS and readable and next(find_quantities(texts[0]), None) is not None
    return {
        "unreadable": 1 - readable,
        "same_unit": bool(has_unit and type.unit) or (type.kind in (Kind.DATE, Kind.DATETIME) and readable > 0),
    }


def _has_digit(texts: Sequence[str]) -> bool:
    return any(char.isdigit() for text in texts for char in text[:100])


def _words_nearby(memory: Memory, new: Look, survey: Survey) -> Features:
    old = memory.look
    label = likeness(old.label, new.label)
    reworded = bool(old.label and new.label) and fuzz.token_set_ratio(old.label, new.label) == 100
    is_rival = new.label in memory.rival_labels
    if reworded and old.labelled and new.labelled and not is_rival and old.label not in survey.labels:
        label = max(label, _REWORDED)
    return {
        "same_label": label,
        "same_sure_label": max(label, reworded * 0.6) * (old.labelled and not is_rival),
        "label_is_elsewhere": old.labelled and label < 0.5 and old.label in survey.labels,
        "other_label": old.labelled and new.labelled and label < 0.5 and not reworded,
        "rival_label": is_rival and new.labelled,
        "is_old_label": old.labelled and new.values[0].lower().rstrip(":") == old.label,
        "starts_with_old_label": bool(old.label)
        and new.values[0].lower().startswith((old.label + " ", old.label + ":")),
        "same_heading": max(likeness(old.heading, new.heading), likeness(old.label, new.heading)),
        "same_follower": likeness(old.follower, new.follower),
    }


def _markup(memory: Memory, new: Look, survey: Survey) -> Features:
    old = memory.look

    def shared(olds: Sequence[str], news: Sequence[str]) -> list[float]:
        return [survey.rarity(name) for name in olds if name in news]

    own, anywhere = shared(old.names, new.names), shared(old.names + old.around, new.names + new.around)
    old_heading, new_heading = (HEADINGS.intersection(look.tags) for look in (old, new))
    return {
        "rare_name": max(own, default=0),
        "same_names": len(own) / max(len(old.names), len(new.names), 1),
        "name_moved": max(shared(old.names, new.around) + shared(old.around, new.names), default=0),
        "same_surroundings": min(1, sum(anywhere) / 4),
        "same_classes": bool(old.classes) and old.classes == new.classes,
        "rival_classes": new.classes in memory.rival_classes,
        "same_tag": old.tags[:1] == new.tags[:1],
        "same_block": _block(old) == _block(new) != "",
        "both_main_heading": "h1" in old_heading & new_heading,
        "heading_differs": bool(old_heading) != bool(new_heading),
        "struck_out_differs": _is_struck_out(old) != _is_struck_out(new),
    }


def _block(look: Look) -> str:
    return next((tag for tag in look.tags if tag in BLOCKS and tag != "div"), "")


def _is_struck_out(look: Look) -> bool:
    return any(tag in STRUCK_TAGS for tag in look.tags)


def _roles(old: Look, new: Look, group: Group, survey: Survey) -> Features:
    stated = survey.metadata.roles.intersection(old.roles)
    overlaps = survey.metadata.roles_of([spot.text for spot in group[:100]])
    if "title" not in old.roles and old.topical < 0.5:  # every page has a title, and the value was not in it
        overlaps.pop("title", None)
    best = max((overlaps.get(role, 0) for role in stated), default=0)
    return {
        "same_role": best,
        "exactly_same_role": best**8,
        "role_is_elsewhere": bool(stated) and not best,
        "names_the_site": not _SITE_ROLES.isdisjoint(new.roles) and _SITE_ROLES.isdisjoint(old.roles),
        "other_role": not best and not _MAIN_ROLES.isdisjoint(new.roles),
        "in_metadata": max(overlaps.values(), default=0) ** 2 * (bool(old.roles) or old.digits < _NUMERIC),
    }


def _column(old: Look, group: Group, survey: Survey) -> Features:
    """In cards each value has a label of its own, and a column has the same one throughout."""
    labels = [label for label, is_sure in map(survey.label, group[:_CHECKED_VALUES]) if is_sure]
    return {
        "mixed_labels": len(set(labels)) > 1,
        "repeated_label": len(labels) > 1 and len(set(labels)) == 1,
        # Unlike the items of a list, rows may be any number more, and may say the same.
        "count_differs": max(0, log((old.count + 3) / (len(group) + 3))),
        "list_repeats": len({spot.text for spot in group}) == 1,
    }


def _place(old: Look, new: Look) -> Features:
    return {
        "distance_differs": min(2, abs(log((abs(new.offset) + 150) / (abs(old.offset) + 150)))),
        "both_near_heading": max(abs(old.offset), abs(new.offset)) < 400,
        "side_differs": (old.offset < 0) != (new.offset < 0),
        "went_aside": new.aside and not old.aside,
    }


def _wholeness(group: Group, new: Look, survey: Survey, *, is_list: bool) -> Features:
    size = sum(spot.end - spot.start + 1 for spot in group)
    is_part = not group[0].attribute and survey.spot(group[0].element).text != group[0].text
    outer, last = (survey.wrappers(spot)[-1] for spot in (group[0], group[-1]))
    has_twin = _are_twins(outer, outer.getprevious(), survey) or _are_twins(last, last.getnext(), survey)
    return {
        "part_of_text": is_part and not new.labelled,
        "inside_sentence": outer.tag not in BLOCKS and len((outer.tail or "").strip()) > 20,
        "several_blocks": not is_part and fmean(len(survey.wrappers(it)[0].findall("*")) > 1 for it in group[:3]),
        "list_is_dense": min(1, size / (group[-1].end - group[0].start + 1)) if len(group) > 1 and size > 0 else 0,
        "leaves_out_its_kind": is_list and has_twin,
        "one_of_a_kind": not is_list and not has_twin,
        "list_repeats": 1 - len({spot.text for spot in group}) / len(group),
    }


def _are_twins(element: Element, other: Element | None, survey: Survey) -> bool:
    if other is None or (element.tag, element.get("class")) != (other.tag, other.get("class")):
        return False
    return element.tag != "td" and bool(survey.spot(other).text)
