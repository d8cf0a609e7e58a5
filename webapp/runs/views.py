from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, back, project_view
from webapp.runs.control import cancel_run, pause_run, resume_run, retry_failures
from webapp.runs.models import Run, RunPage
from webapp.runs.starting import start_run

ROWS_A_SCREEN = 50
STOPS_SHOWN = 10
CONTROLS = {"pause": pause_run, "resume": resume_run, "cancel": cancel_run, "retry": retry_failures}


@project_view
def runs(request: ProjectRequest, project: Project) -> HttpResponse:
    context = {
        "page": Paginator(project.runs.select_related("started_by", "verdict"), ROWS_A_SCREEN).get_page(
            request.GET.get("page")
        ),
        "latest": project.runs.first(),
        "has_spec": project.classes.filter(spec_version__isnull=False).exists(),
    }
    return render(request, "runs/runs.html", context)


@project_view
@require_POST
def start(request: ProjectRequest, project: Project) -> HttpResponse:
    started = start_run(project, request.user, on_stored_pages="on_stored_pages" in request.POST)
    return redirect(started) if request.POST.get("then") == "run" else back(request)


@project_view
def progress(request: ProjectRequest, project: Project) -> HttpResponse:
    """Polled while a run is going. Screens listen to its event to show what has arrived."""
    response = render(request, "runs/progress.html")
    response["HX-Trigger"] = "run-progress"
    return response


@project_view
def run(request: ProjectRequest, project: Project, run_id: int) -> HttpResponse:
    shown = get_object_or_404(project.runs.select_related("started_by"), pk=run_id)
    state = request.GET.get("state", "")
    states = {"failures": RunPage.FAILURES, **{it: (it,) for it in RunPage.State.values}}.get(state)
    pages = shown.pages.defer("trail")
    paginator = Paginator(pages.filter(state__in=states) if states else pages, ROWS_A_SCREEN)
    context = {
        "run": shown,
        "is_latest": not project.runs.filter(pk__gt=run_id).exists(),
        "state": state if states else "",
        "counts": [(it.value, it.label, getattr(shown, it)) for it in RunPage.State],
        "page": paginator.get_page(request.GET.get("page")),
        "stops": pages.filter(stop__gt="")[:STOPS_SHOWN],
        "ways": [] if shown.is_going else _ways(shown),
        "parts": shown.parts.values("spec_version__number", "spec_version__page_class__name").order_by("id"),
    }
    return render(request, "runs/run.html", context)


@project_view
@require_POST
def control(request: ProjectRequest, project: Project, run_id: int) -> HttpResponse:
    act = CONTROLS.get(request.POST.get("action", ""))
    if act is None:
        raise Http404
    act(get_object_or_404(project.runs, pk=run_id))
    return back(request)


def _ways(finished: Run) -> list[tuple[str, object, int]]:
    read = finished.pages.exclude(via="")
    return list(read.values_list("via", "why").annotate(count=Count("id")).order_by("-count"))
