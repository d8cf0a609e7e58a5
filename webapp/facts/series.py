"""A numeric parameter over time, a line for each key."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from django.db import connection
from django.db.models import F, Q, QuerySet

from extraction.pages.page import site_of
from webapp.facts.history import label_of, with_observations
from webapp.facts.keys import key_parameters
from webapp.facts.models import Fact, FactBase
from webapp.facts.stored import MILLISECOND, sort_key, unpacked

MOST_POINTS = 240
ROWS_LOOKED_AT = 5000  # the latest ones, for the lines that they are on
GAP_INTERVALS = 1.75  # a pause of this many usual intervals means that a point is missing

_DRAWN = Q(void=False) & (Q(key=F("line")) | Q(ended=None))  # of a dated row, only its latest figure
# One fact of each stretch of time, found in the index, so that a long line costs no more than a short one.
_SAMPLE = """
WITH RECURSIVE stretch(until) AS (
    SELECT CAST(%(last)s AS BIGINT) UNION ALL SELECT until - %(step)s FROM stretch WHERE until - %(step)s >= %(first)s
)
SELECT (
    SELECT moment || ' ' || (SELECT packed_values FROM facts_observation WHERE id = observation_id) FROM facts_fact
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
    entries = Fact.objects.filter(line=line_id).order_by("moment")
    last = with_observations(entries.filter(_DRAWN)).last()
    if last is None or last.observation.project_id != base.project_id:
        return None
    if period:
        entries = entries.filter(moment__gte=last.moment - period // MILLISECOND)
    rows, is_thinned = _rows(entries, last)
    points = list(_points(rows, parameter_id))
    return Series(_line(base, last), points, is_thinned) if points else None


def _rows(entries: QuerySet[Fact], last: Fact) -> tuple[list[tuple[int, str]], bool]:
    """Moments with their packed values, and whether they are only a sample."""
    moments = list(entries.values_list("moment", flat=True)[: MOST_POINTS + 1])  # from the index alone
    sample = _sample(last.line, moments[0], last.moment) if len(moments) > MOST_POINTS else []
    if len(sample) < MOST_POINTS:  # the line may be short after all, since not every entry is drawn
        whole = list(entries.filter(_DRAWN).values_list("moment", "observation__packed_values")[: MOST_POINTS + 1])
        if len(whole) <= MOST_POINTS:
            return whole, False
    return sample, True


def _sample(line: int, first: int, last: int) -> list[tuple[int, str]]:
    """A subquery gives one value, so the moment and the packed values come as one text."""
    with connection.cursor() as cursor:
        cursor.execute(_SAMPLE, {"line": line, "first": first, "last": last, "step": (last - first) // MOST_POINTS + 1})
        found = [text.split(" ", 1) for (text,) in cursor.fetchall() if text]
    return sorted((int(moment), values) for moment, values in found)


def _points(rows: list[tuple[int, str]], parameter_id: int) -> Iterator[Point]:
    for moment, text in rows:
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
