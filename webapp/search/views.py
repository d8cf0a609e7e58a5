from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import user_of
from webapp.forms import chosen
from webapp.projects.scope import projects_of
from webapp.search import index

HITS_ON_A_SCREEN = 20


def search(request: HttpRequest) -> HttpResponse:
    projects, query = projects_of(user_of(request)), request.GET.get("q", "").strip()
    project = chosen(projects, request.GET["project"]) if request.GET.get("project") else None
    lemmas = index.query_lemmas(query)
    found = index.find(lemmas, [project.pk] if project else list(projects.values_list("pk", flat=True)))
    page = Paginator(found, HITS_ON_A_SCREEN).get_page(request.GET.get("page"))
    context = {
        "query": query,
        "project": project,
        "page": page,
        "hits": index.hits(list(page), lemmas),
        "is_cut": len(found) == index.MOST_HITS,
    }
    return render(request, "search/search.html", context)
