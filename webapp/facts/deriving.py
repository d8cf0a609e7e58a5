"""Observations take their places in history. Call these with the base locked."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from django.db import connection

from webapp.bulk import chunks
from webapp.facts.keys import Identity, identity
from webapp.facts.models import SLOTS, Fact, FactBase, Observation
from webapp.facts.stored import Values, sort_key, unpacked

SOURCE_LENGTH = 200
PLACE_COLUMNS = ("ended", "revised", "void", "key", "line", "moment", "previous_id")


@dataclass(slots=True)
class Place:
    """A fact, as far as history needs it."""

    id: int
    run_id: int | None
    page_id: int  # of an imported row, its file
    version_id: int | None
    seen: int
    values: Values
    revised: bool = True
    ended: int | None = None
    void: bool = False
    key: int = 0
    line: int = 0
    moment: int = 0
    previous_id: int | None = None

    @property
    def sitting(self) -> object:
        """What was seen together: in one run, or at one time in one imported file."""
        return self.run_id or (self.page_id, self.seen)


def derive(base: FactBase, observations: Sequence[Observation], values: Sequence[Values]) -> None:
    """The observations must come in the order in which they were made."""
    identities = [identity(base, it, own) for it, own in zip(observations, values, strict=True)]
    current = _current_places([key for it in identities for key in (it.key, it.spare)])
    earlier = list(current.values())
    places = [
        Place(it.pk, it.run_id, it.page_id, it.spec_version_id, it.seen, own)
        for it, own in zip(observations, values, strict=True)
    ]
    for place, known_as in zip(places, identities, strict=True):
        _settle(place, known_as, current)
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE facts_fact SET ended = %s, void = %s WHERE observation_id = %s",
            [(place.ended, place.void, place.id) for place in earlier if place.ended is not None],
        )
    _insert(base, observations, places)


def _current_places(keys: list[int]) -> dict[int, Place]:
    observed = (f"observation__{name}" for name in ("page_id", "spec_version_id", "packed_values"))
    current = Fact.objects.filter(ended=None).values_list("pk", "run_id", "seen", "key", "revised", *observed)
    return {
        key: Place(pk, run_id, page_id, version_id, seen, unpacked(values), revised)
        for some in chunks(keys)
        for pk, run_id, seen, key, revised, page_id, version_id, values in current.filter(key__in=some)
    }


def _settle(place: Place, known_as: Identity, current: dict[int, Place]) -> None:
    place.key, place.line, place.moment = known_as[:3]
    rival = current.get(place.key)
    is_taken = rival is not None and rival.sitting == place.sitting
    if rival and is_taken and known_as.is_certain and rival.values == place.values:
        place.ended, place.void, place.revised = place.seen, True, False
        return
    if is_taken or known_as.spare in current:
        place.key, place.line = known_as.spare, known_as.spare ^ (known_as.line != known_as.key)
    if before := current.get(place.key):
        if _is_a_remnant(place, before):
            place.ended, place.void, place.revised = place.seen, True, False
            place.previous_id = before.id
            return
        place.previous_id, before.ended = before.id, max(place.seen, before.seen)
        # A spec applied again to the same stored page corrects what was read from it.
        before.void = before.seen == place.seen
        place.revised = place.values != before.values or (before.void and before.revised)
    current[place.key] = place


def _is_a_remnant(place: Place, before: Place) -> bool:
    """Its item page failed, and the list says nothing new: the whole row that is already known stays."""
    return (
        place.version_id is not None
        and place.version_id == before.version_id
        and len(place.values) < len(before.values)
        and place.values.items() <= before.values.items()
    )


def _insert(base: FactBase, observations: Sequence[Observation], places: list[Place]) -> None:
    """Past the ORM, which would spend more on the empty slots than the database does on the row."""
    parameters = list(base.types)
    slotted, others = parameters[: len(SLOTS)], parameters[len(SLOTS) :]
    columns = [
        "observation_id",
        "project_id",
        "run_id",
        "seen",
        *PLACE_COLUMNS,
        "source",
        "more_slots",
        *SLOTS[: len(slotted)],
    ]
    rows = [
        (
            *(it.id, base.project_id, it.run_id, it.seen),
            *(it.ended, it.revised, it.void, it.key, it.line, it.moment, it.previous_id),
            _source(observation.url, observation.title),
            json.dumps({f"p{pk}": key for pk in others if (key := sort_key(it.values.get(pk))) is not None})
            if others
            else None,
            *(sort_key(it.values.get(pk)) for pk in slotted),
        )
        for observation, it in zip(observations, places, strict=True)
    ]
    names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO facts_fact ({names}) VALUES ({marks})", rows)


@lru_cache(maxsize=1024)
def _source(url: str, title: str) -> str | None:
    address = unquote(url.partition("://")[2].removeprefix("www."))
    return sort_key(f"{address[:SOURCE_LENGTH]} {title[:SOURCE_LENGTH]}")
