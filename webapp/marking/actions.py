"""What the clicks on values and controls do to the draft."""

from collections.abc import Callable

from msgspec.structs import replace

from extraction.learning.marks import Mark, Marking
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.reading.junk import cleaning_of
from extraction.specs.apply import apply_spec
from extraction.specs.files import MAX_STEPS, check_xpath
from extraction.specs.format import Field, Path, Step
from extraction.values.proposing import propose_type
from webapp.marking.click import Click
from webapp.marking.controls import control_path
from webapp.marking.unasked import mark_by_itself
from webapp.parameters.editing import accept_named
from webapp.reading.site_rules import rules_of, site_key


def mark(click: Click) -> None:
    _say(click, lambda _: Marking((click.mark,)))


def mark_also(click: Click) -> None:
    def with_it(old: Marking) -> Marking:
        picked = tuple(dict.fromkeys((*(old.picked or _shown_marks(click, click.page)[:1]), click.mark)))
        return Marking(picked, tuple(node for node in old.excluded if node != click.node))

    _say(click, with_it)


def exclude(click: Click) -> None:
    def without_it(old: Marking) -> Marking:
        right = [it for it in old.picked if it.node != click.node]
        right = right or [it for it in _shown_marks(click, click.page) if it.node != click.node][:2]
        return Marking(tuple(right), (*old.excluded, click.node))

    _say(click, without_it)


def absent(click: Click) -> None:
    _say(click, lambda _: Marking())


def approve(click: Click) -> None:
    click.bench.lesson.checked.append(click.snapshot_id)


def clear(click: Click) -> None:
    click.bench.lesson.forget(click.parameter.pk)
    click.bench.lesson.looked_for.append(click.parameter.pk)


def accept(click: Click) -> None:
    accept_named(click.bench.project, click.parameter.name)
    click.bench.reload()
    mark_by_itself(click.bench)


def untick(click: Click) -> None:
    click.bench.project.parameters.filter(pk=click.parameter.pk).update(accepted=False, touched=True)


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


def take_article(click: Click) -> None:
    """With the site's rules as they are now: a saved spec never changes, so taking it again renews them."""
    bench = click.bench
    rules = rules_of(bench.project.workspace_id, site_key(bench.entry))
    parameter = click.parameter
    bench.lesson.forget(parameter.pk)
    bench.lesson.given[parameter.pk] = Field(parameter.name, (Path("//body", article=cleaning_of(rules)),))


def hide(click: Click) -> None:
    click.bench.lesson.hidden.setdefault(click.snapshot_id, []).append(click.node)


def add_step(click: Click) -> None:
    """`name` is what the browser does, and `value` what it types or chooses."""
    steps = click.bench.lesson.steps
    if click.name not in ("click", "type", "choose", "scroll", "wait") or len(steps) >= MAX_STEPS:
        raise GidError(say("A spec may have at most %(limit)s steps.", limit=MAX_STEPS))
    if click.element.get("type", "").lower() == "password":
        raise GidError(say("A spec holds no secrets. Add the site's cookies in the project's settings instead."))
    if not click.bench.entry.url:
        raise GidError(say("Steps need a live page, and this one is an uploaded file."))
    steps.append(Step(click.name, control_path(click.element), click.value))  # type: ignore[arg-type]


def drop_step(click: Click) -> None:
    number = click.number or 0
    del click.bench.lesson.steps[number : number + 1]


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
    cells = [row[name] for row in apply_spec(click.bench.derived.spec, page, 1) if name in row]
    return tuple(
        Mark(page.node_ids[element], text="" if text == visible_text(element) else text)
        for cell in cells
        for element, text in zip(cell.elements, cell.texts, strict=True)
        if text in visible_text(element)
    )


ACTIONS = (
    *(mark, mark_also, exclude, absent, clear, type_xpath, take_article),
    *(accept, untick, approve, hide, add_step, drop_step),
)
