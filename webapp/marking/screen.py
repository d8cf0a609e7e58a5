"""What the annotator shows, and which class comes next."""

import msgspec
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from extraction.messages import Message
from extraction.pages.page import Page
from extraction.pages.tree import HIDDEN
from webapp.marking.bench import Bench
from webapp.marking.lists import offers, paging_on, record_links
from webapp.marking.preview import preview
from webapp.pages.classing import ranked_classes
from webapp.pages.models import PageClass
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest

PROPOSALS_SHOWN = 12
FRAMES_SHOWN = 8


def show(
    request: ProjectRequest, bench: Bench, template: str, error: Message | None = None, status: int = 200
) -> HttpResponse:
    project, entry, shown = bench.project, bench.entry, preview(bench)
    found_lists = offers(bench.page)
    on_list_page = bench.teaching.page.parameter_ids() if bench.on_items else bench.teaching.item.parameter_ids()
    canvas = {
        "snapshot": entry.snapshot_id,
        "source": reverse("snapshot", args=[project.pk, entry.snapshot_id]),
        "hidden": bench.lesson.hidden.get(entry.snapshot_id or 0, []),
        "marks": [
            {"id": it.parameter.pk, "name": it.parameter.name, "hue": it.parameter.hue, "nodes": it.nodes}
            for it in shown.slots
        ],
        "lists": [offer.nodes for offer in found_lists],
    }
    context = {
        "bench": bench,
        "entry": entry,
        "preview": shown,
        "slots": [it for it in shown.slots if it.field or it.parameter.pk not in on_list_page],
        "canvas": msgspec.json.encode(canvas).decode(),
        "offers": found_lists,
        "frames": _frame_addresses(bench.page),
        "has_paging": bool(bench.derived.spec.rows and paging_on(bench.page)),
        "has_links": bool(record_links(bench.derived.spec, bench.page)),
        "has_items": bool(bench.teaching.item_link) and bench.page_class.stored_pages(items=True).exists(),
        "proposals": project.parameters.filter(accepted=False)[:PROPOSALS_SHOWN],
        "classes": markable(project),
        "following": next_unmarked(project, bench.page_class),
        "is_stale": bench.draft.base_id != bench.page_class.spec_version_id,
        "error": error,
    }
    return render(request, f"marking/{template}.html", context, status=status)


def markable(project: Project) -> list[PageClass]:
    with_pages = project.pages.filter(kept=True, snapshot__isnull=False).values("page_class")
    return list(ranked_classes(project).filter(pk__in=with_pages))


def next_unmarked(project: Project, current: PageClass) -> PageClass | None:
    classes = markable(project)
    later = classes[classes.index(current) + 1 :] if current in classes else classes
    return next((it for it in later if it.spec_version_id is None), None)


def _frame_addresses(page: Page) -> list[str]:
    """Of the visible frames that were not written into the page: other sites' frames, and those of a saved file."""
    links = page.root.xpath(f"(//iframe | //frame)[not(ancestor-or-self::*[@{HIDDEN}])]/@src[normalize-space()]")
    addresses = dict.fromkeys(page.absolute(str(link)) for link in links)
    return [it for it in addresses if it.startswith(("http://", "https://"))][:FRAMES_SHOWN]
