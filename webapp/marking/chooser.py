"""What a clicked element can be: the contents of the menu that opens beside it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import HIDDEN, Element
from extraction.records.tables import table_around
from extraction.specs.paths import attribute_text
from webapp.parameters.editing import as_parameter_name

MAX_OPTIONS = 300


@dataclass
class Reading:
    """One way to take a value from the element."""

    label: str
    sample: str
    node: int
    attribute: str = ""


@dataclass
class Choice:
    node: int
    readings: list[Reading]
    name: str  # for a new parameter
    is_link: bool
    takes_text: bool
    options: list[str]  # of a drop-down list


def choice_at(page: Page, node: int, text: str) -> Choice:
    element = page.nodes[node]
    link = next((it for it in (element, *element.iterancestors("a")) if it.get("href")), None)
    image = next(element.iter("img"), None)
    shown = text or visible_text(element, set(element.iterfind(f".//*[@{HIDDEN}]")))
    readings = [Reading(_("text"), shown, node)]
    for label, owner, attribute in (
        (_("caption"), element, "title"),
        (_("caption"), element, "aria-label"),
        (_("caption"), image, "alt"),
        (_("image"), image, "src"),
        (_("link"), link, "href"),
        (_("value"), element, "value"),
        (_("value"), element, "datetime"),
    ):
        if owner is not None and (sample := attribute_text(owner, attribute, page)):
            readings.append(Reading(label, sample, page.node_ids[owner], attribute))
    readings += [
        Reading(str(name), str(value), node, str(name))
        for name, value in element.items()
        if not shown and name.startswith("data-") and name != HIDDEN and 0 < len(value) < 80
    ]
    distinct = {reading.sample: reading for reading in reversed(readings) if reading.sample}
    return Choice(
        node,
        [reading for reading in readings if distinct.get(reading.sample) is reading],
        _likely_name(element),
        is_link=link is not None,
        takes_text=element.tag == "textarea" or (element.tag == "input" and element.get("type") != "submit"),
        options=[visible_text(it) for it in element.iter("option") if element.tag == "select"][:MAX_OPTIONS],
    )


def _likely_name(element: Element) -> str:
    if cell := table_around(element):
        return as_parameter_name(cell.column)
    before = element.getprevious()
    label = "" if before is None else visible_text(before).rstrip(": ")
    return as_parameter_name(label) if len(label) <= 30 and not any(map(str.isdigit, label)) else ""
