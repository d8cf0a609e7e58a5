"""What changed, and what a row is known by."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from extraction.values.types import Value
from webapp.facts.forms import HistoryForm
from webapp.facts.history import AS_READ, Change, changed_facts, described, with_observations
from webapp.facts.models import FactBase
from webapp.facts.views import ROWS_ON_A_SCREEN, page_number
from webapp.forms import chosen
from webapp.parameters.models import Parameter
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view

RUNS_OFFERED = 100
VALUES_SHOWN = 5


class ShownValue(NamedTuple):
    parameter: Parameter
    old: Value
    new: Value


@project_view
def changes(request: ProjectRequest, project: Project) -> HttpResponse:
    """Of the runs from `first` to `last`; by default, of the latest."""
    runs = list(project.runs.all()[:RUNS_OFFERED])
    if not runs:
        return render(request, "facts/changes.html", {"tab": "changes"})
    ends = [
        chosen(project.runs.all(), request.GET[end]) if end in request.GET else runs[0] for end in ("first", "last")
    ]
    first, last = sorted(ends, key=lambda run: run.pk)
    by_kind = changed_facts(project.runs.filter(pk__range=(first.pk, last.pk)))
    counts = {kind: facts.count() for kind, facts in by_kind.items()}
    asked = [kind for kind in counts if kind == request.GET.get("kind")]
    kind = (asked or [kind for kind in counts if counts[kind]] or list(counts))[0]
    base, number = FactBase.of(project), page_number(request)
    facts = with_observations(by_kind[kind]).order_by(*AS_READ)[
        (number - 1) * ROWS_ON_A_SCREEN : number * ROWS_ON_A_SCREEN
    ]
    parameters = base.columns()
    context = {
        "tab": "changes",
        "runs": runs,
        "first": first,
        "last": last,
        "kind": kind,
        "counts": counts,
        "changes": [(change, _shown_values(change, parameters)) for change in described(base, kind, facts)],
        "number": number,
        "has_next": counts[kind] > number * ROWS_ON_A_SCREEN,
    }
    return render(request, "facts/changes.html", context)


def _shown_values(change: Change, parameters: list[Parameter]) -> list[ShownValue]:
    values = change.row.values
    if change.kind == "changed":
        return [ShownValue(it, change.old[it.pk], values[it.pk]) for it in parameters if it.pk in change.old]
    return [ShownValue(it, None, values[it.pk]) for it in parameters if values.get(it.pk) is not None][:VALUES_SHOWN]


@project_view
def key(request: ProjectRequest, project: Project) -> HttpResponse:
    form = HistoryForm(project, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("facts", project.pk)
    names = dict(project.parameters.values_list("pk", "name"))
    proposals = [
        (page_class, [names.get(parameter, "") for parameter in form.base.proposed[page_class.spec_version_id]])
        for page_class in project.classes.all()
        if page_class.spec_version_id in form.base.proposed
    ]
    return render(request, "facts/key.html", {"tab": "key", "form": form, "proposals": proposals})
