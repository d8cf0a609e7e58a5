"""What the clicks on a list, its pager and its links do to the draft."""

import dataclasses

from msgspec.structs import replace

from extraction.language.folding import folded
from extraction.messages import GidError, say
from extraction.records.discovery import FoundList, list_from_two
from extraction.records.paging import next_link
from extraction.specs.format import Paging
from webapp.marking.bench import Bench
from webapp.marking.click import Click
from webapp.marking.controls import control_path
from webapp.marking.lists import item_link, lists_on, paging_on
from webapp.parameters.editing import accept_named, as_parameter_name


def take_list(click: Click) -> None:
    for found in lists_on(click.page)[click.number or 0 :][:1]:
        take_records(click.bench, found)


def make_list(click: Click) -> None:
    first = dataclasses.replace(click, sent_node=click.number).element
    found = list_from_two(click.page, first, click.element)
    if found is None:
        raise GidError(say("These two are not alike. Click the same part of two different records."))
    take_records(click.bench, found)


def drop_list(click: Click) -> None:
    bench = click.bench
    in_rows = {field.name for field in bench.derived.spec.fields if field.in_row}
    for parameter in bench.parameters.values():
        if parameter.name in in_rows:
            bench.lesson.forget(parameter.pk)
    bench.lesson.rows = None
    if not bench.on_items:
        bench.teaching.item_link = bench.teaching.paging = None
        bench.teaching.paging_is_decided = False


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
        paging = paging_on(click.page) or Paging("link")
    elif click.value == "scroll":
        paging = Paging("scroll")
    click.bench.teaching.paging, click.bench.teaching.paging_is_decided = paging, True


def limit_paging(click: Click) -> None:
    if click.bench.teaching.paging and click.number:
        click.bench.teaching.paging = replace(click.bench.teaching.paging, max_pages=click.number)


def follow_items(click: Click) -> None:
    link = item_link(click.bench.derived.spec, click.page, click.sent_node)
    if link is None:
        raise GidError(say("Gid sees no link in these records. Click the link of one, and choose to open it."))
    click.bench.teaching.item_link = link


def leave_items(click: Click) -> None:
    click.bench.teaching.item_link = None


def take_records(bench: Bench, found: FoundList) -> None:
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


ACTIONS = (take_list, make_list, drop_list, set_paging, limit_paging, follow_items, leave_items)
