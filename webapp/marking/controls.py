"""A path to a button, field or link that the browser must find again on other pages."""

from collections.abc import Iterator

from extraction.learning.hooks import tag_test
from extraction.pages.tree import Element
from extraction.records.steps import classes_of, has_class, is_stable
from extraction.specs.paths import evaluate
from extraction.specs.syntax import literal

NAMING_ATTRIBUTES = ("rel", "id", "name", "aria-label", "data-testid", "placeholder", "title")
MAX_CAPTION = 60


def control_path(element: Element) -> str:
    for test in _tests(element):
        path = f"//{tag_test(element)}[{test}]"
        found = evaluate(path, element)
        # A pager often stands both above and below its list.
        if element in found and (len(found) == 1 or {it.get("href") for it in found} == {element.get("href", "")}):
            return path
    parent = element.getparent()
    if parent is None:
        return "/html"
    place = 1 + sum(it.tag == element.tag for it in element.itersiblings(preceding=True))
    return f"{control_path(parent)}/{tag_test(element)}[{place}]"


def _tests(element: Element) -> Iterator[str]:
    for name in NAMING_ATTRIBUTES:
        if (value := element.get(name)) and is_stable(value):
            yield f"@{name}={literal(value)}"
    caption = str(element.xpath("normalize-space()"))
    if 0 < len(caption) <= MAX_CAPTION and not any(map(str.isdigit, caption)):
        yield f"normalize-space()={literal(caption)}"
    yield from map(has_class, classes_of(element))
