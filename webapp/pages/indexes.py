"""A search finds both a site's list and the pages that it links to. Collected together, they give each row twice."""

from extraction.language.words import content_lemmas
from extraction.messages import Message, say
from extraction.pages.page import Page, site_of
from extraction.specs.format import FORMAT, Item, Spec
from webapp.marking.lists import item_urls, lists_on, paging_on
from webapp.pages.growing import subject_words
from webapp.pages.models import PageClass, ProjectPage, key_of
from webapp.pages.walking import item_addresses
from webapp.projects.models import Project
from webapp.snapshots.store import load_page
from webapp.tasks.jobs import start_task
from webapp.tasks.models import Task

LEAST_LINKS = 4
MOST_LINKS_TAKEN = 50
PAGES_OF_A_FOUND_LIST = 20  # nobody has chosen a site that a search found, so its whole archive is not read


def prefer_items(project: Project, known_classes: set[int], query: str) -> list[Message]:
    """A new class that only lists another's pages is unticked, and the pages that it lists wait to be opened."""
    notes = []
    for index in project.classes.exclude(pk__in=known_classes):
        pages = {load_page(entry.snapshot): entry.snapshot_id for entry in index.stored_pages() if entry.snapshot}
        links = {page: _listed_urls(page) for page in pages}
        items = _listed_class(index, [url for urls in links.values() for url in urls])
        if items is None:
            continue
        subject = subject_words(query)
        on_subject = [page for page in pages if links[page] and subject <= set(content_lemmas(page.title))]
        wanted = [url for page in on_subject for url in links[page]]
        entries = [ProjectPage.at(project, url) for url in list(dict.fromkeys(wanted))[:MOST_LINKS_TAKEN]]
        ProjectPage.objects.bulk_create(entries, ignore_conflicts=True)
        index.pages.update(kept=False)
        for page in on_subject:
            if len(links[page]) > MOST_LINKS_TAKEN or paging_on(page):
                stage = say("Going through the list %(name)s…", name=page.title[:100])
                start_task(project, stage, take_whole_list, snapshot_id=pages[page], class_id=items.pk)
        notes.append(
            say(
                "%(index)s lists the pages of %(items)s, so it is unticked: otherwise rows would come twice.",
                index=index,
                items=items,
            )
        )
    return notes


def take_whole_list(task: Task, snapshot_id: int, class_id: int) -> None:
    """The pages behind the links of a list and of its next pages join the class, by their addresses alone."""
    first = load_page(task.project.snapshots.get(pk=snapshot_id))
    found, paging = lists_on(first)[0], paging_on(first)
    assert found.link is not None
    spec = Spec(FORMAT, found.fields, found.rows, paging, item=Item(found.link, Spec(FORMAT, ())))
    urls = [it for it in item_addresses(task, spec, first.url, PAGES_OF_A_FOUND_LIST) if site_of(it) == first.site]
    if items := task.project.classes.filter(pk=class_id).first():  # unless it was merged into another meanwhile
        details = {"page_class": items, "state": ProjectPage.State.LISTED, "kept": items.run_pages().exists()}
        entries = [ProjectPage.at(task.project, url, **details) for url in urls]
        ProjectPage.objects.bulk_create(entries, ignore_conflicts=True)
        if task.project.runs.filter(started_at__gt=task.queued_at).exists():
            task.notes.append(say("More pages were found after the run began. Collect again to read them."))


def _listed_class(index: PageClass, urls: list[str]) -> PageClass | None:
    keys = list(map(key_of, urls))
    listed = index.project.pages.filter(key__in=keys, kept=True, is_item=False, page_class__isnull=False)
    classes = {entry.page_class for entry in listed}
    return classes.pop() if len(classes) == 1 and index not in classes else None


def _listed_urls(page: Page) -> list[str]:
    """A table holds facts of its own, wherever its rows lead."""
    for found in lists_on(page)[:1]:
        if found.link and found.rows.layout == "records":
            urls = [
                url for url in item_urls(Spec(FORMAT, (), found.rows), found.link, page) if site_of(url) == page.site
            ]
            return urls if len(urls) >= LEAST_LINKS else []
    return []
