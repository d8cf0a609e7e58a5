"""What each click in the annotator does to the draft."""

import dataclasses
from collections.abc import Callable

from msgspec.structs import replace

from extraction.language.folding import folded
from extraction.learning.marks import Mark, Marking
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import Element
from extraction.reading.junk import cleaning_of
from extraction.records.discovery import FoundList, list_from_two
from extraction.records.paging import find_paging, next_link
from extraction.specs.apply import apply_spec
from extraction.specs.files import MAX_STEPS, check_xpath
from extraction.specs.format import Field, Paging, Path, Step
from extraction.values.proposing import propose_type
from webapp.marking.bench import Bench
from webapp.marking.controls import control_path
from webapp.marking.lists import is_data_list, is_squeezed, item_link, lists_on
from webapp.parameters.editing import accept_named, as_parameter_name
from webapp.parameters.models import Parameter
from webapp.reading.site_rules import rules_of, site_key


@dataclasses.dataclass
class Click:
    bench: Bench
    snapshot_id: int  # the one on the user's screen, which a worker may since have replaced
    page: Page
    sent_parameter: Parameter | None
    sent_node: int | None
    number: int | None  # which list or step, or the first of two nodes
    name: str
    attribute: str
    text: str
    value: str

    @property
    def node(self) -> int:
        if self.sent_node is None or self.sent_node >= len(self.page.nodes):
            raise GidError(say("Click an element of the page first."))
        return self.sent_node

    @property
    def element(self) -> Element:
        return self.page.nodes[self.node]

    @property
    def mark(self) -> Mark:
        is_whole = self.text == visible_text(self.element)
        return Mark(self.node, self.attribute, "" if is_whole or self.attribute else self.text)

    @property
    def parameter(self) -> Parameter:
        return self.sent_parameter or accept_named(self.bench.project, self.name)


Action = Callable[[Click], None]
ACTIONS: dict[str, Action] = {}


def action(act: Action) -> Action:
    ACTIONS[act.__name__] = act
    return act


@action
def mark(click: Click) -> None:
    _say(click, lambda _: Marking((click.mark,)))


@action
def mark_also(click: Click) -> None:
    def with_it(old: Marking) -> Marking:
        picked = tuple(dict.fromkeys((*(old.picked or _shown_marks(click, click.page)[:1]), click.mark)))
        return Marking(picked, tuple(node for node in old.excluded if node != click.node))

    _say(click, with_it)


@action
def exclude(click: Click) -> None:
    def without_it(old: Marking) -> Marking:
        right = [it for it in old.picked if it.node != click.node]
        right = right or [it for it in _shown_marks(click, click.page) if it.node != click.node][:2]
        return Marking(tuple(right), (*old.excluded, click.node))

    _say(click, without_it)


@action
def absent(click: Click) -> None:
    _say(click, lambda _: Marking())


@action
def approve(click: Click) -> None:
    click.bench.lesson.checked.append(click.snapshot_id)


@action
def clear(click: Click) -> None:
    click.bench.lesson.forget(click.parameter.pk)
    click.bench.lesson.looked_for.append(click.parameter.pk)


@action
def accept(click: Click) -> None:
    accept_named(click.bench.project, click.parameter.name)
    click.bench.reload()
    click.bench.mark_by_itself()


@action
def untick(click: Click) -> None:
    click.bench.project.parameters.filter(pk=click.parameter.pk).update(accepted=False, touched=True)


@action
def type_xpath(click: Click) -> None:
    """One that starts with a dot is read from each row."""
    check_xpath(click.value)
    bench, parameter, spec = click.bench, click.parameter, click.bench.derived.spec
    in_row = spec.rows is not None and click.value.startswith(".")
    old = next((it.paths[0] for it in spec.fields if it.name == parameter.name and it.paths), Path(""))
    field = Field(parameter.name, (Path(click.value, old.column if in_row else ""),), in_row, many=True)
    trial = replace(spec, fields=(field,))
    samples = [row[field.name].texts for page in bench.pages.values() for row in apply_spec(trial, page)]
    if not samples:
        raise GidError(say("This XPath finds nothing on the pages of this class."))
    many = any(len(texts) > 1 for texts in samples)
    bench.lesson.given[parameter.pk] = replace(field, many=many, type=propose_type(samples))
    bench.lesson.rows = spec.rows if in_row else bench.lesson.rows


@action
def take_article(click: Click) -> None:
    """With the site's rules as they are now: a saved spec never changes, so taking it again renews them."""
    bench = click.bench
    rules = rules_of(bench.project.workspace_id, site_key(bench.entry))
    parameter = click.parameter
    bench.lesson.forget(parameter.pk)
    bench.lesson.given[parameter.pk] = Field(parameter.name, (Path("//body", article=cleaning_of(rules)),))


@action
def hide(click: Click) -> None:
    click.bench.lesson.hidden.setdefault(click.snapshot_id, []).append(click.node)


@action
def take_list(click: Click) -> None:
    for found in lists_on(click.page)[click.number or 0 :][:1]:
        _take(click.bench, found)


@action
def make_list(click: Click) -> None:
    first = dataclasses.replace(click, sent_node=click.number).element
    found = list_from_two(click.page, first, click.element)
    if found is None:
        raise GidError(say("These two are not alike. Click the same part of two different records."))
    _take(click.bench, found)


@action
def drop_list(click: Click) -> None:
    bench = click.bench
    in_rows = {field.name for field in bench.derived.spec.fields if field.in_row}
    for parameter in bench.parameters.values():
        if parameter.name in in_rows:
            bench.lesson.forget(parameter.pk)
    bench.lesson.rows = None
    if not bench.on_items:
        bench.teaching.item_link = bench.teaching.paging = None


@action
def set_paging(click: Click) -> None:
    """`value` is how; with a node, that element is the link or the button."""
    paging = None
    if click.sent_node is not None:
        link = next(click.element.iterancestors("a", "button"), click.element)
        href = link.get("href", "").strip()
        if not href or href.startswith(("#", "javascript:")):
            paging = Paging("button", control_path(link))
        else:  # a path to «2» would lead to the second page from every page
            is_found_anew = click.page.absolute(href).partition("#")[0] == next_link(click.page)
            paging = Paging("link", "" if is_found_anew else control_path(link))
    elif click.value == "found":
        paging = find_paging(click.page) or Paging("link")
    elif click.value == "scroll":
        paging = Paging("scroll")
    click.bench.teaching.paging = paging


@action
def limit_paging(click: Click) -> None:
    if click.bench.teaching.paging and click.number:
        click.bench.teaching.paging = replace(click.bench.teaching.paging, max_pages=click.number)


@action
def follow_items(click: Click) -> None:
    link = item_link(click.bench.derived.spec, click.page, click.sent_node)
    if link is None:
        raise GidError(say("Gid sees no link in these records. Click the link of one, and choose to open it."))
    click.bench.teaching.item_link = link


@action
def leave_items(click: Click) -> None:
    click.bench.teaching.item_link = None


@action
def add_step(click: Click) -> None:
    """`name` is what the browser does, and `value` what it types or chooses."""
    steps = click.bench.lesson.steps
    if click.name not in ("click", "type", "choose", "scroll", "wait") or len(steps) >= MAX_STEPS:
        raise GidError(say("A spec may have at most %(limit)s steps.", limit=MAX_STEPS))
    if click.element.get("type", "").lower() == "password":
        raise GidError(say("A spec holds no secrets. Add the site's cookies in the project's settings instead."))
    steps.append(Step(click.name, control_path(click.element), click.value))  # type: ignore[arg-type]


@action
def drop_step(click: Click) -> None:
    number = click.number or 0
    del click.bench.lesson.steps[number : number + 1]


def mark_unasked(bench: Bench) -> None:
    """On opening a class. A data file, or a page that is nothing but a list, comes with its records taken."""
    is_new = not (bench.draft.pk or bench.draft.base or bench.on_items)
    bench.offer_marks()
    if is_new and ((is_data_list(bench.page) and not bench.parameters) or is_squeezed(bench.derived.spec, bench.page)):
        with bench.changing():
            bench.lesson.marks.clear()
            _take(bench, lists_on(bench.page)[0])


def _say(click: Click, change: Callable[[Marking], Marking]) -> None:
    """Change what this page says about the parameter. A given path gives way to one learned from its own values."""
    bench, parameter_id = click.bench, click.parameter.pk
    lesson = bench.lesson
    marking = change(lesson.marks.get(click.snapshot_id, {}).get(parameter_id, Marking()))
    if parameter_id in lesson.given:
        others = {
            it.snapshot_id: _shown_marks(click, page) for it, page in bench.pages.items() if page is not click.page
        }
        was_in_row = lesson.given[parameter_id].in_row
        lesson.forget(parameter_id)
        # The other pages stay as they were only if this click is a correction for a page where the path failed.
        if not was_in_row and not (marking.picked and _shown_marks(click, click.page)):
            for snapshot_id, marks in [pair for pair in others.items() if pair[1]][:2]:
                lesson.marks.setdefault(snapshot_id or 0, {})[parameter_id] = Marking(marks)
    for snapshot_id in _earlier_copies(click):
        lesson.marks[snapshot_id].pop(parameter_id, None)
    lesson.marks.setdefault(click.snapshot_id, {})[parameter_id] = marking


def _earlier_copies(click: Click) -> list[int]:
    """A page that was opened again leaves marks on a copy where the user can no longer correct them."""
    marked = click.bench.project.snapshots.filter(pk__in=click.bench.lesson.marks, url=click.page.url)
    shown = click.bench.project.pages.filter(snapshot__isnull=False).values("snapshot")
    return list(marked.exclude(url="").exclude(pk__in=shown).values_list("pk", flat=True))


def _shown_marks(click: Click, page: Page) -> tuple[Mark, ...]:
    """What the spec takes for the parameter now, as the clicks that would ask for it."""
    name = click.parameter.name
    cells = [row[name] for row in apply_spec(click.bench.derived.spec, page)[:1] if name in row]
    return tuple(
        Mark(page.node_ids[element], text="" if text == visible_text(element) else text)
        for cell in cells
        for element, text in zip(cell.elements, cell.texts, strict=True)
        if text in visible_text(element)
    )


def _take(bench: Bench, found: FoundList) -> None:
    lesson = bench.lesson
    for parameter_id in [pk for pk, field in lesson.given.items() if field.in_row]:
        lesson.forget(parameter_id)
    lesson.rows = found.rows
    known = {folded(variant): it.name for it in bench.parameters.values() for variant in it.variants}
    taken: set[int] = set()
    for field in found.fields:
        name = known.get(folded(field.name)) or as_parameter_name(field.name)
        parameter = accept_named(bench.project, name)
        if parameter.pk in taken:
            parameter = accept_named(bench.project, f"{name} {len(taken) + 1}")
        taken.add(parameter.pk)
        lesson.forget(parameter.pk)
        lesson.given[parameter.pk] = field
        lesson.looked_for.append(parameter.pk)
