"""More pages for a class."""

from asgiref.sync import async_to_sync, sync_to_async

from extraction.classes.names import Matches
from extraction.fetching.fetcher import Fetcher
from extraction.fetching.growth import Growth, find_named
from extraction.language.words import content_lemmas, morphology
from extraction.messages import say
from extraction.pages.page import Page
from webapp.pages.classing import admit, parsed_pages, refresh
from webapp.pages.engines import engines_of
from webapp.pages.fetching import fetcher_for
from webapp.pages.models import PageClass, ProjectPage
from webapp.snapshots.store import load_page
from webapp.tasks.jobs import start_task
from webapp.tasks.models import Task

SAMPLE_SIZE = 8  # enough pages to tell the template from the values
STORED_OF_A_CLASS = 20  # the rest are kept as addresses
SEEDS = 10


def sample_class(page_class: PageClass) -> None:
    """Once for each class: find a few more pages to try the marks on."""
    if page_class.sampled or not PageClass.objects.filter(pk=page_class.pk, sampled=False).update(sampled=True):
        return
    missing = SAMPLE_SIZE - page_class.stored_pages().count()
    if missing > 0 and page_class.pages.exclude(url="").exists():
        stage = say("Looking for more pages like %(name)s…", name=page_class)
        start_task(page_class.project, stage, grow_class, class_id=page_class.pk, limit=missing, asked=False)


def grow_class(task: Task, class_id: int, limit: int, asked: bool = True) -> None:
    project = task.project
    page_class = project.classes.filter(pk=class_id).first()
    if page_class is None:  # merged into another meanwhile
        return
    members = parsed_pages(page_class, STORED_OF_A_CLASS)
    others = project.pages.filter(snapshot__isnull=False).exclude(page_class=page_class).select_related("snapshot")
    if asked:
        page_class.pages.filter(unticked_sample=True).update(kept=True, unticked_sample=False)
    fetcher = fetcher_for(project)
    growth = Growth(
        fetcher,
        members,
        list(project.pages.filter(is_item=False).values_list("url", flat=True)),
        limit,
        browser=True,
        engines=engines_of(project) if asked and project.query else None,
        terms=[" ".join(it.name for it in project.parameters.filter(accepted=True)[:3]), project.query],
        seeds=[load_page(entry.snapshot) for entry in others[:SEEDS] if entry.snapshot],
    )
    async_to_sync(_grow)(task, fetcher, growth, page_class, limit, asked)
    if asked and growth.stop:
        task.notes += [say("Pages added: %(count)s.", count=growth.found), growth.stop]


async def _grow(task: Task, fetcher: Fetcher, growth: Growth, page_class: PageClass, limit: int, asked: bool) -> None:
    async with fetcher:
        async for page in growth:
            is_stored = await page_class.stored_pages().acount() < STORED_OF_A_CLASS
            if is_stored:
                await fetcher.add_assets(page)
            await sync_to_async(task.report)(task.stage, growth.found, limit)
            if not await PageClass.objects.filter(pk=page_class.pk).aexists():  # merged into another meanwhile
                return
            await sync_to_async(_add)(page_class, page, asked=asked, is_stored=is_stored)


def _add(page_class: PageClass, page: Page, *, asked: bool, is_stored: bool) -> None:
    # A page that nobody asked for only serves the preview, unless its title shows that it answers the query.
    kept = asked or (_is_about(page_class.project.query, page) and page_class.run_pages().exists())
    entry = ProjectPage.at(page_class.project, page.url, page_class=page_class, kept=kept, unticked_sample=not kept)
    if page_class.project.pages.filter(key=entry.key, is_item=False).exists():
        return
    if is_stored:
        admit(entry, page)
    else:
        entry.title, entry.state = page.title[:300], ProjectPage.State.LISTED
        entry.save()


def _is_about(query: str, page: Page) -> bool:
    return not subject_words(query).isdisjoint(content_lemmas(page.title))


def subject_words(query: str) -> set[str]:
    """«Купить» is in the title of every page of a shop, so verbs do not count."""
    return {word for word in content_lemmas(query) if morphology().parse(word)[0].tag.POS != "INFN"}


def add_named_pages(task: Task, class_id: int, names: list[str], only: bool) -> None:
    page_class = task.project.classes.filter(pk=class_id).first()
    if page_class is None:  # merged into another meanwhile
        return
    members = parsed_pages(page_class, STORED_OF_A_CLASS)
    matches = async_to_sync(_match)(fetcher_for(task.project), members, names)
    entries = {
        link.url: ProjectPage.at(
            task.project, link.url, page_class=page_class, title=name, state=ProjectPage.State.LISTED
        )
        for name, link in matches.matched.items()
    }
    if only and entries:
        page_class.run_pages().update(kept=False)
    ProjectPage.objects.bulk_create(
        entries.values(),
        update_conflicts=True,
        update_fields=["kept", "page_class"],
        unique_fields=["project", "key", "is_item"],
    )
    refresh(page_class)
    task.notes.append(say("Names matched: %(count)s of %(total)s.", count=len(matches.matched), total=len(names)))
    for name, links in matches.ambiguous.items():
        offered = [ProjectPage.at(task.project, it.url, title=it.text, kept=False) for it in links]
        for entry in offered:
            entry.page_class, entry.state = page_class, ProjectPage.State.LISTED
        ProjectPage.objects.bulk_create(offered, ignore_conflicts=True)
        titles = "; ".join(link.text for link in links)
        task.notes.append(
            say("“%(name)s” fits several pages. Tick the right one: %(titles)s.", name=name, titles=titles)
        )
    if matches.missing:
        task.notes.append(say("The site has no link for: %(names)s.", names=", ".join(matches.missing)))


async def _match(fetcher: Fetcher, members: list[Page], names: list[str]) -> Matches:
    async with fetcher:
        return await find_named(fetcher, members, names, browser=True)
