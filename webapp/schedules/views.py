from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from extraction.messages import say
from webapp.alerts.forms import RuleForm
from webapp.alerts.watching import headline
from webapp.forms import cleaned
from webapp.pages.jobs import find_pages
from webapp.pages.models import ProjectPage
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, back, project_view
from webapp.schedules.forms import TimingForm
from webapp.schedules.models import Schedule, set_schedule
from webapp.tasks.jobs import start_task

GAPS_SHOWN = 10


@project_view
def schedule(request: ProjectRequest, project: Project) -> HttpResponse:
    form = TimingForm(request.POST if request.method == "POST" else None, Schedule.of(project).timing)
    if not form.is_valid():
        return _screen(request, form=form)
    set_schedule(project, form.timing, **{name: name in request.POST for name in ("finds_pages", "proposes_sites")})
    messages.success(request, _("Saved."))
    return redirect("schedule", project.pk)


@project_view
@require_POST
def pick_timing(request: ProjectRequest, project: Project) -> HttpResponse:
    """From the short menu on the Facts screen."""
    cleaned(form := TimingForm(request.POST, Schedule.of(project).timing))
    set_schedule(project, form.timing)
    return back(request)


@project_view
@require_POST
def add_rule(request: ProjectRequest, project: Project) -> HttpResponse:
    form = RuleForm(project, request.user, request.POST)
    if not form.is_valid():
        return _screen(request, rule_form=form)
    form.save()
    return redirect("schedule", project.pk)


@project_view
@require_POST
def decide_on_site(request: ProjectRequest, project: Project, site_id: int) -> HttpResponse:
    proposed = get_object_or_404(project.proposed_sites, pk=site_id)
    project.proposed_sites.filter(pk=site_id).update(is_open=False)
    if "take" not in request.POST:
        return redirect("schedule", project.pk)
    entry = ProjectPage.at(project, proposed.url, title=proposed.title)
    ProjectPage.objects.bulk_create([entry], ignore_conflicts=True)
    start_task(project, say("Opening the pages…"), find_pages, query="")
    return redirect("pages", project.pk)


def _screen(request: ProjectRequest, form: TimingForm | None = None, rule_form: RuleForm | None = None) -> HttpResponse:
    project = request.project
    current = Schedule.of(project)
    context = {
        "schedule": current,
        "form": form or TimingForm(timing=current.timing),
        "gaps": project.gaps.all()[:GAPS_SHOWN],
        "sites": project.proposed_sites.filter(is_open=True),
        "rule_form": rule_form or RuleForm(project, request.user),
        "has_spec": project.spec_versions.exists(),
        "rules": [(rule, headline(rule)) for rule in project.rules.select_related("parameter", "user")],
    }
    return render(request, "schedules/schedule.html", context)
