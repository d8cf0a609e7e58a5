from itertools import groupby

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from extraction.messages import GidError, say
from extraction.specs.files import MAX_SPEC_BYTES, dump_spec
from webapp.forms import chosen
from webapp.marking.models import SpecVersion
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.versions.comparing import compare
from webapp.versions.history import portable, restore
from webapp.versions.importing import import_spec

VERSIONS_ON_A_CARD = 5
VERSIONS_ON_A_SCREEN = 50


@project_view
def specs(request: ProjectRequest, project: Project) -> HttpResponse:
    place = Window(RowNumber(), partition_by=F("page_class"), order_by="-id")
    latest = _listed(project).annotate(place=place).filter(place__lte=VERSIONS_ON_A_CARD).order_by("page_class", "-id")
    cards = [(page_class, list(versions)) for page_class, versions in groupby(latest, lambda it: it.page_class)]
    return render(request, "versions/specs.html", {"cards": cards, "classes": project.classes.all()})


@project_view
def class_versions(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    page_class = get_object_or_404(project.classes, pk=class_id, spec_version__isnull=False)
    versions = _listed(project).filter(page_class=page_class)
    page = Paginator(versions, VERSIONS_ON_A_SCREEN).get_page(request.GET.get("page"))
    return render(request, "versions/class.html", {"page_class": page_class, "page": page})


@project_view
def compare_versions(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    """By default the current version, beside the one before it."""
    page_class = get_object_or_404(project.classes, pk=class_id)
    versions, asked = page_class.versions.all(), request.GET
    new = chosen(versions, asked.get("new", str(page_class.spec_version_id)))
    old = chosen(versions, asked["old"]) if "old" in asked else versions.filter(pk__lt=new.pk).first() or new
    context = {"page_class": page_class, "old": old, "new": new, "comparisons": compare(old, new)}
    return render(request, "versions/compare.html", context | {"versions": versions.values("pk", "number")})


@project_view
def download_spec(request: ProjectRequest, project: Project, version_id: int) -> HttpResponse:
    version = get_object_or_404(project.spec_versions, pk=version_id)
    stem = project.slug or "spec"
    disposition = content_disposition_header(True, f"{stem}-v{version.number}.json")
    return HttpResponse(dump_spec(portable(version)), "application/json", headers={"Content-Disposition": disposition})


@project_view
@require_POST
def restore_version(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    versions = get_object_or_404(project.classes, pk=class_id).versions.all()
    version, base = chosen(versions, request.POST.get("version")), chosen(versions, request.POST.get("base"))
    restore(version, request.user, base_id=base.pk)
    messages.success(request, _("The spec is rolled back. The next run will use it."))
    return redirect("specs", project.pk)


@project_view
@require_POST
def import_file(request: ProjectRequest, project: Project) -> HttpResponse:
    if not (files := request.FILES.getlist("file")):
        raise GidError(say("Choose a spec file first."))
    page_class = chosen(project.classes.all(), request.POST["class"]) if request.POST.get("class") else None
    version = import_spec(project, files[0].read(MAX_SPEC_BYTES + 1), request.user, page_class)
    messages.success(request, _("The spec is yours now. Check its values, then collect."))
    return redirect("annotator", project.pk, version.page_class_id)


def _listed(project: Project) -> QuerySet[SpecVersion]:
    versions = project.spec_versions.filter(page_class__isnull=False).select_related("author", "page_class", "origin")
    return versions.defer("spec", "teaching")
