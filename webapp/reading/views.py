"""A project's documents by topic, as a list and as a graph."""

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.reading.models import Documents, Relation, Shelf, Topic

DOCUMENTS_ON_A_SCREEN = 20
DOCUMENTS_IN_GRAPH = 150
MOST_GISTS = 100


class Browsing:
    """The topics beside a list, and the one that is picked. One that is gone since the link was made shows all."""

    def __init__(self, request: ProjectRequest) -> None:
        self.project = request.project
        examples = Count("filings", filter=Q(filings__by_user=True))
        topics = self.project.topics.annotate(size=Count("filings"), examples=examples)
        self.topics = list(topics.order_by("-size", "id"))
        self.taught = [topic for topic in self.topics if topic.examples]
        self.topic: Topic | None = next((it for it in self.topics if str(it.pk) == request.GET.get("topic")), None)
        self.shelf = Shelf.objects.filter(pk=self.project.pk).first()

    def documents(self) -> Documents:
        read = self.project.documents.read().prefetch_related("filings__topic")
        return read.filter(filings__topic=self.topic) if self.topic else read


@project_view
def by_topic(request: ProjectRequest, project: Project) -> HttpResponse:
    browsing = Browsing(request)
    page = Paginator(browsing.documents(), DOCUMENTS_ON_A_SCREEN).get_page(request.GET.get("page"))
    return render(request, "reading/list.html", {"tab": "list", "browsing": browsing, "page": page})


@project_view
def graph(request: ProjectRequest, project: Project) -> HttpResponse:
    browsing = Browsing(request)
    documents = list(browsing.documents()[:DOCUMENTS_IN_GRAPH])
    relations = Relation.objects.filter(document__in=documents, other__in=documents)
    edges = {tuple(sorted((it.document_id, it.other_id))): it for it in relations}
    drawing = {
        "nodes": [
            {
                "id": document.pk,
                "title": str(document),
                "url": document.get_absolute_url(),
                "summary": document.summary,
                "topics": [{"name": it.topic.name, "hue": it.topic.hue} for it in document.filings.all()],
            }
            for document in documents
        ],
        "edges": [{"ends": ends, "strength": it.strength, "shared": it.shared} for ends, it in edges.items()],
    }
    context = {"tab": "graph", "browsing": browsing, "drawing": drawing, "limit": DOCUMENTS_IN_GRAPH}
    return render(request, "reading/graph.html", context)


@project_view
def progress(request: ProjectRequest, project: Project) -> HttpResponse:
    """Polled while the workers are behind. A user who is `busy` with the screen is offered the news, not reloaded."""
    is_behind = Shelf.objects.filter(pk=project.pk, changes__gt=0).exists()
    if not is_behind and "busy" not in request.GET:
        return HttpResponseClientRefresh()
    unread = project.documents.filter(changes__gt=0).count()
    return render(request, "reading/progress.html", {"is_behind": is_behind, "unread": unread})


@project_view
def gists(request: ProjectRequest, project: Project) -> HttpResponse:
    """The summaries that a card of the Pages screen was drawn without."""
    ids = [sent for sent in request.GET.getlist("page")[:MOST_GISTS] if sent.isdecimal() and len(sent) < 19]
    return render(
        request, "reading/gists.html", {"entries": project.pages.filter(pk__in=ids).select_related("document")}
    )
