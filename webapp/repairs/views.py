from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.repairs.models import Repair
from webapp.repairs.undoing import can_undo, undo


@project_view
def repair_page(request: ProjectRequest, project: Project, repair_id: int) -> HttpResponse:
    repair = get_object_or_404(project.repairs, pk=repair_id)
    parameters = project.parameters.in_bulk()
    findings = [(parameters.get(it.parameter_id), it) for it in sorted(repair.findings, key=lambda it: it.is_sure)]
    return render(
        request, "repairs/repair.html", {"repair": repair, "findings": findings, "can_undo": can_undo(repair)}
    )


@project_view
def mark_changed_page(request: ProjectRequest, project: Project, repair_id: int) -> HttpResponse:
    """Opens the annotator on a page that was stored since the change, of the kind that the question is about."""
    repair = get_object_or_404(project.repairs, pk=repair_id)
    depth = min(repair.findings, key=lambda it: it.is_sure).depth
    entry = repair.page_class.stored_pages(items=depth > 0).order_by("-kept", "-snapshot_id").first()
    return redirect(
        reverse("annotator", args=[project.pk, repair.page_class_id], query={"page": entry.pk} if entry else {})
    )


@project_view
@require_POST
def undo_repair(request: ProjectRequest, project: Project, repair_id: int) -> HttpResponse:
    undo(get_object_or_404(project.repairs, pk=repair_id), request.user)
    messages.success(request, _("The repair is undone, and Gid will not make it again."))
    return redirect("facts", project.pk)


@project_view
@require_POST
def dismiss(request: ProjectRequest, project: Project, repair_id: int) -> HttpResponse:
    repair = get_object_or_404(project.repairs, pk=repair_id)
    project.repairs.open().filter(pk=repair.pk).update(state=Repair.State.CLOSED)
    return redirect("facts", project.pk)
