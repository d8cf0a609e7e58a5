"""What makes two observations the same row."""

import hashlib
from collections.abc import Sequence
from datetime import date
from itertools import combinations
from typing import NamedTuple

from extraction.pages.page import site_of
from extraction.values.types import Kind
from webapp.facts.models import DATED_KINDS, FactBase, Observation
from webapp.facts.stored import Values, milliseconds, sort_key
from webapp.marking.models import SpecVersion
from webapp.versions.levels import levels

NAMING_KINDS = (Kind.URL, Kind.DATE, Kind.TEXT, Kind.DATETIME)  # what can tell a list's rows apart, the best first
ENOUGH_DISTINCT = 0.9  # the share of a page's rows that a proposed key must tell apart
MOST_TRIED = 8


class Identity(NamedTuple):
    key: int
    line: int
    moment: int
    spare: int  # the key of a row whose own is taken by a different row of the same run
    is_certain: bool  # two equal rows with this key are one thing, listed twice


def key_parameters(base: FactBase, observation: Observation, values: Values) -> list[int]:
    """The user's key, or else the proposed one. With none, a row is known by its page."""
    version_id = observation.spec_version_id
    proposed = [base.proposed.get(version_id, [])] if version_id else reversed(base.proposed.values())
    for key in base.key, *proposed:
        if any(values.get(parameter) is not None for parameter in key):
            return key
    return []


def identity(base: FactBase, observation: Observation, values: Values) -> Identity:
    """The site is always a part of the key, so that two sites never overwrite each other."""
    page = observation.url or observation.origin
    parameters = key_parameters(base, observation, values)
    if not parameters:
        key = _hashed(base, *_place(observation))
        return Identity(key, key, observation.seen, _hashed(base, key, observation.row), is_certain=False)
    is_certain = parameters is base.key or base.types[parameters[0]].kind is Kind.URL
    scope = site_of(observation.url or observation.origin) if is_certain else observation.origin or page
    parts = [values.get(parameter) for parameter in parameters]
    dates = [milliseconds(part) for part in parts if isinstance(part, date)]
    names = [sort_key(part) if not _is_exact(part) else str(part) for part in parts if not isinstance(part, date)]
    line = _hashed(base, scope, *names)
    key = _hashed(base, line, *dates) if dates else line
    spare = _hashed(base, key, page, observation.row)
    return Identity(key, line, dates[0] if dates else observation.seen, spare, is_certain)


def _place(observation: Observation) -> tuple[object, ...]:
    if observation.run_id:
        return observation.url or observation.origin, observation.row
    return (observation.url, 0) if observation.url else ("imported", observation.page_id, observation.row)


def _is_exact(part: object) -> bool:
    """Case tells addresses apart, and a long number has more digits than its sort key."""
    return part.startswith("http") if isinstance(part, str) else isinstance(part, int) and abs(part) > 2**53


def _hashed(base: FactBase, *parts: object) -> int:
    text = "\0".join(map(str, (base.project_id, base.generation, *parts)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def propose_key(base: FactBase, version: SpecVersion, rows: Sequence[Values]) -> list[int]:
    """For a list: what tells its rows apart, and the date that the page gives them all."""
    spec = levels(version.spec)[-1]
    if spec.rows is None:
        return []
    kinds = {parameter: base.types[parameter].kind for parameter in version.binding.values() if parameter in base.types}
    own = [version.binding[it.name] for it in spec.fields if it.in_row and version.binding.get(it.name) in kinds]
    shared = [parameter for parameter in kinds if parameter not in own]
    for earlier in _earlier_keys(base, version):
        if set(earlier) <= set(kinds):
            return earlier
    naming = [parameter for kind in NAMING_KINDS for parameter in own if kinds[parameter] is kind][:MOST_TRIED]
    candidates = [list(key) for size in (1, 2) for key in combinations(naming, size)]
    key = max(candidates, key=lambda key: min(_distinct(key, rows), ENOUGH_DISTINCT * len(rows)), default=[])
    if key and not any(kinds[parameter] in DATED_KINDS for parameter in key):
        key += [parameter for parameter in shared if kinds[parameter] is Kind.DATE][:1]
    return key


def _earlier_keys(base: FactBase, version: SpecVersion) -> list[list[int]]:
    """A corrected spec keeps its class's key, or every row would look new."""
    siblings = SpecVersion.objects.filter(pk__in=base.proposed, page_class_id=version.page_class_id)
    return [base.proposed[pk] for pk in siblings.values_list("pk", flat=True) if base.proposed[pk]]


def _distinct(key: list[int], rows: Sequence[Values]) -> int:
    found = {tuple(sort_key(row.get(parameter)) for parameter in key) for row in rows}
    return sum(None not in parts for parts in found)
