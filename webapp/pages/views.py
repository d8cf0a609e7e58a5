from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F, Min, Q, Window
from django.db.models.functions import RowNumber
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from extraction.exports import Column, Table
from extraction.messages import say
from extraction.values.types import Kind, ValueType
from webapp.downloads import download
from webapp.forms import cleaned
from webapp.pages import classing, forms
from webapp.pages.box import BoxForm, grant
from webapp.pages.growing import add_named_pages, grow_class
from webapp.pages.jobs import find_pages
from webapp.pages.models import PageClass, ProjectPage
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, back, project_view
from webapp.queues import QueueName
from webapp.tasks.jobs import start_task
from webapp.templatetags.gid import said

PAGES_ON_THE_ONLY_CARD = 6
PAGES_ON_A_CARD = 3  # so that the second site is in sight
PAGES_ON_A_SCREEN = 100
CLASSES_ON_A_SCREEN = 15
QUICK_GROWTH = 50  # more pages than this are looked for by the workers that do runs


@dataclass
class Card:
    page_class: PageClass | None  # none for the pages that are on their way or failed
    pages: list[ProjectPage]
    size: int
    kept: int


@project_view
def pages(request: ProjectRequest, project: Project) -> HttpResponse:
    box = BoxForm(request.user, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if box.is_valid():
        grant(project, box.wish)
        for refusal in box.refused:
            messages.error(request, refusal)
        return redirect("pages", project.pk)
    screen = Paginator(list(classing.ranked_classes(project)), CLASSES_ON_A_SCREEN).get_page(request.GET.get("page"))
    context = {"box": box, "cards": _cards(project, list(screen)), "screen": screen}
    return render(request, "pages/cards.html" if "HX-Request" in request.headers else "pages/pages.html", context)


def _cards(project: Project, classes: list[PageClass]) -> list[Card]:
    own = project.pages.filter(is_item=False)
    counts = own.order_by().values_list("page_class").annotate(size=Count("id"), on=Count("id", filter=Q(kept=True)))
    sizes = {class_id: (size, kept) for class_id, size, kept in counts}
    place = Window(RowNumber(), partition_by=F("page_class"), order_by="id")
    most = PAGES_ON_A_CARD if len(classes) > 1 else PAGES_ON_THE_ONLY_CARD
    wanted = own.exclude(unticked_sample=True, kept=False).select_related("document")
    shown = list(wanted.annotate(place=place).filter(place__lte=most))
    return [
        Card(page_class, [page for page in shown if page.page_class_id == class_id], *sizes[class_id])
        for page_class, class_id in [*((page_class, page_class.pk) for page_class in classes), (None, None)]
        if class_id in sizes
    ]


@project_view
def class_pages(request: ProjectRequest, project: Project, class_id: int | None = None) -> HttpResponse:
    page_class = get_object_or_404(project.classes, pk=class_id) if class_id else None
    found = project.pages.filter(page_class=page_class, is_item=False)
    page = Paginator(found.select_related("document"), PAGES_ON_A_SCREEN).get_page(request.GET.get("page"))
    card = Card(page_class, list(page), page.paginator.count, found.filter(kept=True).count())
    return render(request, "pages/class.html", {"card": card, "page": page})


@project_view
@require_POST
def keep_page(request: ProjectRequest, project: Project, page_id: int) -> HttpResponse:
    entry = get_object_or_404(project.pages, pk=page_id)
    project.pages.filter(pk=entry.pk).update(kept="kept" in request.POST, unticked_sample=False)
    return HttpResponse(status=204, headers={"HX-Trigger": "pages-changed"})


@project_view
def move_page(request: ProjectRequest, project: Project, page_id: int) -> HttpResponse:
    """A GET gives the choices. They come when a page's menu opens, or a screen would hold every class for each page."""
    entry = get_object_or_404(project.pages, pk=page_id)
    if request.method != "POST":
        others = [it for it in classing.ranked_classes(project) if it.pk != entry.page_class_id]
        mates = project.pages.filter(page_class=entry.page_class_id, is_item=False).exclude(pk=entry.pk)
        context = {"entry": entry, "others": others, "can_split": entry.snapshot_id and mates.exists()}
        return render(request, "pages/move.html", context)
    classing.move(entry, cleaned(forms.TargetForm(project, request.POST))["target"])
    return redirect("pages", project.pk)


@project_view
@require_POST
def retry(request: ProjectRequest, project: Project) -> HttpResponse:
    project.pages.filter(page_class=None, kept=True).update(state=ProjectPage.State.WAITING, problem=None)
    start_task(project, say("Opening the pages…"), find_pages, query="")
    return redirect("pages", project.pk)


@project_view
@require_POST
def keep_class(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    get_object_or_404(project.classes, pk=class_id).pages.filter(is_item=False).update(kept="kept" in request.POST)
    return back(request)


@project_view
@require_POST
def rename_class(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    page_class = get_object_or_404(project.classes, pk=class_id)
    page_class.name = cleaned(forms.ClassNameForm(request.POST))["name"]
    page_class.named_by_user = bool(page_class.name)
    page_class.save(update_fields=["name", "named_by_user"])
    classing.refresh(page_class)
    return back(request)


@project_view
def merge_class(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    """A GET gives the choices, as for moving a page."""
    source = get_object_or_404(project.classes, pk=class_id)
    if request.method != "POST":
        others = classing.ranked_classes(project).exclude(pk=source.pk)
        return render(request, "pages/merge.html", {"page_class": source, "others": others})
    classing.merge(source, cleaned(forms.TargetForm(project, request.POST))["target"] or source)
    return redirect("pages", project.pk)


@project_view
@require_POST
def grow(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    page_class = get_object_or_404(project.classes, pk=class_id)
    limit = cleaned(forms.GrowthForm(request.POST))["limit"]
    stage = say("Looking for more pages like %(name)s…", name=page_class)
    queue: QueueName = "interactive" if limit <= QUICK_GROWTH else "runs"
    start_task(project, stage, grow_class, queue, class_id=page_class.pk, limit=limit)
    return back(request)


@project_view
@require_POST
def add_names(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    page_class = get_object_or_404(project.classes, pk=class_id)
    stage = say("Matching the names to the site's links…")
    start_task(project, stage, add_named_pages, class_id=page_class.pk, **cleaned(forms.NamesForm(request.POST)))
    return back(request)


@project_view
def download_pages(request: ProjectRequest, project: Project) -> HttpResponseBase:
    columns = [
        Column(_("address"), ValueType(Kind.URL)),
        Column(_("title")),
        Column(_("class")),
        Column(_("kept"), ValueType(Kind.BOOLEAN)),
        Column(_("problem")),
    ]
    found = project.pages.filter(is_item=False).values_list("url", "title", "page_class__name", "kept", "problem")
    rows = ((url, title, name, kept, said(problem)) for url, title, name, kept, problem in found.iterator())
    return download(request, Table(columns, rows), "pages")


@project_view
def download_classes(request: ProjectRequest, project: Project) -> HttpResponseBase:
    columns = [
        Column(_("class")),
        Column(_("pages"), ValueType(Kind.INTEGER)),
        Column(_("sample"), ValueType(Kind.URL)),
    ]
    classes = classing.ranked_classes(project).annotate(
        size=Count("pages", filter=Q(pages__is_item=False)), sample=Min("pages__url")
    )
    return download(request, Table(columns, classes.values_list("name", "size", "sample")), "classes")
