"""Lines in a square of 100 by 100, which the style sheet stretches to the room that there is."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from webapp.charts.axes import Axis, Scale, time_axis, value_axis
from webapp.facts.series import Point, Series, stretches
from webapp.parameters.models import HUES

MOST_DOTS = 40  # a line with more points shows only those that stand alone
_TITLE_TAIL = re.compile(r" [-–—|] [^–—|]+$")


class Stroke(NamedTuple):
    path: str
    dots: str
    gaps: str


class DrawnLine(NamedTuple):
    label: str
    color: str
    stroke: Stroke
    points: list[tuple[int, str | None]]  # for the script that shows values on hover


class Chart(NamedTuple):
    times: Axis
    values: Axis
    lines: list[DrawnLine]
    by_day: bool
    is_thinned: bool


def draw(all_series: Sequence[Series]) -> Chart | None:
    values = [value for it in all_series for _, value in it.points if value is not None]
    if not values:
        return None
    by_day = all(it.line.by_day for it in all_series)
    x = time_axis([moment for it in all_series for moment, _ in it.points], by_day=by_day)
    y = value_axis(values)
    several_sites = len({it.line.site for it in all_series}) > 1
    tail = _shared_tail([it.line.label for it in all_series])
    lines = [
        DrawnLine(
            line.label.removesuffix(tail) + (f" · {line.site}" if several_sites else ""),
            _color(number),
            stroke(points, x.scale, y.scale),
            [(moment, None if value is None else format(value, "f")) for moment, value in points],
        )
        for number, (line, points, _) in enumerate(sorted(all_series, key=lambda it: it.line.label))
    ]
    return Chart(x, y, lines, by_day, any(it.is_thinned for it in all_series))


def _shared_tail(labels: list[str]) -> str:
    """The site's name, which ends all its titles."""
    found = _TITLE_TAIL.search(labels[0])
    return found[0] if found and len(labels) > 1 and all(it.endswith(found[0]) for it in labels) else ""


def _color(number: int) -> str:
    shade, hue = divmod(number, len(HUES))
    return f"oklch({(0.62, 0.76, 0.5)[shade % 3]} 0.15 {HUES[hue]})"


def stroke(points: list[Point], x: Scale, y: Scale) -> Stroke:
    parts = [
        [f"{x.percent(moment):.2f} {100 - y.percent(value):.2f}" for moment, value in part]
        for part in stretches(points)
    ]
    dotted = (place for part in parts if len(part) == 1 or len(points) <= MOST_DOTS for place in part)
    return Stroke(
        "".join("M" + "L".join(part) for part in parts),
        "".join(f"M{place}h0.001" for place in dotted),
        "".join(f"M{before[-1]}L{after[0]}" for before, after in pairwise(parts)),
    )
