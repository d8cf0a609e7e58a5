"""A search finds both a site's list and the pages that it links to. Collected together, they give each row twice."""

from extraction.language.words import content_lemmas
from extraction.messages import Message, say
from extraction.pages.page import Page, site_of
from extraction.specs.format import FORMAT, Spec
from webapp.marking.lists import item_urls, lists_on
from webapp.pages.growing import subject_words
from webapp.pages.models import PageClass, ProjectPage
from webapp.projects.models import Project
from webapp.snapshots.store import load_page

LEAST_LINKS = 4
MOST_LINKS_TAKEN = 50


def prefer_items(project: Project, known_classes: set[int], query: str) -> list[Message]:
    """A new class that only lists another's pages is unticked, and the pages that it lists wait to be opened."""
    notes = []
    for index in project.classes.exclude(pk__in=known_classes):
        pages = [load_page(entry.snapshot) for entry in index.stored_pages() if entry.snapshot]
        links = {page: _listed_urls(page) for page in pages}
        items = _listed_class(index, [url for urls in links.values() for url in urls])
        if items is None:
            continue
        subject = subject_words(query)
        wanted = [url for page in pages if subject <= set(content_lemmas(page.title)) for url in links[page]]
        entries = [ProjectPage.at(project, url) for url in list(dict.fromkeys(wanted))[:MOST_LINKS_TAKEN]]
        ProjectPage.objects.bulk_create(entries, ignore_conflicts=True)
        index.pages.update(kept=False)
        notes.append(
            say(
                "%(index)s lists the pages of %(items)s, so it is unticked: otherwise rows would come twice.",
                index=index,
                items=items,
            )
        )
    return notes


def _listed_class(index: PageClass, urls: list[str]) -> PageClass | None:
    keys = [ProjectPage.at(index.project, url).key for url in urls]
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
