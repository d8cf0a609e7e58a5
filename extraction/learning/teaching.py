"""Marks turned into lessons, for a field of the page or of its rows, and the fields learned from them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar
from weakref import WeakKeyDictionary, ref

from extraction.learning.fields import Origin, Outcome, learn_field
from extraction.learning.hooks import tag_test
from extraction.learning.lessons import Lesson, lesson_from_clicks, lesson_from_texts
from extraction.learning.marks import Example, Marking
from extraction.learning.scopes import Scope
from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.records.steps import spread
from extraction.specs.apply import field_values
from extraction.specs.format import Rows
from extraction.specs.limits import limited
from extraction.specs.paths import evaluate
from extraction.specs.rows import Record, records_on

MAX_OTHER_PAGES = 20
MAX_RECORDS = 40  # as lessons, and again as evidence
_REMEMBERED = 200  # results for one page

T = TypeVar("T")
# The annotator learns again after every click, and only one field has changed.
_RESULTS: WeakKeyDictionary[Page, dict[Hashable, Outcome | None]] = WeakKeyDictionary()


class Teacher:
    def __init__(self, examples: Sequence[Example], others: Sequence[Page]) -> None:
        self._examples = examples
        pages = [*(example.page for example in examples), *spread(others, MAX_OTHER_PAGES)]
        self.scopes = {page: Scope(page) for page in pages}
        self.records = cache(_records)

    def markings(self, name: str) -> list[tuple[Page, Marking]]:
        return [(example.page, example.markings[name]) for example in self._examples if name in example.markings]

    def on_page(self, name: str, taken: frozenset[Element] = frozenset()) -> Outcome:
        """`taken` are elements that belong to another field."""
        outcome = self._on_page(name, taken)
        if outcome.field.many and (overrun := self._clicked_as_others(name, outcome)):
            narrower = self._on_page(name, taken | overrun)
            return outcome if narrower.problem else narrower
        return outcome

    def _clicked_as_others(self, name: str, outcome: Outcome) -> frozenset[Element]:
        """Of what a list that grew from clicks takes: the director, say, among the producers."""
        overrun: set[Element] = set()
        for example in self._examples:
            own = {mark.node for mark in example.markings.get(name, Marking()).picked}
            others = {mark.node for marking in example.markings.values() for mark in marking.picked} - own
            if own and others:
                found = {it.element for it in field_values(outcome.field, example.page)}
                overrun |= found.intersection(example.page.nodes[node] for node in others)
        return frozenset(overrun)

    def _on_page(self, name: str, taken: frozenset[Element]) -> Outcome:
        def work() -> Outcome:
            lessons = [self._page_lesson(page, marking, taken) for page, marking in self.markings(name)]
            return learn_field(name, lessons, self.unmarked(lessons))

        outcome = self._remembered(name, taken, work)
        assert outcome is not None
        return outcome

    def in_rows(self, name: str, rows: Rows) -> Outcome | None:
        """None for a field whose marks are not in the rows."""
        return self._remembered(name, rows, lambda: self._in_rows(name, rows))

    def unmarked(self, lessons: Sequence[Lesson]) -> list[Scope]:
        taught = {lesson.scope for lesson in lessons}
        return [scope for scope in self.scopes.values() if scope not in taught]

    def marked_values(self, name: str, page: Page, marking: Marking) -> list[tuple[Element, str]]:
        """The elements that were clicked, or those in which the given texts turned out to be."""
        if marking.texts:
            return list(field_values(self.on_page(name).field, page))
        return [(page.nodes[mark.node], "") for mark in marking.picked]

    def _remembered(self, name: str, setting: Hashable, work: Callable[[], Outcome | None]) -> Outcome | None:
        markings = self.markings(name)
        key = (name, setting, tuple((ref(page), it) for page, it in markings), frozenset(map(ref, self.scopes)))
        results = _RESULTS.setdefault(markings[0][0], {})
        if key in results:
            return results[key]
        if len(results) >= _REMEMBERED:
            results.clear()
        outcome = results[key] = work()
        return outcome

    def _page_lesson(self, page: Page, marking: Marking, taken: frozenset[Element]) -> Lesson:
        if marking.texts:
            return lesson_from_texts(self.scopes[page], marking.texts, taken)
        lesson = lesson_from_clicks(self.scopes[page], marking.picked, _excluded(page, marking))
        return replace(lesson, taken=taken)

    def _in_rows(self, name: str, rows: Rows) -> Outcome | None:
        places = [
            _place_in(self.records(page, rows), element)
            for page, marking in self.markings(name)
            for element, _ in spread(self.marked_values(name, page, marking), MAX_RECORDS)
        ]
        origins = list(dict.fromkeys(places))
        pages_marked = sum(bool(marking.picked or marking.texts) for _, marking in self.markings(name))
        if not origins or None in origins or len(origins) > pages_marked:
            return None
        return Outcome.joined([self._from_origin(name, rows, origin) for origin in origins if origin])

    def _from_origin(self, name: str, rows: Rows, origin: Origin) -> Outcome:
        tops = {
            page: [top for record in self.records(page, rows) if (top := _top_of(record, origin)) is not None]
            for page in self.scopes
        }
        lessons = [
            lesson
            for page, marking in self.markings(name)
            for lesson in self._row_lessons(name, page, marking, tops[page])
        ]
        taught = {lesson.scope.top for lesson in lessons}
        free = [(page, top) for page, found in tops.items() for top in found if top not in taught]
        return learn_field(name, lessons, [Scope(page, top) for page, top in spread(free, MAX_RECORDS)], origin)

    def _row_lessons(self, name: str, page: Page, marking: Marking, tops: list[Element]) -> Iterator[Lesson]:
        if not (marking.picked or marking.excluded):
            texts: dict[Element, list[str]] = {}
            for element, text in self.marked_values(name, page, marking):
                for holder in (element, *element.iterancestors()):
                    texts.setdefault(holder, []).append(text)
            for top in spread(tops, MAX_RECORDS):
                yield lesson_from_texts(Scope(page, top), texts.get(top, ()))
            return
        above = {mark: {page.nodes[mark.node], *page.nodes[mark.node].iterancestors()} for mark in marking.picked}
        excluded = _excluded(page, marking)
        touched = {it for element in excluded for it in (*element.iter(), *element.iterancestors())}
        for top in tops:
            if (marks := [mark for mark in marking.picked if top in above[mark]]) or top in touched:
                yield lesson_from_clicks(Scope(page, top), marks, excluded if top in touched else frozenset())


def _excluded(page: Page, marking: Marking) -> frozenset[Element]:
    return frozenset(page.nodes[node] for node in marking.excluded)


def _records(page: Page, rows: Rows) -> list[Record]:
    return limited([rows.xpath], page, lambda: records_on(page, rows))


def _place_in(records: list[Record], element: Element) -> Origin | None:
    above = {element, *element.iterancestors()}
    for record in records:
        for header, cell in record.cells.items():
            if cell in above:
                return Origin(column=header)
        for place, part in enumerate(record.elements):
            if part in above:
                alike = sum(it.tag == part.tag for it in record.elements[1 : place + 1])
                return Origin(step=f"following-sibling::{tag_test(part)}[{alike}]" if place else ".")
    return None


def _top_of(record: Record, origin: Origin) -> Element | None:
    if origin.column:
        return record.cell(origin.column)
    return next((it for it in evaluate(origin.step, record.elements[0]) if it in record.elements), None)
