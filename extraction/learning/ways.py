"""The ways to reach a spot: from its ancestors' hooks, from labels before it, and from the top."""

import math
import re
from collections.abc import Iterator
from itertools import islice

from extraction.learning.anchors import Anchor
from extraction.learning.features import Features, score
from extraction.learning.hooks import hooks_of, kind_of, tag_test
from extraction.learning.labels import (
    Text,
    can_be_label,
    label_likeness,
    name_likeness,
    spaced,
    stem_of,
    text_after,
    texts_before,
)
from extraction.learning.routes import Route, Routes
from extraction.learning.scopes import Scope, Way
from extraction.pages.text import HEADINGS, visible_text
from extraction.pages.tree import Element, common_ancestor, lineage
from extraction.specs.syntax import literal

HOOKED_ANCESTORS = 5
NEAR_LABELS = 3
FAR_LABELS = 40  # among so many texts, a heading or a clear label is still tried
MAX_CLIMB = 4
_TITLE_CLASS = re.compile("title|head|caption", re.IGNORECASE)
RARE_TAG = 3  # a tag that occurs no more often is an anchor by itself


class Ways:
    def __init__(self, scope: Scope, name: str) -> None:
        self._scope, self._name = scope, name
        self.routes = Routes()

    def to(self, target: Element, start: Text) -> list[Way]:
        found = [
            *self._from_above(target),
            *self._from_labels(target, start),
            *self._from_caption(target),
            *self._from_neighbours(target),
            *self._from_own_icon(target),
        ]
        return list({way[:3]: way for way in found}.values())

    def _from_above(self, target: Element) -> Iterator[Way]:
        top, used = self._scope.top, 0
        for route in self.routes.down(top, target):
            if not (self._scope.is_page and "descendant::" in route.xpath):
                yield Way(None, (route.xpath,), "", (("unanchored", 1), *route.features))
        for element in lineage(target, top)[:-1]:
            anchors = list(self._anchors_on(element))
            # Past the nearest few, only an element that is the one of its kind is worth starting from.
            anchors = [it for it in anchors if used < HOOKED_ANCESTORS or (it[0].hook and it[0].hook.attribute == "id")]
            used += bool(anchors)
            routes = self.routes.down(element, target) if anchors else []
            for anchor, features in anchors if element is target else anchors[:3]:
                yield from self._along(anchor, (*features, ("own_hook", element is target)), routes)

    def _anchors_on(self, element: Element) -> Iterator[tuple[Anchor, Features]]:
        tag = tag_test(element)
        if tag != element.tag:
            return
        for hook in hooks_of(element):
            yield Anchor(tag, hook), hook.features
        if self._scope.is_page and tag != "body" and len(self._scope.index.tagged(tag)) <= RARE_TAG:
            yield Anchor(tag), (("rare_tag", 1),)

    def _from_labels(self, target: Element, start: Text) -> Iterator[Way]:
        clear = 0
        for distance, text in enumerate(islice(texts_before(start, self._scope.top), FAR_LABELS)):
            likeness, owner = label_likeness(text), text.owner
            if distance >= NEAR_LABELS and (likeness < 0.5 or clear >= 2):
                continue
            clear += likeness >= 0.5
            if not can_be_label(text.raw) or tag_test(owner) != owner.tag:
                continue
            if len(lineage(owner, common_ancestor((owner, target)))) > MAX_CLIMB + 1:
                continue
            label = spaced(text.raw)
            routes = [*self.routes.between(owner, target), *self._in_run(text, target)]
            features = (
                ("label", 1),
                ("label_likeness", likeness / (1 + distance)),
                ("label_distance", math.log1p(distance)),
                ("counting_label", label[0].isdigit() and not likeness),
            )
            yield from self._along(Anchor(str(owner.tag), label=label), features, routes)
            if not distance and likeness >= 0.5 and self._scope.is_page:
                yield from self._in_section(text, routes, features)
            if not distance and (stem := stem_of(label)):
                anchor = Anchor(str(owner.tag), label=stem, is_stem=True)
                yield from self._along(anchor, (*features, ("label_stem", 1)), routes)

    def _in_section(self, label: Text, routes: list[Route], features: Features) -> Iterator[Way]:
        """A label that comes twice, as «Вес» does under «Габариты» and «Упаковка», is told apart by its heading."""
        anchor = Anchor(str(label.owner.tag), label=spaced(label.raw))
        twins = [it for it in self._scope.index.anchored(anchor) if it is not label.owner]
        route = max(routes, key=lambda it: score(it.features))
        if not twins or len(set(map(visible_text, self._scope.reach(Way(anchor, (route.xpath,)))))) < 2:
            return
        shared = {above for twin in twins for above in (twin, *twin.iterancestors())}
        own = [it for it in label.owner.iterancestors() if it not in shared]
        before = islice(texts_before(label, self._scope.top), FAR_LABELS)
        heading = next((it for it in before if _is_heading(it) and kind_of(it.owner) != kind_of(label.owner)), None)
        if own and heading:
            inside = Route(f"/descendant::{anchor.step()}", (("section", 1),)).then(route)
            ways_in = [it.then(inside) for it in self.routes.between(heading.owner, own[-1])]
            yield from self._along(Anchor(str(heading.owner.tag), label=spaced(heading.raw)), features, ways_in)

    def _in_run(self, label: Text, target: Element) -> Iterator[Route]:
        """Labels and values that follow each other in one parent: all that stands between this label and the next."""
        owner, tag = label.owner, tag_test(target)
        if owner is target.getparent():
            test = f"text()[normalize-space()={literal(spaced(label.raw))}]"
            yield Route(f"/{test}/following-sibling::{tag}[1]", (("step", 1),))
            return
        fork = common_ancestor((owner, target))
        ups, downs = lineage(owner, fork), lineage(target, fork)
        if len(ups) > 1 and len(downs) > 1 and ups[-2].tag != downs[-2].tag:
            stem = stem_of(spaced(label.raw)) or spaced(label.raw)
            test = f"preceding-sibling::{tag_test(ups[-2])}[1][starts-with(normalize-space(),{literal(stem)})]"
            run = Route(f"{'/..' * (len(ups) - 1)}/{tag_test(downs[-2])}[{test}]", (("step", len(ups)),))
            yield from (run.then(down) for down in self.routes.down(downs[-2], target))

    def _from_caption(self, target: Element) -> Iterator[Way]:
        text = text_after(target, self._scope.top)
        # A text with a colon is the label of the next value.
        if text and can_be_label(text.raw) and label_likeness(text) < 0.9 and tag_test(text.owner) == text.owner.tag:
            anchor = Anchor(str(text.owner.tag), label=spaced(text.raw))
            named = name_likeness(self._name, text.raw) ** 2 / 2
            features = (("caption", 1), ("named_label", named), ("counting_label", anchor.label[0].isdigit()))
            yield from self._along(anchor, features, self.routes.between(text.owner, target))

    def _from_neighbours(self, target: Element) -> Iterator[Way]:
        """An icon is a label too."""
        for element in lineage(target, self._scope.top)[:-1][:2]:
            if (neighbour := element.getprevious()) is not None:
                routes = self.routes.between(neighbour, target)
                for anchor, features in islice(self._anchors_on(neighbour), 3):
                    yield from self._along(anchor, (*features, ("neighbour", 1)), routes)

    def _from_own_icon(self, target: Element) -> Iterator[Way]:
        """In a row of like counters, each may open with its icon."""
        has_like = any(
            it is not None and kind_of(it) == kind_of(target) for it in (target.getprevious(), target.getnext())
        )
        if has_like and len(target) and not visible_text(target[0]):
            for anchor, features in islice(self._anchors_on(target[0]), 3):
                yield from self._along(anchor, features, self.routes.between(target[0], target))

    def _along(self, anchor: Anchor, features: Features, routes: list[Route]) -> Iterator[Way]:
        if self._scope.is_page:
            index = self._scope.index
            crowd, swept = len(index.anchored(anchor)), len(index.tagged(anchor.tag))
            # To test a text, or a word of an attribute, takes about twice as long.
            swept *= 2 if anchor.label or (anchor.hook and anchor.hook.match == "word") else 1
            features += (("crowd", math.log(max(crowd, 1))), ("sweep", min(swept / 1000, 1.5)))
        return (Way(anchor, (route.xpath,), "", features + route.features) for route in routes)


def _is_heading(text: Text) -> bool:
    owner = text.owner
    is_titled = owner.tag in {*HEADINGS, "caption", "legend"} or _TITLE_CLASS.search(owner.get("class", ""))
    return bool(is_titled) and owner.tag not in ("h1", "a") and tag_test(owner) == owner.tag and can_be_label(text.raw)
