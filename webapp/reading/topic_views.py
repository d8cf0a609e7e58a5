from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from webapp.forms import chosen, cleaned
from webapp.pages.box import Wish, grant
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, back, project_view
from webapp.reading import topics

KEYWORDS_IN_QUERY = 3


@project_view
@require_POST
def file_document(request: ProjectRequest, project: Project, document_id: int) -> HttpResponse:
    document = get_object_or_404(project.documents.read(), pk=document_id)
    ticked = [chosen(project.topics.all(), sent) for sent in request.POST.getlist("topics")]
    topics.file_under(document, ticked, cleaned(topics.FilingForm(request.POST))["name"])
    return back(request)


@project_view
@require_POST
def rename_topic(request: ProjectRequest, project: Project, topic_id: int) -> HttpResponse:
    topics.rename(get_object_or_404(project.topics, pk=topic_id), cleaned(topics.NameForm(request.POST))["name"])
    return back(request)


@project_view
@require_POST
def remove_topic(request: ProjectRequest, project: Project, topic_id: int) -> HttpResponse:
    topics.remove(get_object_or_404(project.topics, pk=topic_id))
    return redirect("reading", project.pk)


@project_view
@require_POST
def regroup(request: ProjectRequest, project: Project) -> HttpResponse:
    topics.regroup(project)
    return redirect("reading", project.pk)


@project_view
@require_POST
def find_more(request: ProjectRequest, project: Project, topic_id: int) -> HttpResponse:
    topic = get_object_or_404(project.topics, pk=topic_id)
    grant(project, Wish(" ".join(topic.keywords[:KEYWORDS_IN_QUERY])[:300] or topic.name, engines=project.engines))
    return redirect("pages", project.pk)
