"""A rule that gives moments in time: its slots."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from itertools import count
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from extraction.messages import GidError, say

CRON_FIELDS = 5  # cronsim would take a sixth for seconds


class Repeat(StrEnum):
    MINUTES = "minutes"
    HOURLY = "hourly"
    DAILY = "daily"
    WEEKDAYS = "weekdays"
    CRON = "cron"


class Timing(Struct, frozen=True):
    repeat: Repeat = Repeat.HOURLY
    zone: str = "UTC"
    minutes: int = 15
    at: time = time(9)
    cron: str = ""

    def __str__(self) -> str:
        clock = {"time": f"{self.at:%H:%M}"}
        return {
            Repeat.MINUTES: ngettext("Every %(count)s minute", "Every %(count)s minutes", self.minutes)
            % {"count": self.minutes},
            Repeat.HOURLY: _("Every hour"),
            Repeat.DAILY: _("Every day at %(time)s") % clock,
            Repeat.WEEKDAYS: _("On weekdays at %(time)s") % clock,
            Repeat.CRON: _("On its own timetable"),
        }[self.repeat]

    def slots(self, after: datetime) -> Iterator[datetime]:
        """In UTC, each later than the one before.

        A time of day that the clocks skip comes right after the jump, and one that they repeat comes once.
        """
        latest = after.astimezone(UTC)
        for moment in self._moments(latest.astimezone(self._zone())):
            if (slot := moment.astimezone(UTC)) > latest:
                yield (latest := slot)
        raise GidError(say("This schedule never comes due. Check its days and months."))

    def _zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise GidError(say("There is no time zone “%(zone)s”. Pick one from the list.", zone=self.zone)) from None

    def _moments(self, after: datetime) -> Iterator[datetime]:
        if self.repeat is Repeat.MINUTES:
            return self._even_steps(after)
        line = {
            Repeat.HOURLY: "0 * * * *",
            Repeat.DAILY: f"{self.at.minute} {self.at.hour} * * *",
            Repeat.WEEKDAYS: f"{self.at.minute} {self.at.hour} * * 1-5",
        }.get(self.repeat, self.cron)
        mistake = say("A cron line has five parts: minute, hour, day, month, weekday. For example: 30 18 * * 1-5")
        if len(line.split()) != CRON_FIELDS:
            raise GidError(mistake)
        try:
            return CronSim(line, after)
        except CronSimError:
            raise GidError(mistake) from None

    def _even_steps(self, after: datetime) -> Iterator[datetime]:
        """Cron would make "every 45 minutes" alternate between 45 and 15."""
        step = timedelta(minutes=max(self.minutes, 1))
        origin = datetime(2024, 1, 1, tzinfo=after.tzinfo).astimezone(UTC)
        return (origin + step * number for number in count((after - origin) // step))
