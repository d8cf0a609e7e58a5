"""Where a number or a time falls on a chart, and which of them are written along its sides."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import NamedTuple

from django.utils import formats, timezone

from webapp.facts.stored import MILLISECOND, milliseconds, moment_at
from webapp.templatetags.gid import shown

MOST_TICKS = 6
MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, *(days * 1440 for days in (1, 2, 3, 7, 14)))
MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 600, 24000)
DAY, MONTH = timedelta(days=1), timedelta(days=30)


class Scale(NamedTuple):
    low: float
    high: float

    def percent(self, value: float | Decimal) -> float:
        return 50 if self.low == self.high else 100 * (float(value) - self.low) / (self.high - self.low)


class Tick(NamedTuple):
    percent: float  # from the left, or from the top
    label: str


class Axis(NamedTuple):
    scale: Scale
    ticks: list[Tick]


def value_axis(values: Collection[Decimal]) -> Axis:
    """From a round number below the values to one above them."""
    low, high = min(values), max(values)
    rough = (high - low or abs(high) or Decimal(1)) / (MOST_TICKS - 1)
    step = next(step for digit in (1, 2, 5, 10) if (step := Decimal(digit).scaleb(rough.adjusted())) >= rough)
    first, last = int((low / step).to_integral(ROUND_FLOOR)), int((high / step).to_integral(ROUND_CEILING))
    if first == last:
        first, last = first - 1, last + 1
    scale = Scale(float(first * step), float(last * step))
    ticks = [Decimal(format(count * step, "f")) for count in range(first, last + 1)]
    return Axis(scale, [Tick(100 - scale.percent(tick), shown(tick)) for tick in ticks])


def time_axis(moments: Collection[int], *, by_day: bool) -> Axis:
    """Dates that a site gave have no zone. Times are shown in the user's."""
    scale, zone = Scale(min(moments), max(moments)), UTC if by_day else timezone.get_current_timezone()
    first, last = (moment_at(moment).astimezone(zone) for moment in (min(moments), max(moments)))
    rough = max((scale.high - scale.low) * MILLISECOND / MOST_TICKS, DAY if by_day else timedelta())
    step = next((step for minutes in MINUTES if (step := timedelta(minutes=minutes)) >= rough), None)
    times = (
        _every(step, first, last) if step else _months(next(it for it in MONTHS if it * MONTH >= rough), first, last)
    )
    ticks = [
        Tick(scale.percent(milliseconds(it)), formats.date_format(it, _format(it, step)))
        for it in times
        if first <= it <= last
    ]
    return Axis(scale, ticks or [Tick(scale.percent(scale.low), shown(first))])


def _format(moment: datetime, step: timedelta | None) -> str:
    return "b Y" if step is None else "H:i" if moment.hour or moment.minute else "j b"


def _every(step: timedelta, first: datetime, last: datetime) -> list[datetime]:
    midnight = first.replace(hour=0, minute=0, second=0, microsecond=0)
    return [midnight + count * step for count in range((first - midnight) // step, (last - midnight) // step + 1)]


def _months(step: int, first: datetime, last: datetime) -> list[datetime]:
    months = range(first.year * 12, last.year * 12 + 12, step)
    return [datetime(month // 12, month % 12 + 1, 1, tzinfo=first.tzinfo) for month in months]
