"""The XPath that selects a found list here, and the same list on other pages of the class."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from extraction.learning.hooks import tag_test
from extraction.pages.tree import Element, common_ancestor, lineage
from extraction.records.steps import has_name, is_stable, names_of, spread, step_to
from extraction.specs.paths import evaluate
from extraction.specs.syntax import LITERAL, literal

SAMPLE = 40
MAX_TESTS = 3
TEST_DEPTH = 3


def rule_for(firsts: Sequence[Element]) -> str:
    sample = spread(firsts, SAMPLE)
    holder = common_ancestor(sample)
    lines = [lineage(element, holder)[-2::-1] for element in sample]
    if len({tuple(element.tag for element in line) for line in lines}) == 1:
        down = "".join(f"/{step_to(level)}" for level in list(zip(*lines, strict=True))[:-1]) + "/"
    else:
        down = "//"
    xpath = _without_positions(place_of(holder) + down, _own_step(firsts), holder)
    wanted = set(firsts)
    strays = [found for found in evaluate(xpath, holder) if found not in wanted]
    return xpath + "".join(f"[{test}]" for test in _tests(xpath, firsts, strays))


def _without_positions(way: str, step: str, holder: Element) -> str:
    """A banner above the list would shift a position, so a named record is sought anywhere below the last name."""
    masked = LITERAL.sub(lambda text: "_" * len(text[0]), way)
    position = re.search(r"/[^/]*\[\d+\](?=/)", masked)
    if position and "[" in step:
        loose = f"{way[: position.start()]}//{step}"
        if len(evaluate(loose, holder)) == len(evaluate(way + step, holder)):
            return loose
    return way + step


def _own_step(firsts: Sequence[Element]) -> str:
    return step_to(list({element.get("class"): element for element in (*firsts, *spread(firsts, SAMPLE))}.values()))


def place_of(holder: Element) -> str:
    """From the nearest element that a lasting name singles out; positions only where nothing else tells."""
    below = ""
    for element in (holder, *holder.iterancestors()):
        for test in singling_tests(element):
            if evaluate(xpath := f"//{tag_test(element)}{test}{below}", holder) == [holder]:
                return xpath
        below = f"/{_step_among_siblings(element)}{below}"
    return below


def singling_tests(element: Element) -> Iterator[str]:
    if (name := element.get("id")) and is_stable(name) and name.isprintable() and not any(map(str.isdigit, name)):
        yield f"[@id={literal(name)}]"
    if element.tag in ("main", "body"):
        yield ""
    yield from (f"[{has_name(name)}]" for name in names_of(element)[:3] if not any(map(str.isdigit, name)))


def _step_among_siblings(element: Element) -> str:
    step, parent = step_to([element]), element.getparent()
    alike = [element] if parent is None else evaluate(step, parent)
    return step if len(alike) == 1 else f"{step}[{alike.index(element) + 1}]"


def _tests(xpath: str, firsts: Sequence[Element], strays: list[Element]) -> Iterator[str]:
    """Predicates that leave out adverts, headers and pagers and keep every record."""
    if not strays:
        return
    left = spread(strays, SAMPLE)
    marks = {element: _marks(element) for element in (*spread(firsts, SAMPLE), *left)}
    kept = [marks[element] for element in spread(firsts, SAMPLE)]
    anywhere = {mark for found in kept for mark in found}
    # Refusing what only strays have is the safer kind: a card that lacks a field on another page stays a card.
    tests = {
        **{f"not({mark})": (mark, False) for stray in left for mark in marks[stray] if mark not in anywhere},
        **{mark: (mark, True) for mark in kept[0] if all(mark in found for found in kept)},
    }
    for _ in range(MAX_TESTS):
        dropped = {test: {it for it in left if (mark in marks[it]) != has} for test, (mark, has) in tests.items()}
        ranked = sorted(
            filter(dropped.get, tests), key=lambda test: (-len(dropped[test]), _fragility(test, marks, tests[test][0]))
        )
        best = next((it for it in ranked[:4] if set(evaluate(f"{xpath}[{it}]", firsts[0])).issuperset(firsts)), None)
        if best is None:
            return
        yield best
        left = [stray for stray in left if stray not in dropped[best]]


def _fragility(test: str, marks: dict[Element, dict[str, int]], mark: str) -> tuple[int, bool]:
    """A test near the record's own element is the likeliest to hold on other pages."""
    return next(found[mark] for found in marks.values() if mark in found), not test.startswith("not(")


def _marks(element: Element) -> dict[str, int]:
    """Predicates that are true of the element, each with how deep it looks."""
    found = dict.fromkeys(map(has_name, names_of(element)), 0)
    found |= {f"@{name}": 1 for name, _ in element.items() if re.fullmatch("[a-z][a-z-]*", name)}
    if element.xpath("normalize-space()"):
        found["normalize-space()"] = 0
    if element.tag == "tr":
        found[f"count(td)={len(element.findall('td'))}"] = 2
    level = [("", element)]
    for depth in range(1, TEST_DEPTH + 1):
        below = [(path, child) for path, parent in level for child in islice(parent.iterchildren("*"), 20)][:60]
        for path, child in below:
            found.setdefault(path + tag_test(child), depth + 1)
            found.setdefault(path + step_to([child]), depth)
        level = [(f"{path}{tag_test(child)}/", child) for path, child in below]
    return found
