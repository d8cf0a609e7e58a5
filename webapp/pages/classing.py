"""Which class a page belongs to, and the user's corrections."""

from django.db import transaction
from django.db.models import Min, QuerySet

from extraction.classes.naming import url_pattern
from extraction.classes.signature import same_class, signature, similarity
from extraction.messages import GidError, say
from extraction.pages.page import Page
from webapp.pages.models import PageClass, ProjectPage
from webapp.projects.models import Project
from webapp.snapshots.store import load_page, store_pages

NAMING_SAMPLE = 200


def ranked_classes(project: Project) -> QuerySet[PageClass]:
    """In the order of the search's hits, not of their arrival."""
    return project.classes.annotate(first=Min("pages__id")).filter(first__isnull=False).order_by("first")


def loaded_pages(page_class: PageClass, limit: int, *, items: bool = False) -> dict[ProjectPage, Page]:
    return {it: load_page(it.snapshot) for it in page_class.stored_pages(items=items)[:limit] if it.snapshot}


def parsed_pages(page_class: PageClass, limit: int, *, items: bool = False) -> list[Page]:
    return list(loaded_pages(page_class, limit, items=items).values())


def admit(entry: ProjectPage, page: Page) -> None:
    """Store what was fetched or uploaded for an entry. One that has no class yet gets one."""
    found = signature(page)
    with transaction.atomic():
        # Locked, so that two workers do not open two classes for one template.
        project = Project.objects.select_for_update(no_key=True).get(pk=entry.project_id)
        if entry.pk:  # while the page was on its way, it may have been moved, merged into another class, or removed
            try:
                entry.refresh_from_db(fields=["page_class"])
            except ProjectPage.DoesNotExist:
                return
        entry.page_class = entry.page_class or _class_like(project, found)
        entry.snapshot = store_pages(project, [page], pinned=True)[0]
        entry.title, entry.state, entry.problem = page.title[:300] or entry.title, ProjectPage.State.READY, None
        # The user may have kept or dropped the page while it was on its way.
        entry.save(update_fields=["page_class", "snapshot", "title", "state", "problem"] if entry.pk else None)
        refresh(entry.page_class)


def refresh(page_class: PageClass) -> None:
    """After its pages change. A class that holds neither pages nor work disappears."""
    pages = list(page_class.pages.filter(is_item=False).select_related("snapshot")[:NAMING_SAMPLE])
    if not pages and not page_class.versions.exists():
        page_class.delete()
    elif pages and not page_class.named_by_user:
        addresses = (page.url or (page.snapshot.url if page.snapshot else "") for page in pages)
        page_class.name = (url_pattern(addresses) or str(pages[0]))[:300]
        page_class.save(update_fields=["name"])


@transaction.atomic
def move(entry: ProjectPage, target: PageClass | None) -> None:
    """With no target, the page is split off into a class of its own."""
    if target is None:
        if entry.snapshot is None:
            raise GidError(say("Only a page that has been fetched can start a class."))
        target = entry.project.classes.create(signature=signature(load_page(entry.snapshot)), sampled=True)
    source, entry.page_class = entry.page_class, target
    entry.state = ProjectPage.State.READY if entry.snapshot_id else ProjectPage.State.LISTED
    entry.problem = None
    entry.save()
    refresh(target)
    if source and source != target:
        refresh(source)


@transaction.atomic
def merge(source: PageClass, target: PageClass) -> None:
    if source == target:
        return
    if _work_in(source) > _work_in(target):
        source, target = target, source
    source.pages.update(page_class=target)
    refresh(source)
    refresh(target)


def _work_in(page_class: PageClass) -> tuple[bool, bool]:
    """A saved spec outweighs clicks. Marks that Gid made by itself count for nothing, since it makes them again."""
    return page_class.spec_version_id is not None, any(draft.undo for draft in page_class.drafts.all())


def _class_like(project: Project, found: tuple[int, ...]) -> PageClass:
    alike = [page_class for page_class in project.classes.all() if same_class(page_class.signature, found)]
    if not alike:
        return project.classes.create(signature=found)
    return max(alike, key=lambda page_class: similarity(page_class.signature, found))
