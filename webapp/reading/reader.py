"""One document: the original beside the cleaned text, with the site's rules between them."""

from urllib.parse import urldefrag

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from extraction.classes.links import is_plain_page
from extraction.fetching.address import web_url
from extraction.messages import GidError, say
from extraction.pages.page import site_of
from extraction.reading.article import Article
from extraction.reading.rules import SiteRules, blocks_on
from webapp.administration.limits import require_storage
from webapp.pages.models import key_of
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.reading import site_rules
from webapp.reading.jobs import open_link
from webapp.reading.models import Document, Text
from webapp.reading.summarising import METHODS, method_named, summary_by
from webapp.reading.templatetags.reading import in_reader
from webapp.snapshots.models import Asset
from webapp.snapshots.store import load_page
from webapp.snapshots.views import inert_page
from webapp.tasks.jobs import start_task


@project_view
def reader(request: ProjectRequest, project: Project, document_id: int) -> HttpResponse:
    document = _document(project, document_id)
    if not (document.snapshot or document.is_read):
        return render(request, "reading/unopened.html", {"document": document, "url": document.url})
    rules = site_rules.rules_of(project.workspace_id, document.site)
    article = _article(document, rules)
    method = method_named(request.GET.get("method"))
    summary, refusal = document.summary, None
    if method != "ensemble" or document.changes:
        try:
            summary = summary_by(method, document, article)
        except GidError as error:
            summary, refusal = "", error.message
    context = {
        "document": document,
        "article": article,
        "rules": rules,
        "has_decisions": any(block.by_user for block in rules.blocks),
        "blocks": blocks_on(load_page(document.snapshot), rules) if document.snapshot else [],
        "methods": METHODS,
        "method": method,
        "summary": summary,
        "refusal": refusal,
        "topics": project.topics.all(),
        "relations": document.relations.select_related("other"),
    }
    return render(request, "reading/reader.html", context)


@project_view
def original(request: ProjectRequest, project: Project, document_id: int) -> HttpResponse:
    document = _document(project, document_id)
    snapshot = get_object_or_404(project.snapshots, pk=document.snapshot_id)
    # Most articles of a feed are stored without their styles, and borrow those of another.
    neighbours = project.documents.filter(site=document.site).values("snapshot")
    styled = Asset.objects.filter(snapshot__in=neighbours, mime="text/css").order_by("-id")
    lenders = list(styled.values_list("snapshot", flat=True)[:1])
    return inert_page(snapshot, link_url=lambda url: in_reader(url, project), lenders=lenders)


@project_view
@require_POST
def decide(request: ProjectRequest, project: Project, document_id: int) -> HttpResponse:
    document = _document(project, document_id)
    if "flip" in request.POST:
        site_rules.flip(document, request.POST["flip"])
    elif "forget" in request.POST:
        site_rules.forget_decisions(document)
    else:
        site_rules.confirm(document, request.POST.getlist("shown"))
    return redirect(reverse("reader", args=[project.pk, document.pk], query={"method": request.POST.get("method", "")}))


@project_view
def follow(request: ProjectRequest, project: Project) -> HttpResponse:
    """A page that the project has is opened at once. Fetching another takes a POST, and so an editor."""
    url = request.POST.get("url") or request.GET.get("url", "")
    web_url(url)
    url = urldefrag(url.strip()).url
    document = project.documents.filter(key=key_of(url)).first()
    if document and document.snapshot_id:
        return redirect(document)
    if request.method != "POST":
        return redirect(document) if document else render(request, "reading/unopened.html", {"url": url})
    if not is_plain_page(url):
        raise GidError(say("This link leads to a file or an action, not to a page to read. Open it on the site."))
    require_storage(project)
    with transaction.atomic():
        details = {"url": url, "site": site_of(url)[:300], "problem": None}
        document, _ = project.documents.update_or_create(key=key_of(url), defaults=details)
        start_task(project, say("Opening the page…"), open_link, document_id=document.pk)
    return redirect(document)


@project_view
def arrival(request: ProjectRequest, project: Project, document_id: int) -> HttpResponse:
    """Polled while the page behind a link is on its way."""
    document = _document(project, document_id)
    return HttpResponseClientRefresh() if document.snapshot or document.problem else HttpResponse(status=204)


def _document(project: Project, document_id: int) -> Document:
    documents = project.documents.select_related("snapshot").prefetch_related("filings__topic")
    return get_object_or_404(documents, pk=document_id)


def _article(document: Document, rules: SiteRules) -> Article:
    """A flipped block shows at once, before the workers have been through the site's pages."""
    if document.snapshot and (document.changes or not document.is_read):
        from extraction.reading.cleaning import clean  # slow to import

        return clean(load_page(document.snapshot), rules)
    return Text.objects.defer("terms").get(document=document).article
