"""One person at one class: their draft, and the page in front of them."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from django.db import transaction

from accounts.models import User
from extraction.domain.automark import Wanted, propose_marks
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.specs.apply import Row, apply_spec
from webapp.marking.deriving import Derived, derive, evidence
from webapp.marking.lists import is_data_list
from webapp.marking.models import Draft
from webapp.marking.teaching import Lesson, Teaching, untaught
from webapp.marking.versions import teaching_of
from webapp.pages.models import PageClass, ProjectPage
from webapp.parameters.models import Parameter
from webapp.snapshots.store import load_page
from webapp.tasks.models import Task

UNDO_STEPS = 50
OTHER_LAYOUTS = 2
PAGES_WITH_GAPS_READ = 8


class Bench:
    def __init__(self, page_class: PageClass, user: User, entry: ProjectPage | None = None, *, items: bool = False):
        self.page_class, self.project, self._entry = page_class, page_class.project, entry
        self.on_items = entry.is_item if entry else items
        self.draft = _draft(page_class, user)

    @property
    def teaching(self) -> Teaching:
        return self.draft.teaching

    @property
    def lesson(self) -> Lesson:
        return self.teaching.item if self.on_items else self.teaching.page

    @cached_property
    def parameters(self) -> dict[int, Parameter]:
        return {it.pk: it for it in self.project.parameters.filter(accepted=True)}

    @cached_property
    def pages(self) -> dict[ProjectPage, Page]:
        pages = evidence(self.page_class, items=self.on_items)
        if self._entry and self._entry.snapshot:
            pages.setdefault(self._entry, load_page(self._entry.snapshot))
        return pages

    @property
    def entry(self) -> ProjectPage:
        """The page that was asked for, or else the one with the most marks."""
        return self._entry or max(self.pages, key=lambda it: len(self.lesson.marks.get(it.snapshot_id or 0, ())))

    @property
    def page(self) -> Page:
        return self.pages[self.entry]

    @property
    def is_as_saved(self) -> bool:
        if self.draft.pk or self.draft.base is None:
            return False
        return self.teaching.parameter_ids() & self.parameters.keys() <= set(self.draft.base.binding.values())

    @cached_property
    def derived(self) -> Derived:
        """Until something is changed, it is the saved spec itself that is shown."""
        teaching, saved = self.teaching, self.draft.base
        if saved and self.is_as_saved:
            teaching = teaching_of(saved.spec, saved.binding)
        return derive(teaching.item if self.on_items else teaching.page, self.parameters, list(self.pages.values()))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One step that can be undone. It is kept only if a spec can still be derived after it."""
        before = copy.deepcopy(self.teaching)
        yield
        if self.teaching == before:
            self.reload()
        else:
            self.draft.undo = [*self.draft.undo, before][-UNDO_STEPS:]
            self._keep()

    def undo(self) -> None:
        if self.draft.undo:
            self.draft.teaching = self.draft.undo.pop()
            self._keep()

    def mark_by_itself(self) -> bool:
        """Offer ready marks for the parameters that have none. Says whether any were found."""
        if is_data_list(self.page):
            return False
        taught = self.teaching.page.parameter_ids() | self.lesson.parameter_ids() | set(self.lesson.looked_for)
        wanted = [it for it in self.parameters.values() if it.pk not in taught]
        self.lesson.looked_for += [it.pk for it in wanted]
        if not (wanted and self._propose(wanted, sorted(self.pages.values(), key=lambda page: page is not self.page))):
            return False
        for _ in range(OTHER_LAYOUTS):
            # A value that the learned path misses on a page that does state it shows a second layout.
            spec = derive(self.lesson, self.parameters, list(self.pages.values())).spec
            marked = [it for it in wanted if it.name in {field.name for field in spec.fields if not field.in_row}]
            gaps = {page: _missing(marked, apply_spec(spec, page)) for page in self.pages.values()}
            worst = sorted(gaps, key=lambda page: -len(gaps[page]))[:PAGES_WITH_GAPS_READ]
            if not any(gaps[page] and self._propose(gaps[page], [page]) for page in worst):
                break
        return True

    def offer_marks(self) -> None:
        if self.mark_by_itself():
            self._save()
        elif self.is_as_saved:
            # The learner remembers each field, so the first click then waits for its own field alone.
            derive(self.lesson, self.parameters, list(self.pages.values()))

    def mark_unseen_items(self) -> None:
        """One who asks for each record's page and never looks at one still wants its parameters."""
        if self.teaching.item_link and not (self.teaching.item.looked_for or self.is_as_saved):
            items = Bench(self.page_class, self.draft.user, items=True)
            items.draft = self.draft
            if items.pages:
                items.mark_by_itself()
            elif self.project.tasks.filter(state=Task.State.OPEN).exists():
                raise GidError(say("The records' pages are still being opened. Confirm when they have come."))

    def _propose(self, parameters: list[Parameter], pages: list[Page]) -> bool:
        snapshot_ids = {page: entry.snapshot_id or 0 for entry, page in self.pages.items()}
        ids = {it.name: it.pk for it in parameters}
        examples = propose_marks([Wanted(it.name, it.variants, it.type, it.examples) for it in parameters], pages)
        for example in examples:
            markings = {ids[name]: marking for name, marking in example.markings.items()}
            self.lesson.marks.setdefault(snapshot_ids[example.page], {}).update(markings)
        return bool(examples)

    def reload(self) -> None:
        for stale in ("parameters", "derived"):
            vars(self).pop(stale, None)

    def _keep(self) -> None:
        self.reload()
        self.derived = derive(self.lesson, self.parameters, list(self.pages.values()))
        self._save()

    @transaction.atomic
    def _save(self) -> None:
        draft = self.draft
        state = {"base": draft.base, "teaching": draft.teaching, "undo": draft.undo}
        self.draft, _ = self.page_class.drafts.update_or_create(user=draft.user, defaults=state)
        self.project.parameters.filter(pk__in=self.teaching.parameter_ids()).update(touched=True)


def _missing(parameters: list[Parameter], rows: list[Row]) -> list[Parameter]:
    return [it for it in parameters if not (rows and rows[0][it.name].texts)]


def _draft(page_class: PageClass, user: User) -> Draft:
    saved = page_class.spec_version
    draft = page_class.drafts.filter(user=user).select_related("base").first()
    if draft and (draft.undo or draft.base == saved):
        return draft
    return Draft(
        page_class=page_class, user=user, base=saved, teaching=copy.deepcopy(saved.teaching) if saved else untaught()
    )
