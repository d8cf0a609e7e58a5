"""Routes: the steps from one element to another, written in the several ways that may hold on other pages."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from extraction.learning.features import Features, score
from extraction.learning.hooks import Hook, hooks_of, tag_test
from extraction.pages.figures import counted_word
from extraction.pages.text import visible_text
from extraction.pages.tree import Element, common_ancestor, lineage
from extraction.specs.paths import evaluate
from extraction.specs.syntax import literal

_HOOKS_TRIED = 4
_MOST_PARTS = 4


class Route(NamedTuple):
    xpath: str = ""  # empty, or starts with a slash
    features: Features = ()

    def then(self, other: "Route") -> "Route":
        return Route(self.xpath + other.xpath, self.features + other.features)


class Routes:
    """Routes between the elements of one page. It remembers each element's steps, which many routes share."""

    def __init__(self) -> None:
        self._steps_to = cache(_steps_to)
        self._own_word_test = cache(_own_word_test)

    def down(self, top: Element, target: Element) -> list[Route]:
        chain = lineage(target, top)[-2::-1]
        if not chain:
            return [Route()]
        steps = [self._steps_to(element) for element in chain]
        above = _joined(it.hooked for it in steps[:-1])
        routes = [
            _joined(it.placed for it in steps),
            _joined(it.bare for it in steps),
            _joined(it.classed for it in steps),
            *(above.then(last) for last in (steps[-1].hooked, steps[-1].bare, steps[-1].numbered, steps[-1].last)),
            *(_step(f"descendant::{tag_test(target)}", hook) for hook in (*hooks_of(target)[:_HOOKS_TRIED], None)),
        ]
        if test := self._own_word_test(target):
            routes.append(above.then(Route(f"/{tag_test(target)}[{test}]", (("step", 1), ("own_word", 1)))))
        if len(chain) > 1:
            routes.append(_joined(it.hooked for it in steps[:-2]).then(steps[-2].classed).then(steps[-1].hooked))
        for place in [place for place, element in enumerate(chain[:-1]) if hooks_of(element)][-2:]:
            jump = _step(f"descendant::{tag_test(chain[place])}", hooks_of(chain[place])[0])
            routes.append(jump.then(_joined(it.hooked for it in steps[place + 1 :])))
        return _distinct(routes)

    def exact(self, top: Element, target: Element) -> Route:
        """The best route down that reaches nothing else."""
        routes = (route for route in self.down(top, target) if evaluate("." + route.xpath, top) == [target])
        return max(routes, key=lambda route: score(route.features))

    def between(self, start: Element, target: Element) -> list[Route]:
        """Through their common ancestor, or along the siblings that hold them."""
        fork = common_ancestor((start, target))
        ups, downs = lineage(start, fork), lineage(target, fork)
        routes = [_climb(len(ups) - 1).then(down) for down in self.down(fork, target)]
        if len(ups) > 1 and len(downs) > 1:
            for hop in _hops(ups[-2], downs[-2]):
                routes += [_climb(len(ups) - 2).then(hop).then(down) for down in self.down(downs[-2], target)]
        return routes


def _own_word_test(element: Element) -> str:
    """Among bare facts such as `54 м²` and `5 этаж`, of which any may be missing, the word is the only label."""
    word = counted_word(visible_text(element)) if len(element) < _MOST_PARTS else ""
    beside = (it for it in (element.getprevious(), element.getnext()) if it is not None and it.tag == element.tag)
    if not word or not any(char.isdigit() for it in beside for char in visible_text(it)):
        return ""
    test = f"contains(.,{literal(word)})"
    return test if evaluate(f"../{tag_test(element)}[{test}]", element) == [element] else ""


def _hops(start: Element, sibling: Element) -> Iterator[Route]:
    tag = tag_test(sibling)
    for axis, backwards in (("following-sibling", False), ("preceding-sibling", True)):
        alike = 0
        for distance, element in enumerate(start.itersiblings("*", preceding=backwards)):
            alike += element.tag == sibling.tag
            if element is not sibling:
                continue
            if not distance:
                # Where the value is missing, the next element of its tag is a neighbour's.
                yield Route(f"/{axis}::*[1]/self::{tag}", (("step", 0.5),))
            yield Route(f"/{axis}::{tag}[{alike}]", (("step", 1), ("position", min(alike - 1, 2))))
            return


class _Steps(NamedTuple):
    bare: Route  # by tag alone
    numbered: Route  # by its place among those of its tag
    placed: Route  # by its place, only where it has siblings of its tag
    last: Route
    classed: Route  # by its best hook, even if siblings share it
    hooked: Route  # by a hook that tells it from its siblings, or else by place


def _steps_to(element: Element) -> _Steps:
    tag, hooks = tag_test(element), hooks_of(element)
    before = [it for it in element.itersiblings("*", preceding=True) if it.tag == element.tag]
    after = [it for it in element.itersiblings("*") if it.tag == element.tag]
    bare = _step(tag, None)
    numbered = Route(f"/{tag}[{len(before) + 1}]", (("step", 1), ("position", 0.5 + min(len(before), 4) / 2)))
    placed = numbered if before or after else bare
    last = Route(f"/{tag}[last()]", (("step", 1), ("position", 1), ("from_end", 1))) if before and not after else placed
    own = (hook for hook in hooks if not any(hook.accepts(it.get(hook.attribute, "")) for it in before + after))
    telling = next(own, None)
    shared = next((hook for hook in hooks if hook.attribute in ("class", "itemprop")), None)
    return _Steps(bare, numbered, placed, last, _step(tag, shared), _step(tag, telling) if telling else placed)


def _step(test: str, hook: Hook | None) -> Route:
    if hook is None:
        return Route(f"/{test}", (("step", 2 if "::" in test else 1),))
    return Route(f"/{test}[{hook.test}]", (("step", 1), ("hooked_step", score(hook.features))))


def _climb(levels: int) -> Route:
    return Route("/.." * levels, (("step", levels),))


def _joined(steps: Iterable[Route]) -> Route:
    parts = list(steps)
    return Route("".join(part.xpath for part in parts), tuple(it for part in parts for it in part.features))


def _distinct(routes: list[Route]) -> list[Route]:
    return list({route.xpath: route for route in routes}.values())
