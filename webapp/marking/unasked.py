"""What Gid marks and ticks by itself, for the user to confirm."""

from msgspec.structs import replace

from extraction.domain.automark import Wanted, propose_marks
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.records.paging import next_link
from extraction.specs.apply import Row, apply_spec
from extraction.specs.format import Paging
from webapp.marking.bench import Bench
from webapp.marking.jobs import start_trying_scroll
from webapp.marking.list_actions import take_records
from webapp.marking.lists import is_data_list, is_squeezed, lists_on, paging_on
from webapp.marking.teaching import untaught
from webapp.pages.indexes import PAGES_OF_A_FOUND_LIST
from webapp.pages.models import key_of
from webapp.parameters.models import Parameter
from webapp.tasks.models import Task

OTHER_LAYOUTS = 2
PAGES_WITH_GAPS_READ = 8


def mark_unasked(bench: Bench) -> None:
    """On opening a class. A data file, or a page that is nothing but a list, comes with its records taken."""
    is_untouched = not (bench.draft.undo or bench.draft.base or bench.on_items)
    is_new = is_untouched and bench.lesson.pages_looked_at != len(bench.pages)
    if is_new:  # pages that have come since the last look may show a second layout
        bench.draft.teaching = untaught()
        bench.lesson.pages_looked_at = len(bench.pages)
    if mark_by_itself(bench) or (is_new and bench.draft.pk):
        bench.save()
    elif bench.is_as_saved:
        bench.derive(bench.lesson)  # the learner remembers each field, so the first click waits for its own alone
    if is_new and ((is_data_list(bench.page) and not bench.parameters) or is_squeezed(bench.derived.spec, bench.page)):
        with bench.changing():
            bench.lesson.marks.clear()
            take_records(bench, lists_on(bench.page)[0])
    tick_paging(bench)


def tick_paging(bench: Bench) -> None:
    """One who takes a list wants all of it. A saved spec, and a file that needs no network, stay as they are."""
    teaching, rows = bench.teaching, bench.derived.spec.rows
    if bench.draft.base or bench.on_items or teaching.paging or teaching.paging_is_decided:
        return
    if not (rows and bench.entry.url) or _has_pasted_pages(bench):
        return
    if paging := paging_on(bench.page) or (Paging("scroll") if bench.page_class.grows_on_scroll else None):
        teaching.paging = replace(paging, max_pages=PAGES_OF_A_FOUND_LIST) if bench.project.query else paging
        teaching.paging_is_decided = True
        bench.save()
    elif not is_data_list(bench.page):
        start_trying_scroll(bench.page_class, bench.entry, rows)


def mark_by_itself(bench: Bench) -> bool:
    """Offer ready marks for the parameters that have none. Says whether any were found."""
    if is_data_list(bench.page):
        return False
    lesson, pages = bench.lesson, list(bench.pages.values())
    taught = bench.teaching.page.parameter_ids() | lesson.parameter_ids() | set(lesson.looked_for)
    wanted = [it for it in bench.parameters.values() if it.pk not in taught]
    lesson.looked_for += [it.pk for it in wanted]
    if not (wanted and _propose(bench, wanted, sorted(pages, key=lambda page: page is not bench.page))):
        return False
    for _ in range(OTHER_LAYOUTS):
        # A value that the learned path misses on a page that does state it shows a second layout.
        spec = bench.derive(lesson).spec
        marked = [it for it in wanted if it.name in {field.name for field in spec.fields if not field.in_row}]
        gaps = {page: _missing(marked, apply_spec(spec, page, 1)) for page in pages}
        worst = sorted(gaps, key=lambda page: -len(gaps[page]))[:PAGES_WITH_GAPS_READ]
        if not any(gaps[page] and _propose(bench, gaps[page], [page]) for page in worst):
            break
    return True


def mark_unseen_items(bench: Bench) -> None:
    """One who asks for each record's page and never looks at one still wants its parameters."""
    if bench.teaching.item_link and not (bench.teaching.item.looked_for or bench.is_as_saved):
        items = Bench(bench.page_class, bench.draft.user, items=True)
        items.draft = bench.draft
        if items.pages:
            mark_by_itself(items)
        elif bench.project.tasks.filter(state=Task.State.OPEN).exists():
            raise GidError(say("The records' pages are still being opened. Confirm when they have come."))


def _has_pasted_pages(bench: Bench) -> bool:
    """Then the user has chosen which pages of the list to read, as with `?page={1..5}`."""
    following = "" if bench.project.query else next_link(bench.page)
    return bench.page_class.run_pages().filter(key=key_of(following)).exists() if following else False


def _propose(bench: Bench, parameters: list[Parameter], pages: list[Page]) -> bool:
    snapshot_ids = {page: entry.snapshot_id or 0 for entry, page in bench.pages.items()}
    ids = {it.name: it.pk for it in parameters}
    examples = propose_marks([Wanted(it.name, it.variants, it.type, it.examples) for it in parameters], pages)
    for example in examples:
        markings = {ids[name]: marking for name, marking in example.markings.items()}
        bench.lesson.marks.setdefault(snapshot_ids[example.page], {}).update(markings)
    return bool(examples)


def _missing(parameters: list[Parameter], rows: list[Row]) -> list[Parameter]:
    return [it for it in parameters if not (rows and rows[0][it.name].texts)]
