from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from extraction.values.types import NUMERIC_KINDS
from webapp.charts.drawing import draw
from webapp.facts.filters import MAX_FILTER
from webapp.facts.models import FactBase
from webapp.facts.series import line_ids, series
from webapp.facts.views import page_number
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view

LINES_ON_A_CHART = 30
PERIODS = {"": _("All time"), "1": _("A day"), "7": _("A week"), "31": _("A month"), "366": _("A year")}  # in days


@project_view
def chart(request: ProjectRequest, project: Project) -> HttpResponse:
    base = FactBase.of(project)
    parameters = [it for it in base.columns() if it.kind in NUMERIC_KINDS]
    if not parameters:
        return render(request, "charts/chart.html", {"tab": "chart"})
    parameter = next((it for it in parameters if str(it.pk) == request.GET.get("parameter")), parameters[0])
    days = request.GET["days"] if request.GET.get("days") in PERIODS else ""
    search, number = request.GET.get("search", "").strip()[:MAX_FILTER], page_number(request)
    lines = line_ids(base, parameter.pk, search)
    shown = lines[(number - 1) * LINES_ON_A_CHART : number * LINES_ON_A_CHART]
    found = [series(base, parameter.pk, line, timedelta(days=int(days)) if days else None) for line in shown]
    drawn = draw(list(filter(None, found)))
    context = {
        "tab": "chart",
        "parameters": parameters,
        "parameter": parameter,
        "periods": PERIODS,
        "days": days,
        "search": search,
        "chart": drawn,
        "points": drawn and [line.points for line in drawn.lines],
        "is_single": drawn and all(len(line.points) == 1 for line in drawn.lines),
        "number": number,
        "has_next": len(lines) > number * LINES_ON_A_CHART,
    }
    return render(request, "charts/chart.html", context)
