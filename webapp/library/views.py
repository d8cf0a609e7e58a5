from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import may_withdraw, user_of
from accounts.models import Role
from accounts.team_views import TeamRequest
from extraction.classes.signature import same_class
from extraction.running.joining import all_fields
from webapp.forms import chosen
from webapp.library.finding import library_of, search
from webapp.library.publishing import PublishForm
from webapp.library.using import use
from webapp.marking.models import SpecVersion
from webapp.pages.models import PageClass
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view, projects_of

SPECS_ON_A_SCREEN = 30
CLASSES_LOOKED_AT = 500


def library(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")[:300]
    found = search(user_of(request), query).select_related("author", "workspace").defer("spec", "search_text")
    listed = found.annotate(uses=Count("copies")).order_by("-published_at")
    page = Paginator(listed, SPECS_ON_A_SCREEN).get_page(request.GET.get("page"))
    return render(request, "library/library.html", {"page": page, "query": query})


def publication_page(request: HttpRequest, publication_id: int) -> HttpResponse:
    user = user_of(request)
    publication = get_object_or_404(library_of(user), pk=publication_id)
    classes = PageClass.objects.filter(project__in=projects_of(user, Role.EDITOR)).select_related("project")
    recent = classes.exclude(pk=publication.source_id or 0).order_by("-id")[:CLASSES_LOOKED_AT]
    context = {
        "publication": publication,
        "fields": all_fields(publication.spec),
        "classes": [it for it in recent if same_class(it.signature, publication.signature)],
        "may_withdraw": may_withdraw(user, publication.author_id, publication.workspace_id),
    }
    return render(request, "library/publication.html", context)


@require_POST
def withdraw(request: TeamRequest, publication_id: int) -> HttpResponse:
    publication = get_object_or_404(library_of(user_of(request)), pk=publication_id)
    if not may_withdraw(user_of(request), publication.author_id, publication.workspace_id):
        raise PermissionDenied
    if publication.workspace:
        request.team = publication.workspace
    publication.delete()
    messages.success(request, _("The spec is withdrawn. Those who took it keep their copies."))
    return redirect("library")


def _publish(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    page_class = get_object_or_404(project.classes, pk=class_id)
    version = get_object_or_404(SpecVersion, pk=page_class.spec_version_id)
    form = PublishForm(version, request.user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        published = library_of(request.user).filter(source=page_class).select_related("workspace")
        return render(request, "library/publish.html", {"form": form, "published": published})
    publication = form.publish()
    messages.success(request, _("Published. Gid will offer it to those whose pages match."))
    return redirect(publication)


publish = project_view(_publish, Role.EDITOR)


@project_view
@require_POST
def use_publication(request: ProjectRequest, project: Project, class_id: int) -> HttpResponse:
    page_class = get_object_or_404(project.classes, pk=class_id)
    use(chosen(library_of(request.user), request.POST.get("publication")), page_class, request.user)
    messages.success(request, _("The spec is yours now. Check its values, then collect."))
    return redirect("annotator", project.pk, page_class.pk)
