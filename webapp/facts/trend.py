"""The sparkline of a project's card."""

from extraction.values.types import NUMERIC_KINDS
from webapp.facts.models import FactBase, Trend
from webapp.facts.series import line_ids, series
from webapp.projects.models import Project

MOST_TRIED = 3
MOST_COMPARED = 100


def note_trend(project: Project) -> None:
    FactBase.objects.filter(project=project).update(trend=_trend(FactBase.of(project)))


def _trend(base: FactBase) -> Trend | None:
    """Of the first number that varies. A line's id is a hash, so the least one is the same from run to run."""
    found = None
    for parameter in [it for it in base.columns() if it.kind in NUMERIC_KINDS][:MOST_TRIED]:
        lines = line_ids(base, parameter.pk)[:MOST_COMPARED]
        if own := next(filter(None, (series(base, parameter.pk, line) for line in sorted(lines))), None):
            trend = Trend(parameter.pk, f"{parameter.name} · {own.line.label}", parameter.unit, own.points)
            if len({value for _, value in own.points}) > 1:
                return trend
            found = found or trend
    return found
