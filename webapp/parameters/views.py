import re
import zlib

from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from extraction.exports import Column, Table
from extraction.language.folding import folded
from extraction.messages import say
from extraction.pages.text import tidy
from extraction.values.types import Kind, ValueType
from webapp.downloads import download
from webapp.forms import chosen
from webapp.parameters import editing
from webapp.parameters.jobs import propose_parameters
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view, projects_of
from webapp.tasks.jobs import start_task
from webapp.templatetags.gid import KIND_NAMES


@project_view
def parameters(request: ProjectRequest, project: Project) -> HttpResponse:
    found = list(project.parameters.order_by("-accepted", "position", "id"))
    evidence = str(zlib.crc32(repr(sorted((it.pk, it.page_ids) for it in found)).encode()))
    if request.GET.get("evidence") == evidence:  # the table on the screen lacks nothing
        return HttpResponse(status=204)
    others = projects_of(request.user).filter(parameters__accepted=True).exclude(pk=project.pk).distinct()
    context = {"parameters": found, "evidence": evidence, "kinds": KIND_NAMES, "other_projects": others[:50]}
    return render(request, f"parameters/{'table' if 'HX-Request' in request.headers else 'parameters'}.html", context)


@project_view
def parameter(request: ProjectRequest, project: Project, parameter_id: int) -> HttpResponse:
    """A change from the table, or the menu of one of its rows."""
    found = get_object_or_404(project.parameters, pk=parameter_id)
    if request.method != "POST":
        context = {"parameter": found, "others": project.parameters.exclude(pk=found.pk)}
        return render(request, "parameters/menu.html", context | {"pages": project.pages.filter(pk__in=found.page_ids)})
    # Only the control that was changed counts: the rest of its row may be older than what marking has settled.
    changed = request.headers.get("HX-Trigger-Name", "")
    sent = model_to_dict(found) | {changed: request.POST.get(changed, "")} if changed else request.POST
    form = editing.ParameterForm(sent, instance=found)
    if form.is_valid():
        form.apply(request.user)
    return render(request, "parameters/errors.html", {"form": form})


@project_view
@require_POST
def add(request: ProjectRequest, project: Project) -> HttpResponse:
    names: dict[str, str] = {}  # a pasted column may repeat a few thousands of times, and other writers are waiting
    for name in filter(str.strip, re.split(r"[,;\n\t]", request.POST.get("names", ""))):
        names.setdefault(folded(tidy(name)), name)
    with transaction.atomic():
        for name in names.values():
            editing.accept_named(project, name)
    return redirect("parameters", project.pk)


@project_view
@require_POST
def copy(request: ProjectRequest, project: Project) -> HttpResponse:
    editing.copy_model(chosen(projects_of(request.user), request.POST.get("source")), project)
    return redirect("parameters", project.pk)


@project_view
@require_POST
def propose(request: ProjectRequest, project: Project) -> HttpResponse:
    start_task(project, say("Reading the pages for parameters…"), propose_parameters)
    return redirect("parameters", project.pk)


@project_view
@require_POST
def remove(request: ProjectRequest, project: Project, parameter_id: int) -> HttpResponse:
    editing.remove(get_object_or_404(project.parameters, pk=parameter_id))
    return redirect("parameters", project.pk)


@project_view
@require_POST
def merge(request: ProjectRequest, project: Project, parameter_id: int) -> HttpResponse:
    source = get_object_or_404(project.parameters, pk=parameter_id)
    editing.merge(source, chosen(project.parameters.all(), request.POST.get("target")))
    return redirect("parameters", project.pk)


@project_view
@require_POST
def split(request: ProjectRequest, project: Project, parameter_id: int) -> HttpResponse:
    editing.split(get_object_or_404(project.parameters, pk=parameter_id), request.POST.get("variant", ""))
    return redirect("parameters", project.pk)


@project_view
def download_model(request: ProjectRequest, project: Project) -> HttpResponseBase:
    texts = ValueType(Kind.LIST)
    columns = [Column(_("name")), Column(_("type")), Column(_("unit")), Column(_("examples"), texts)]
    columns += [Column(_("variants"), texts), Column(_("kept"), ValueType(Kind.BOOLEAN))]
    rows = project.parameters.values_list("name", "kind", "unit", "examples", "variants", "accepted")
    return download(request, Table(columns, rows), "model")
