from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from msgspec.structs import replace

from extraction.messages import GidError, Message
from webapp.forms import chosen, cleaned
from webapp.marking import actions, list_actions
from webapp.marking.bench import Bench
from webapp.marking.chooser import choice_at
from webapp.marking.click import Click
from webapp.marking.jobs import start_sampling_items
from webapp.marking.preview import slots_here
from webapp.marking.saving import save_draft
from webapp.marking.screen import markable, next_unmarked, show
from webapp.marking.unasked import mark_unasked, mark_unseen_items, tick_paging
from webapp.marking.versions import StaleVersionError
from webapp.pages.growing import sample_class
from webapp.pages.models import ProjectPage
from webapp.pages.reopening import start_opening_again
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.runs.starting import RunGoingError, start_run
from webapp.snapshots.store import load_page
from webapp.tasks.models import Task

ACTIONS = {it.__name__: it for it in (*actions.ACTIONS, *list_actions.ACTIONS)}


class ClickForm(forms.Form):
    node = forms.IntegerField(required=False, min_value=0)
    number = forms.IntegerField(required=False, min_value=0, max_value=10**6)
    name = forms.CharField(required=False, max_length=300)
    attribute = forms.RegexField(r"^[\w-]*$", required=False, max_length=100)
    text = forms.CharField(required=False, max_length=20_000)
    value = forms.CharField(required=False, max_length=4000)


@project_view
def marking(request: ProjectRequest, project: Project) -> HttpResponse:
    prefetch_related_objects([project], "tasks")  # first, so that the screen still polls one that ends meanwhile
    classes = markable(project)
    if "HX-Request" in request.headers:  # the empty screen moves on as soon as there is something to check
        is_ready = classes and project.parameters.exists()
        return HttpResponseClientRefresh() if is_ready else HttpResponse(status=204)
    if not classes:
        is_busy = any(task.state == Task.State.OPEN for task in project.tasks.all())
        if not is_busy and project.pages.filter(kept=True, state=ProjectPage.State.FAILED).exists():
            return redirect("pages", project.pk)  # the reason is there
        return render(request, "marking/empty.html", {"is_busy": is_busy})
    first = next((it for it in classes if it.spec_version_id is None), classes[0])
    return redirect("annotator", project.pk, first.pk)


@project_view
def annotator(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    bench = _bench(request, project, class_id)
    if not bench.pages:
        return render(request, "marking/empty.html", {"bench": bench})
    if request.can_edit:
        sample_class(bench.page_class)
        mark_unasked(bench)
    return show(request, bench, "panel" if "HX-Request" in request.headers else "annotator")


@project_view
def chooser(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    bench = _bench(request, project, class_id)
    click = _click(bench, request.GET)
    slots = slots_here(bench)
    around = [click.page.node_ids[it] for it in (click.element, *click.element.iterancestors())][:4]
    taken = [(slot, node) for slot in slots for node, _ in slot.nodes if node in around]
    context = {
        "bench": bench,
        "choice": choice_at(click.page, click.node, click.text),
        "slots": sorted(slots, key=lambda slot: bool(slot.cells)),
        "taken": taken,
    }
    return render(request, "marking/chooser.html", context)


@project_view
@require_POST
def act(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    bench = _bench(request, project, class_id)
    action, steps, link = request.POST.get("action", ""), list(bench.lesson.steps), bench.teaching.item_link
    try:
        if action == "undo":
            bench.undo()
        elif action == "discard":
            bench.page_class.drafts.filter(user=request.user).delete()
            bench = _bench(request, project, class_id)
        elif action in ACTIONS:
            with bench.changing():
                ACTIONS[action](_click(bench, request.POST))
    except GidError as error:
        return show(request, _bench(request, project, class_id), "panel", error.message)
    if bench.lesson.steps != steps:
        start_opening_again(project, [bench.entry, *bench.pages], bench.lesson.steps)
    if bench.teaching.item_link and bench.teaching.item_link != link and not bench.on_items:
        paged = replace(bench.derived.spec, paging=bench.teaching.paging)
        start_sampling_items(bench.page_class, paged, bench.teaching.item_link, bench.page)
    tick_paging(bench)
    return show(request, bench, "panel")


@project_view
@require_POST
def save(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    bench = _bench(request, project, class_id)
    note = request.POST.get("note", "").strip()[:300]
    then = request.POST.get("then")
    # A class with nothing to mark must not bar the way to the others.
    is_passed_by = then == "next" or (then == "collect" and project.classes.exclude(spec_version=None).exists())
    try:
        if bench.teaching.parameter_ids() or bench.draft.base or not is_passed_by:
            mark_unseen_items(bench)
            save_draft(bench, Message("%(note)s", {"note": note}) if note else None, over_newer="over" in request.POST)
    except StaleVersionError as error:
        return show(request, bench, "annotator", error.message, status=409)
    if then == "collect":
        try:
            start_run(project, request.user)
        except RunGoingError:
            messages.info(request, _("The spec is saved. A run is already going, so the next one will use it."))
        return redirect("facts", project.pk)
    following = next_unmarked(project, bench.page_class) if then == "next" else None
    return redirect("annotator", project.pk, (following or bench.page_class).pk)


def _bench(request: ProjectRequest, project: Project, class_id: int) -> Bench:
    page_class = get_object_or_404(project.classes.select_related("spec_version"), pk=class_id)
    stored = page_class.pages.filter(snapshot__isnull=False).select_related("snapshot")
    entry = chosen(stored, request.GET["page"]) if "page" in request.GET else None
    bench = Bench(page_class, request.user, entry, items="items" in request.GET)
    if not bench.pages and (request.method == "POST" or "HX-Request" in request.headers):
        raise Http404
    return bench


def _click(bench: Bench, sent: Any) -> Click:
    given = cleaned(ClickForm(sent))
    snapshot = chosen(bench.project.snapshots.filter(pinned=True), sent.get("snapshot"))
    parameter = chosen(bench.project.parameters.all(), sent["parameter"]) if sent.get("parameter") else None
    return Click(bench, snapshot.pk, load_page(snapshot), parameter, given.pop("node"), **given)
