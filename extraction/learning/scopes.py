"""A scope is where a field is looked for: a page, or one record of it. Candidates are tried in scopes."""

from functools import cached_property
from typing import Any, NamedTuple

from extraction.learning.anchors import Anchor, index_of
from extraction.learning.features import Features
from extraction.learning.labels import Text
from extraction.learning.locate import Locator
from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.specs.format import Path
from extraction.specs.paths import compiled, evaluate, values_of

MAX_ANCHORED = 3000  # an anchor that matches more tells nothing, and costs its square


class Way(NamedTuple):
    """How to reach elements: from an anchor, or from the top of the scope, along any of some routes."""

    anchor: Anchor | None
    routes: tuple[str, ...]
    filters: str = ""  # predicates on all that the routes reach
    features: Features = ()

    def xpath(self, start: str) -> str:
        union = " | ".join(start + route for route in self.routes)
        return f"({union}){self.filters}" if self.filters or len(self.routes) > 1 else union


class Hit(NamedTuple):
    element: Element
    text: str
    start: Text


Elements = tuple[Element, ...]
Hits = tuple[Hit, ...]


class Scope:
    def __init__(self, page: Page, top: Element | None = None) -> None:
        self.page = page
        self.is_page = top is None
        self.top = page.root if top is None else top
        self.index = index_of(page)
        self._reached: dict[tuple[Anchor | None, tuple[str, ...], str], Elements] = {}
        self._hits: dict[tuple[Elements, Path], Hits] = {}

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.page, self.top)

    def reach(self, way: Way) -> Elements:
        key = way[:3]
        if (found := self._reached.get(key)) is None:
            found = self._reached[key] = self._reach(way)
        return found

    def take(self, elements: Elements, path: Path) -> Hits:
        if (hits := self._hits.get((elements, path))) is None:
            if len(elements) == 1:
                hits = self._take(elements[0], path)
            else:
                hits = tuple(hit for element in elements for hit in self.take((element,), path))
            self._hits[elements, path] = hits
        return hits

    def _reach(self, way: Way) -> Elements:
        if way.anchor is None:
            return tuple(evaluate(way.xpath("."), self.top))
        if not self.is_page:
            return tuple(evaluate(way.xpath(f"descendant-or-self::{way.anchor.step()}"), self.top))
        start = self.index.anchored(way.anchor)
        if not 0 < len(start) <= MAX_ANCHORED:
            return ()
        if len(start) == 1:
            return tuple(compiled(way.xpath("."))(start[0]))
        return tuple(compiled(way.xpath("$start"))(self.top, start=start))

    def _take(self, element: Element, path: Path) -> Hits:
        nodes = evaluate("." + path.xpath, element) if path.xpath else [element]
        return tuple(
            Hit(*found, _start_of(node)) for node in nodes for found in values_of(node, path, element, self.page)
        )


def _start_of(node: Any) -> Text:
    return Text(node) if isinstance(node, Element) else Text(node.getparent(), node.is_tail)
