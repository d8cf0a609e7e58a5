"""How a project is doing now. It is worked out on reading, so it is right even while the scheduler is down."""

from typing import NamedTuple

from extraction.messages import Message, say
from webapp.health.models import State, Verdict
from webapp.projects.models import Project
from webapp.schedules.models import Schedule

TONES = {State.OK: "good", State.PARTIAL: "warn", State.FAILED: "bad", State.OVERDUE: "bad"}


class Standing(NamedTuple):
    state: State
    reasons: list[Message]
    verdict: Verdict | None

    @property
    def tone(self) -> str:
        return TONES[self.state]

    @property
    def can_be_accepted(self) -> bool:
        return bool(self.verdict and self.verdict.gave.rows and self.reasons and self.reasons == self.verdict.reasons)


def standing_of(project: Project) -> Standing | None:
    """It asks the database nothing after `prefetch_related("schedule", "health__verdict__run")`."""
    verdict = project.health.verdict if hasattr(project, "health") else None
    if reason := stall_of(project):
        return Standing(State.OVERDUE if Schedule.of(project).is_overdue else State.FAILED, [reason], verdict)
    return Standing(State(verdict.state), verdict.reasons, verdict) if verdict else None


def stall_of(project: Project) -> Message | None:
    schedule = Schedule.of(project)
    if schedule.is_overdue:
        return say("A scheduled run is late: an earlier one is paused or still going, or Gid's scheduler is down.")
    return schedule.problem
