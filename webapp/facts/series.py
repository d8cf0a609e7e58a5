"""A numeric parameter over time, a line for each key."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from django.db import connection
from django.db.models import F, Q

from extraction.pages.page import site_of
from webapp.facts.history import label_of, with_observations
from webapp.facts.keys import key_parameters
from webapp.facts.models import Fact, FactBase
from webapp.facts.stored import MILLISECOND, sort_key, unpacked

MOST_POINTS = 240
ROWS_LOOKED_AT = 5000  # the latest ones, for the lines that they are on
GAP_INTERVALS = 1.75  # a pause of this many usual intervals means that a point is missing

# One fact of each stretch of time, found in the index, so that a long line costs no more than a short one.
_SAMPLE = """
WITH RECURSIVE stretch(until) AS (
    SELECT CAST(%(last)s AS BIGINT) UNION ALL SELECT until - %(step)s FROM stretch WHERE until - %(step)s >= %(first)s
)
SELECT (
    SELECT observation_id FROM facts_fact
    WHERE line = %(line)s AND moment <= until AND moment > until - %(step)s
        AND NOT void AND (key = line OR ended IS NULL)
    ORDER BY moment DESC LIMIT 1
) FROM stretch
"""

Point = tuple[int, Decimal | None]  # milliseconds since 1970, and None where no value could be read


class Line(NamedTuple):
    id: int
    label: str
    site: str
    by_day: bool  # its moments are dates that the site gave, not times


class Series(NamedTuple):
    line: Line
    points: list[Point]
    is_thinned: bool


def line_ids(base: FactBase, parameter_id: int, search: str = "") -> list[int]:
    """Those whose page or key holds `search`, among the latest rows. Rows with a value come first."""
    facts = Fact.objects.filter(project_id=base.project_id, ended=None).annotate(value=base.slot(parameter_id))
    if search:
        keys = {*base.key, *(parameter for key in base.proposed.values() for parameter in key)}
        slots = {f"p{parameter}": base.slot(parameter) for parameter in keys}
        found = [(f"{name}__contains", sort_key(search)) for name in ("source", *slots)]
        facts = facts.alias(**slots).filter(Q(*found, _connector=Q.OR))
    latest = facts.order_by("-seen").values_list("line", "pk", "value")[:ROWS_LOOKED_AT]
    newest = {line: (value is None, pk) for line, pk, value in sorted(latest, key=lambda row: row[1])}
    return sorted(newest, key=newest.__getitem__)


def series(base: FactBase, parameter_id: int, line_id: int, period: timedelta | None = None) -> Series | None:
    """The period ends at the line's last point. A line whose spec lacks the parameter has no series."""
    facts = Fact.objects.filter(Q(key=F("line")) | Q(ended=None), line=line_id, void=False)
    last = with_observations(facts).order_by("-moment").first()
    if last is None or last.observation.project_id != base.project_id:
        return None
    if period:
        facts = facts.filter(moment__gte=last.moment - period // MILLISECOND)
    first_ones = list(facts.order_by("moment").values_list("pk", "moment")[: MOST_POINTS + 1])
    is_thinned = len(first_ones) > MOST_POINTS
    ids = _sample(line_id, first_ones[0][1], last.moment) if is_thinned else [pk for pk, _ in first_ones]
    points = list(_points(ids, parameter_id))
    return Series(_line(base, last), sorted(points, key=lambda point: point[0]), is_thinned) if points else None


def _sample(line: int, first: int, last: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(_SAMPLE, {"line": line, "first": first, "last": last, "step": (last - first) // MOST_POINTS + 1})
        return [pk for (pk,) in cursor.fetchall() if pk]


def _points(ids: list[int], parameter_id: int) -> Iterator[Point]:
    for moment, text in Fact.objects.filter(pk__in=ids).values_list("moment", "observation__packed_values"):
        if parameter_id in (values := unpacked(text)):
            value = values[parameter_id]
            yield moment, Decimal(value) if isinstance(value, int | Decimal) else None


def _line(base: FactBase, fact: Fact) -> Line:
    observation, values = fact.observation, fact.observation.values
    parts = [values.get(parameter) for parameter in key_parameters(base, observation, values)]
    label = label_of(observation, [part for part in parts if not isinstance(part, date)])
    return Line(fact.line, label, site_of(observation.url), any(type(part) is date for part in parts))


def stretches(points: list[Point]) -> list[list[tuple[int, Decimal]]]:
    """The unbroken parts of a line. A blank or a missing point breaks it."""
    intervals = [later[0] - earlier[0] for earlier, later in pairwise(points)]
    longest = GAP_INTERVALS * median_low(intervals or [0])
    parts: list[list[tuple[int, Decimal]]] = [[]]
    for (moment, value), interval in zip(points, [0, *intervals], strict=False):
        if value is None or interval > longest:
            parts.append([])
        if value is not None:
            parts[-1].append((moment, value))
    return [part for part in parts if part]
