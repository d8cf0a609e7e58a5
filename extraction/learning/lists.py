"""Ways to several elements at once, and the filters that keep strangers out of such a list."""

from collections.abc import Iterator, Sequence
from itertools import islice

from extraction.learning.features import Features
from extraction.learning.hooks import Hook, hooks_of, kind_of, tag_test
from extraction.learning.labels import Text, spaced
from extraction.learning.lessons import Wanted
from extraction.learning.routes import Route
from extraction.learning.scopes import Elements, Way
from extraction.learning.spots import Spot
from extraction.learning.ways import Ways
from extraction.pages.page import Page
from extraction.pages.tree import Element, common_ancestor, lineage
from extraction.specs.paths import compiled, evaluate
from extraction.specs.syntax import literal

MAX_ALIGNMENTS = 8
MAX_UNION = 6
MAX_FILTERS = 12
LONG_LIST = 10  # a column that holds so many of the values is no coincidence
_SAMPLE = 8


def alignments(wanted: Sequence[Wanted], page: Page) -> list[list[Spot]]:
    """Sets of one spot for each value that stand near each other and look alike, the closest sets first."""
    pivot = min(wanted, key=lambda it: len(it.spots))
    paths = {spot.element: _tags(spot.element) for it in wanted for spot in it.spots}
    seeds = pivot.spots[: 3 * MAX_ALIGNMENTS]
    columns = [spots for seed in seeds for spots in _columns(seed, wanted)]
    near = [_aligned(seed, wanted, paths, page) for seed in seeds] if len(wanted) < LONG_LIST or not columns else []
    found = columns + sorted(near, key=lambda spots: _spread(spots, paths, page))
    return list({tuple(spot.element for spot in spots): spots for spots in found}.values())[:MAX_ALIGNMENTS]


def ways_to_all(ways: Ways, spots: list[Spot]) -> list[Way]:
    elements = list(dict.fromkeys(spot.element for spot in spots))
    found = ways.to(spots[0].element, spots[0].start)
    holder = common_ancestor(elements)
    if len(elements) > 1 and holder not in elements:
        inner = _inner_routes(ways, holder, elements)
        for way in ways.to(holder, Text(holder)):
            found += [
                Way(way.anchor, tuple(way.routes[0] + it for it in routes), "", way.features + features)
                for routes, features in inner
            ]
    return list({way[:3]: way for way in found}.values())


def filters_for(reached: Sequence[Elements], kept: set[Element], strays: set[Element]) -> tuple[str, Features] | None:
    """Predicates that remove every stray from what was reached on each marked page, and nothing that is wanted."""
    tests = _tests(reached, kept, strays)
    chosen, cost = "", 0.0
    removed = {test: _removed_by(test, reached) for test in tests}
    removed = {test: gone for test, gone in removed.items() if gone.isdisjoint(kept)}
    picked: list[str] = []
    while strays:
        best = max(removed, key=lambda test: len(removed[test] & strays) / tests[test], default=None)
        if best is None or removed[best].isdisjoint(strays) or len(picked) == MAX_FILTERS:
            return None
        strays = strays - removed[best]
        picked.append(best)
        cost += tests[best]
    # Places were counted before any filtering, so they go first, in one predicate.
    if places := [test for test in picked if test.startswith("position()")]:
        chosen = f"[{' and '.join(places)}]"
    return chosen + "".join(f"[{test}]" for test in picked if test not in places), (("filter", cost),)


def _columns(seed: Spot, wanted: Sequence[Wanted]) -> Iterator[list[Spot]]:
    """The values, where all stand as the seed does, each in its own sibling of one of the seed's ancestors."""
    below = ""
    for element in (seed.element, *seed.element.iterancestors()):
        tag, parent = tag_test(element), element.getparent()
        if parent is not None and len(parent) > 1:
            column = set(evaluate(tag + below, parent))
            if len(column) > 1 and all(any(spot.element in column for spot in it.spots) for it in wanted):
                spots = {spot.element: spot for it in wanted for spot in reversed(it.spots) if spot.element in column}
                yield [spots[it] for it in evaluate(tag + below, parent) if it in spots]
        place = 1 + sum(it.tag == element.tag for it in element.itersiblings(preceding=True))
        below = f"/{tag}[{place}]{below}"


def _aligned(seed: Spot, wanted: Sequence[Wanted], paths: dict[Element, list[str]], page: Page) -> list[Spot]:
    above = {it: level for level, it in enumerate(lineage(seed.element, page.root))}
    taken: dict[Text, Spot] = {}
    previous = -1

    def cost(spot: Spot) -> tuple[bool, bool, float, int]:
        distance = next(above[it] for it in (spot.element, *spot.element.iterancestors()) if it in above)
        place = page.node_ids[spot.element]
        unlike = (paths[spot.element] != paths[seed.element]) + (kind_of(spot.element) != kind_of(seed.element)) / 2
        return _manner(spot) != _manner(seed), spot.start in taken, distance + 2 * unlike + (place < previous), place

    for it in wanted:
        spot = min(it.spots, key=cost)
        previous = page.node_ids[spot.element]
        taken.setdefault(spot.start, spot)
    return list(taken.values())


def _manner(spot: Spot) -> tuple[bool, bool]:
    """One path takes all its values in one manner: whole, as a text node or attribute, or cut out."""
    path = spot.takings[0].path
    return bool(path.xpath), bool(path.after or path.before or path.separator)


def _spread(spots: list[Spot], paths: dict[Element, list[str]], page: Page) -> tuple[int, int]:
    places = [page.node_ids[spot.element] for spot in spots]
    return len({tuple(paths[spot.element]) for spot in spots}), max(places) - min(places)


def _tags(element: Element) -> list[str]:
    return [str(it.tag) for it in (element, *element.iterancestors())]


def _inner_routes(ways: Ways, holder: Element, elements: list[Element]) -> list[tuple[tuple[str, ...], Features]]:
    """From the element that holds them all."""
    groups: dict[tuple[str, ...], list[list[Element]]] = {}
    for element in elements:
        chain = lineage(element, holder)[-2::-1]
        groups.setdefault(tuple(map(tag_test, chain)), []).append(chain)
    shared = [list(_shared_routes(chains)) for chains in groups.values()]
    routes = list(shared[0]) if len(groups) == 1 else []
    tags = list(dict.fromkeys(map(tag_test, elements)))
    test = tags[0] if len(tags) == 1 else f"*[{' or '.join(f'self::{tag}' for tag in tags)}]"
    routes.append(Route(f"/descendant::{test}", (("step", 1 + len(tags)),)))
    for hook in _common_hooks(elements)[:2]:
        routes.append(Route(f"/descendant::{test}[{hook.test}]", (("step", len(tags)), ("hooked_step", 1))))
    if len(groups) > 1 and all(len(tags) == 1 for tags in groups):
        routes.append(Route(f"/{test}", (("step", len(tags)),)))
    found: list[tuple[tuple[str, ...], Features]] = [((route.xpath,), route.features) for route in routes]
    if 1 < len(groups) <= MAX_UNION:
        for union in zip(*shared, strict=True):
            found.append((tuple(it.xpath for it in union), (("union", len(union) - 1), *union[0].features)))
    if len(elements) <= MAX_UNION:
        each = [ways.routes.exact(holder, element) for element in elements]
        found.append(
            (
                tuple(it.xpath for it in each),
                (("union", len(each) / 2), *(it for route in each for it in route.features)),
            )
        )
    return list(dict(found).items())


def _shared_routes(chains: list[list[Element]]) -> Iterator[Route]:
    """Chains of the same tags as one route: with no tests, by shared hooks, by shared places, and by both."""
    levels = [list(level) for level in zip(*chains, strict=True)]
    hooks = [_common_hooks(level)[:1] for level in levels]
    places = [_common_place(level) for level in levels]
    for by_hook, by_place in ((False, False), (True, False), (False, True), (True, True)):
        route = Route()
        for level, hook, place in zip(levels, hooks, places, strict=True):
            step = Route(f"/{tag_test(level[0])}", (("step", 1),))
            if by_place and place:
                step = step.then(Route(f"[{place}]", (("position", 1),)))
            if by_hook and hook:
                step = step.then(Route(f"[{hook[0].test}]", (("hooked_step", 1),)))
            route = route.then(step)
        yield route


def _common_place(elements: list[Element]) -> int:
    """0 where they differ in place, or have no siblings of their tag."""
    places, crowded = set(), False
    for element in elements:
        places.add(1 + sum(it.tag == element.tag for it in element.itersiblings(preceding=True)))
        crowded = crowded or any(it.tag == element.tag for it in element.itersiblings())
        if len(places) > 1:
            return 0
    place = places.pop()
    return place if crowded or place > 1 else 0


def _common_hooks(elements: Sequence[Element]) -> list[Hook]:
    return [hook for hook in hooks_of(elements[0]) if all(hook.accepts(it.get(hook.attribute, "")) for it in elements)]


def _tests(reached: Sequence[Elements], kept: set[Element], strays: set[Element]) -> dict[str, float]:
    """Each with its cost: how unlikely it is to mean the same on another page."""
    ordered = [it for elements in reached for it in elements]
    wanted = [it for it in ordered if it in kept]
    tests = {hook.test: 1.0 for hook in (_common_hooks(wanted) if wanted else ())}
    tests |= {"not(@class)": 1.1, "not(*)": 1.6, "*": 1.6, "text()[normalize-space()]": 1.5}
    unlike = {(*kind_of(it), it.getparent(), len(it)): it for it in ordered if it in strays}
    for stray in islice(unlike.values(), _SAMPLE):
        tests |= dict(_tests_against(stray))
    for elements in reached:
        places = [place for place, it in enumerate(elements, 1) if it in kept]
        if places:
            tests[f"position()>{places[0] - 1}"] = 2.0
            tests[f"position()<=last()-{len(elements) - places[-1]}"] = 2.2
        tests |= {f"position()!={at}": 4.0 for at, it in enumerate(elements[:200], 1) if it in strays}
    return tests


def _tests_against(stray: Element) -> Iterator[tuple[str, float]]:
    for hook in hooks_of(stray):
        yield f"not({hook.test})", 1.0
    for level, element in enumerate(islice(stray.iterancestors(), 4)):
        yield f"not(ancestor::{tag_test(element)})", 1.2 + level / 20
        for hook in hooks_of(element)[:3]:
            yield f"not(ancestor::{tag_test(element)}[{hook.test}])", 1.3 + level / 20
    for child in islice(stray, 2):
        yield f"not({tag_test(child)})", 1.7
        for hook in hooks_of(child)[:2]:
            yield f"not({tag_test(child)}[{hook.test}])", 1.4
    start = " ".join(spaced("".join(stray.itertext())).split(" ")[:2])[:30]
    if start and start.isprintable():
        yield f"not(starts-with(normalize-space(),{literal(start)}))", 2.6 if any(map(str.isdigit, start)) else 1.9


def _removed_by(test: str, reached: Sequence[Elements]) -> set[Element]:
    keep = compiled(f"$all[{test}]")
    return {it for elements in reached if elements for it in set(elements) - set(keep(elements[0], all=list(elements)))}
