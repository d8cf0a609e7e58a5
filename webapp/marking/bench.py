"""One person at one class: their draft, and the page in front of them."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from django.db import transaction

from accounts.models import User
from extraction.pages.page import Page
from webapp.marking.deriving import EVIDENCE_PAGES, Derived, derive
from webapp.marking.models import Draft
from webapp.marking.teaching import Lesson, Teaching, untaught
from webapp.marking.versions import teaching_of, typed_by_marks
from webapp.pages.classing import loaded_pages
from webapp.pages.models import PageClass, ProjectPage
from webapp.parameters.models import Parameter
from webapp.snapshots.store import load_page

UNDO_STEPS = 50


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
        """The ticked ones. A type that came from marks which have changed since is open again, here and not stored."""
        parameters = {it.pk: it for it in self.project.parameters.filter(accepted=True)}
        if saved := self.draft.base:
            for it in typed_by_marks(self.page_class, parameters.values()):
                before, now = saved.teaching.about(it.pk), self.teaching.about(it.pk)
                it.type_is_settled = before == now
                if not before <= now:  # a wrong mark's unit must not pass to a bare number
                    it.unit = ""
        return parameters

    @cached_property
    def pages(self) -> dict[ProjectPage, Page]:
        pages = loaded_pages(self.page_class, EVIDENCE_PAGES, items=self.on_items)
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
        return self.derive(teaching.item if self.on_items else teaching.page)

    def derive(self, lesson: Lesson) -> Derived:
        return derive(lesson, self.parameters, list(self.pages.values()))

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

    def reload(self) -> None:
        for stale in ("parameters", "derived"):
            vars(self).pop(stale, None)

    def _keep(self) -> None:
        self.reload()
        self.derived = self.derive(self.lesson)
        self.save()

    @transaction.atomic
    def save(self) -> None:
        draft = self.draft
        state = {"base": draft.base, "teaching": draft.teaching, "undo": draft.undo}
        self.draft, _ = self.page_class.drafts.update_or_create(user=draft.user, defaults=state)
        self.project.parameters.filter(pk__in=self.teaching.parameter_ids()).update(touched=True)


def _draft(page_class: PageClass, user: User) -> Draft:
    saved = page_class.spec_version
    draft = page_class.drafts.filter(user=user).select_related("base").first()
    if draft and (draft.undo or draft.base == saved):
        return draft
    return Draft(
        page_class=page_class, user=user, base=saved, teaching=copy.deepcopy(saved.teaching) if saved else untaught()
    )
