"""Labels with their values: «Вес: 5 кг», a `dt` with its `dd`, two cells of a row, a caption over a row of numbers."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise, takewhile

from extraction.domain.labels import LONGEST_LABEL, Label, read_label
from extraction.domain.layout import Layout, Span, class_words, place, shape
from extraction.domain.shapes import LONGEST_VALUE, MOST_IN_LIST, is_number, link_around, series_in, shaped
from extraction.domain.statements import Clue, Statement
from extraction.domain.vocabulary import HEDGES, LABEL_CLASSES
from extraction.pages.tree import Element
from extraction.values.units import known_unit

LONGEST_SHORT_VALUE = 120
_COLON = re.compile(r":(?!//)(?!(?<=\d:)\d)")
_DASH = re.compile(r" [—–-] |\s?\.{4,}\s?")
_BEFORE_LABEL = re.compile(r".*(?:[;|·•]|\w[.,)] (?=[A-ZА-ЯЁ])|\d\S*(?: \S{1,4})?(?<!\))[.,] )")
_CLOCK = re.compile(r"\d\d?:\d\d")
_SEPARATORS = ",;|·•/›"
_PROMINENT = frozenset({"b", "strong", "h2", "h3", "h4", "h5", "h6"})


def find_pairs(layout: Layout, is_taken: Callable[[Span], bool]) -> Iterator[Statement]:
    for line in layout.lines:
        if is_taken(line) or layout.is_heading((line,)):
            continue
        found = list(_with_colons(layout, line)) or _with_dash(layout, line) or list(_by_elements(layout, line))
        yield from found


def _with_colons(layout: Layout, line: Span) -> Iterator[Statement]:
    """A line may hold several pairs, and each value ends where the next label begins."""
    labels: list[Span] = []
    for colon in _COLON.finditer(layout.text, line.start, line.end):
        start = _label_start(layout, labels[-1].end if labels else line.start, colon.start(), is_first=not labels)
        if 1 < colon.start() - start <= LONGEST_LABEL:
            labels.append(Span(start, colon.end()))
    for at, written in enumerate(labels):
        if label := read_label(layout[written], layout.language):
            end = labels[at + 1].start if at + 1 < len(labels) else line.end
            value = layout.trimmed(written.end, end, _SEPARATORS)
            if value.start < value.end:
                yield from _stated(layout, label, written, _within_own_element(layout, written, value), Clue.COLON)
            elif end == line.end:
                yield from _with_next_element(layout, label, written, Clue.COLON)


def _label_start(layout: Layout, earliest: int, colon: int, *, is_first: bool) -> int:
    start = max(layout.pieces_in(Span(colon - 1, colon))[0].start if colon else 0, earliest)
    if is_first and colon - earliest <= LONGEST_LABEL / 2 and not any(map(str.isdigit, layout.text[earliest:colon])):
        start = earliest  # a label in several pieces
    if before := _BEFORE_LABEL.match(layout.text, max(start, colon - 2 * LONGEST_LABEL), colon):
        start = before.end()
    return layout.trimmed(start, colon).start if is_first or start > earliest else colon


def _within_own_element(layout: Layout, label: Span, value: Span) -> Span:
    """In `<span>Вес: 5 кг</span> <a>Купить</a>` the value ends with the span."""
    own = layout.spans[layout.around(Span(label.start, value.start + 1))]
    return layout.trimmed(value.start, min(value.end, own.end), _SEPARATORS)


def _with_dash(layout: Layout, line: Span) -> list[Statement]:
    dash = _DASH.search(layout.text, line.start, min(line.end, line.start + LONGEST_LABEL))
    if not dash or not 0 < line.end - dash.end() <= LONGEST_SHORT_VALUE / 2:
        return []
    written, value = Span(line.start, dash.start()), layout.trimmed(dash.end(), line.end, ";")
    label = read_label(layout[written], layout.language)
    # Whole sentences with a dash are read by their grammar.
    if not label or layout[value].endswith(".") or _DASH.search(layout[value]):
        return []
    return list(_stated(layout, label, written, value, Clue.DASH))


def _by_elements(layout: Layout, line: Span) -> Iterator[Statement]:
    pieces = layout.pieces_in(line)
    opening = layout.around(pieces[0])
    is_term = next(opening.iterancestors("dt", "th"), None) is not None
    if layout.is_aside(opening) or (link_around(opening) is not None and not is_term):
        return  # menus: most of a page's short lines, and the dictionary is the slow part
    if len(pieces) > 1 and (found := list(_inside_line(layout, line, pieces))):
        yield from found
    elif line.end - line.start <= LONGEST_LABEL and (label := read_label(layout[line], layout.language)):
        yield from list(_with_next_element(layout, label, line, Clue.BESIDE)) or _under_number(layout, label, line)


def _inside_line(layout: Layout, line: Span, pieces: list[Span]) -> Iterator[Statement]:
    """`<span>Вес</span><span>5 кг</span>`, once or several times in a line."""
    for written, following in pairwise(pieces):
        is_figure = is_number(layout, following) or bool(_CLOCK.fullmatch(layout[following]))
        is_parted = "," in (layout[written][-1], layout[following][0]) or layout[following][0] == "("
        if is_parted or written.end - written.start > LONGEST_LABEL or not (is_figure or written.start == line.start):
            continue
        value = _within_own_element(layout, written, Span(following.start, following.end if is_figure else line.end))
        value = _with_unit(layout, value, line)
        is_value = value.end - value.start <= LONGEST_SHORT_VALUE and not known_unit(layout[value])
        if is_value and (label := read_label(layout[written], layout.language)):
            yield from _stated(layout, label, written, value, Clue.BESIDE)


def _with_unit(layout: Layout, value: Span, line: Span) -> Span:
    """A number's unit often has an element of its own."""
    after = layout.pieces_in(Span(value.end, min(line.end, value.end + 3)))
    unit = next((piece for piece in after if piece.start >= value.end and known_unit(layout[piece])), None)
    return Span(value.start, unit.end) if unit else value


def _with_next_element(layout: Layout, label: Label, written: Span, clue: Clue) -> Iterator[Statement]:
    """The value is what follows the label in their common parent, up to the next label of the same look."""
    box = _outermost(layout, written)
    parent = box.getparent()
    if layout.spans[box] != written:  # bare text that ends with a line break
        rest = layout.trimmed(written.end, max(written.end, layout.spans[box].end))
        has_other_labels = layout.text.find(":", rest.start, min(rest.end, rest.start + LONGEST_VALUE)) >= 0
        if has_other_labels or layout.spans[box].start < written.start:
            rest = next(layout.lines_in(rest), rest)
        runs_on = layout.text[rest.start : rest.start + 1].islower()
        if clue is Clue.COLON or (layout.spans[box].start == written.start and not runs_on):
            yield from _stated(layout, label, written, rest, clue)
        return
    if parent is None or layout.spans[parent].end == written.end:
        return
    if box.tag in ("dt", "th") and clue is Clue.BESIDE:
        clue = Clue.TERM
    end = _value_end(layout, box, layout.spans[parent], is_explicit=clue is Clue.COLON)
    value = layout.trimmed(written.end, end)
    if value.start < value.end:
        yield from _stated(layout, label, written, value, clue)


def _value_end(layout: Layout, box: Element, parent: Span, *, is_explicit: bool) -> int:
    label = layout.spans[box]
    siblings = [it for it in islice(box.itersiblings(), MOST_IN_LIST) if it in layout.spans]
    is_parted_by_tag = bool(siblings) and siblings[0].tag in ("ul", "ol", "dd", "td") and box.tag != "td"
    if is_parted_by_tag and layout.spans[siblings[0]].start == label.end + 1:
        alike = takewhile(lambda it: it.tag == siblings[0].tag, siblings)
        return layout.spans[list(alike)[-1]].end
    twin = next((layout.spans[it] for it in siblings if shape(it) == shape(box)), None)
    if twin is None:
        return parent.end
    if twin.start > label.end + 1:
        return twin.start
    # The neighbour looks just like the label: they are a pair, the start of a series, or two items of a menu.
    if box.tag in ("li", "th", "dt") or layout[twin].endswith(":"):
        return label.end
    if label.start == parent.start and (twin.end == parent.end or series_in(layout, Span(twin.start, parent.end))):
        return parent.end
    return twin.end if is_explicit or _opens_turn(layout, box) else label.end


def _opens_turn(layout: Layout, box: Element) -> bool:
    """In a grid of cells that all look alike, labels and values take turns."""
    parent = box.getparent()
    if parent is None or next(islice(parent, MOST_IN_LIST, None), None) is not None:
        return False
    cells = [cell for cell in parent if cell in layout.spans]
    has_digits = [any(map(str.isdigit, layout[layout.spans[cell]])) for cell in cells]
    return len(cells) % 2 == cells.index(box) % 2 == 0 and any(has_digits[1::2]) and not any(has_digits[::2])


def _under_number(layout: Layout, label: Label, written: Span) -> Iterator[Statement]:
    """A tile: a large number with its caption below."""
    parent = _outermost(layout, written).getparent()
    if parent is not None and layout.spans[parent].end == written.end:
        value = layout.trimmed(layout.spans[parent].start, written.start)
        if is_number(layout, value) and "\n" not in layout.text[value.start : value.end]:
            yield from _stated(layout, label, written, value, Clue.BESIDE)


def _stated(layout: Layout, label: Label, written: Span, value: Span, clue: Clue) -> Iterator[Statement]:
    text = layout[value] if value.end - value.start <= LONGEST_VALUE else ""
    if not any(map(str.isalnum, text)) or text in HEDGES:
        return
    found = shaped(layout, label, value, clue)
    element = layout.around(written)
    if Clue.PART_OF_BLOCK not in found.clues:
        found.group = place(_outermost(layout, written))
    if element.tag in _PROMINENT or not LABEL_CLASSES.isdisjoint(class_words(element)):
        found.clues.add(Clue.STYLED_AS_LABEL)
    if layout.is_aside(element):
        found.clues.add(Clue.ASIDE)
    if link_around(element) is not None and clue is not Clue.TERM:
        found.clues.add(Clue.LABEL_IS_LINK)
    if link_around(layout.around(found.spans[0])) is not None:
        found.clues.add(Clue.VALUE_IS_LINK)
    yield found


def _outermost(layout: Layout, span: Span) -> Element:
    element = layout.around(span)
    while (parent := element.getparent()) is not None and layout.spans[parent] == span:
        element = parent
    return element
