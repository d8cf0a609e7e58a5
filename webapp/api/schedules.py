from datetime import datetime
from typing import Literal

from django.utils.translation import gettext_noop as _
from ninja import Field, Path, Router, Schema

from webapp.api.common import Input, Said, about, shown_as
from webapp.forms import cleaned
from webapp.projects.scope import ProjectRequest
from webapp.schedules.forms import NEEDS, OFF, TimingForm
from webapp.schedules.models import Schedule, set_schedule
from webapp.schedules.timing import Repeat

router = Router(tags=["schedules"])

OPTIONS = {"finds_pages", "proposes_sites"}


class ScheduleIn(Input):
    model_config = shown_as(repeat="weekdays", at="18:30", zone="Europe/Moscow")

    repeat: Repeat | Literal["off"]
    minutes: int | None = Field(None, description=_("For `minutes`."))
    at: str | None = Field(None, description=_("For `daily` and `weekdays`."), examples=["18:30"])
    cron: str | None = Field(None, description=_("For `cron`."), examples=["30 18 * * 1-5"])
    zone: str | None = Field(None, description=_("By default it stays, or is yours."), examples=["Europe/Moscow"])
    finds_pages: bool | None = Field(None, description=_("Also look for new pages of the marked classes."))
    proposes_sites: bool | None = Field(None, description=_("Also propose new sites that the query finds."))


class ScheduleOut(Schema):
    repeat: Repeat | Literal["off"] = "off"
    minutes: int | None = None
    at: str | None = None
    cron: str | None = None
    zone: str | None = None
    finds_pages: bool
    proposes_sites: bool
    next_at: datetime | None
    problem: Said = Field(description=_("Why the last slot gave no run."))


@router.get("/schedule", response=ScheduleOut, url_name="schedule")
@about(_("Get the schedule."))
def get_schedule(request: ProjectRequest, project_id: Path[int]) -> dict[str, object]:
    return described(Schedule.of(request.project))


@router.put("/schedule", response=ScheduleOut)
@about(_("Set the schedule."))
def change_schedule(request: ProjectRequest, project_id: Path[int], body: ScheduleIn) -> dict[str, object]:
    cleaned(form := TimingForm(body.given(), Schedule.of(request.project).timing))
    return described(set_schedule(request.project, form.timing, **body.model_dump(include=OPTIONS, exclude_none=True)))


def described(schedule: Schedule) -> dict[str, object]:
    found = {name: getattr(schedule, name) for name in (*OPTIONS, "next_at", "problem")}
    if (timing := schedule.timing) is None:
        return found | {"repeat": OFF}
    details = {"minutes": timing.minutes, "at": f"{timing.at:%H:%M}", "cron": timing.cron}
    needed = {name: value for name, value in details.items() if name == NEEDS.get(timing.repeat)}
    return found | needed | {"repeat": timing.repeat, "zone": timing.zone}
