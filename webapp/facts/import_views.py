from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from extraction.messages import GidError, say
from webapp.facts.importing import remove_import, start_import
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view


@project_view
def imports(request: ProjectRequest, project: Project) -> HttpResponse:
    if request.method != "POST":
        return render(
            request, "facts/imports.html", {"tab": "imports", "files": project.imported_files.defer("content")}
        )
    if not (uploads := request.FILES.getlist("file")):
        raise GidError(say("Choose a file to import."))
    start_import(project, uploads[0], request.user)
    return redirect("facts", project.pk)


@project_view
@require_POST
def remove(request: ProjectRequest, project: Project, file_id: int) -> HttpResponse:
    remove_import(get_object_or_404(project.imported_files.defer("content"), pk=file_id))
    return redirect("fact_imports", project.pk)
