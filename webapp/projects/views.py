from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import user_of, workspaces_of
from accounts.models import Role
from extraction.messages import GidError
from webapp import samples
from webapp.forms import chosen
from webapp.pages.box import BoxForm
from webapp.pages.forms import SiteAccessForm
from webapp.projects.creating import create_project
from webapp.projects.deleting import discard
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, owner_view, project_view, projects_of
from webapp.repairs.models import Repair
from webapp.templatetags.gid import said

PROJECTS_ON_A_SCREEN = 30


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "query"]


def dashboard(request: ProjectRequest) -> HttpResponse:
    user = user_of(request)
    workspaces = workspaces_of(user, Role.EDITOR).order_by("name")
    sent = request.POST.get("workspace") or request.GET.get("workspace")
    workspace = chosen(workspaces, sent) if sent else user.own_workspace
    box = BoxForm(user, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if box.is_valid():
        try:
            request.project = create_project(workspace, user, box.wish.name, box.wish)
        except GidError as error:
            box.add_error(None, said(error.message))
        else:
            for refusal in box.refused:
                messages.error(request, refusal)
            # Of one pasted address there is nothing to choose.
            is_one_page = len(box.wish.urls) == 1 and not (box.wish.files or box.refused)
            return redirect("marking" if is_one_page else "pages", request.project.pk)
    kept = Count("pages", filter=Q(pages__kept=True, pages__is_item=False))
    projects = projects_of(user).select_related("workspace", "fact_base").annotate(page_count=kept).order_by("-id")
    projects = projects.prefetch_related(Prefetch("repairs", Repair.objects.open(), "open_repairs"))
    projects = projects.prefetch_related("schedule", "health__verdict__run")
    context = {
        "box": box,
        "workspaces": workspaces,
        "workspace": workspace,
        "page": Paginator(projects, PROJECTS_ON_A_SCREEN).get_page(request.GET.get("page")),
        "sample_queries": samples.SAMPLE_QUERIES.items() if settings.SAMPLES_PORT else (),
    }
    return render(request, "projects/dashboard.html", context)


@project_view
def open_project(request: ProjectRequest, project: Project) -> HttpResponse:
    """At the step that the work has reached."""
    if project.runs.exists():
        return redirect("facts", project.pk)
    if project.spec_versions.exists() or project.classes.filter(drafts__user=request.user).exists():
        return redirect("marking", project.pk)
    if project.sources.exists():
        return redirect("feed", project.pk)
    return redirect("pages", project.pk)


@project_view
def project_settings(request: ProjectRequest, project: Project) -> HttpResponse:
    site_form = SiteAccessForm(request.POST if "origin" in request.POST else None)
    form = ProjectForm(request.POST if "name" in request.POST else None, instance=Project.objects.get(pk=project.pk))
    if form.is_valid():
        form.save()
    elif site_form.is_valid():
        site_form.save(project)
    else:
        return render(request, "projects/settings.html", {"form": form, "site_form": site_form})
    messages.success(request, _("Saved."))
    return redirect("project_settings", project.pk)


@project_view
@require_POST
def forget_site(request: ProjectRequest, project: Project, site_id: int) -> HttpResponse:
    get_object_or_404(project.sites, pk=site_id).delete()
    return redirect("project_settings", project.pk)


@owner_view
@require_POST
def delete_project(request: ProjectRequest, project: Project) -> HttpResponse:
    discard(project)
    messages.success(request, _("The project is deleted."))
    return redirect("dashboard")
