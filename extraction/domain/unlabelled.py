"""Values that pages show with no label, known by their form and their markup: a title, a price, a date."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from extraction.domain.labels import general_label
from extraction.domain.layout import NEAR_TITLE, Layout, Span, class_words, place
from extraction.domain.statements import Clue, Statement
from extraction.language.grammar import is_action
from extraction.language.words import words
from extraction.pages.appearance import is_struck
from extraction.pages.tree import Element
from extraction.values.dates import written_moment
from extraction.values.units import find_quantities, is_currency, known_unit

LEAST_CARDS = 3
_LONGEST_VALUE = 3000
_SHORTEST_ARTICLE = 300
_ABOVE_TITLE = frozenset({"date", "author", "rating"})
_RATING = re.compile(r"(?:10|\d)(?:[.,]\d{1,3})?(?: ?(?:/|из|out of) ?(?:5|10))?")
_FULL_DATE = re.compile(r"\d\d?[. ]\w+[. ]\d{4}(?:,? \d\d?:\d\d)?")
_PERSON = re.compile(r"(?:[A-ZА-ЯЁ][\w.'’-]* ?){1,3}")
_IN_STOCK = re.compile(r"(?:есть |нет )?в наличии|под заказ|(?:in|out of) stock", re.IGNORECASE)
_PRICE_EXTRAS = re.compile(r"(?:от |from |\.?\s?/\s?\w+)?\.?", re.IGNORECASE)
# A quantity that stands alone is named by what its unit measures, where that leaves no doubt.
_MEASURES = {"temperature": "temperature", "pressure": "pressure", "area": "area", "mass": "weight", "power": "power"}


def _is_date(text: str) -> bool:
    if len(text) > 40 or not any(map(str.isdigit, text)):
        return False
    moment = written_moment(text)
    return moment.has_day and len(moment.rest) < 8


# The name, the words of a class that announce it, and what its text must look like.
_ANNOUNCED: tuple[tuple[str, frozenset[str], Callable[[str], object]], ...] = (
    ("rating", frozenset({"rating", "score"}), lambda text: len(text) > 2 and _RATING.fullmatch(text)),
    ("date", frozenset({"date", "published", "pubdate", "datetime"}), _is_date),
    ("author", frozenset({"author", "byline"}), _PERSON.fullmatch),
    (
        "description",
        frozenset({"description", "annotation", "synopsis"}),
        lambda text: len(text) > 80 * (text.count("\n") + 1),
    ),
    ("address", frozenset({"address", "adr"}), lambda text: 10 < len(text) < 120 and re.search(r"\w,? \d|\d \w", text)),
)


def find_unlabelled(layout: Layout, is_labelled: Callable[[Span], bool], *, is_item: bool) -> Iterator[Statement]:
    """On the page of one item, the values that come in cards belong to other items."""
    places: dict[str, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    last: dict[str, Span] = {}
    title = layout.spans[layout.heading] if layout.heading is not None else Span(0, 0)
    for element, span in layout.spans.items():  # inner elements come first
        if span.start < title.start - NEAR_TITLE or span.end - span.start > _LONGEST_VALUE:
            continue
        name = _name_of(element, layout.text[span.start : span.end])
        if not name or (span.start < title.start and name not in _ABOVE_TITLE):
            continue
        is_wrapper = name in last and span.start <= last[name].start
        last[name] = span
        in_passing = _is_inside_sentence(layout, span) and not (name == "date" and span.start < title.end + NEAR_TITLE)
        if not (is_wrapper or in_passing or is_labelled(span) or layout.is_aside(element)):
            places[name][place(element)].append(span)
    chosen = {name: spans for name, found in places.items() if (spans := _main_place(found.values(), is_item))}
    for name, spans in chosen.items():
        yield _statement(layout, name, spans)
    if len(prices := chosen.get("price", [])) > 1 and (titles := _card_titles(layout, prices)):
        yield _statement(layout, "title", titles)
    elif layout.heading is not None:
        is_article = not prices and not is_item and _is_headline(layout[title])
        yield _statement(layout, "headline" if is_article else "title", [title])
        if is_article and (body := _article_body(layout, title)):
            yield _statement(layout, "text", [body])


def _statement(layout: Layout, name: str, spans: list[Span]) -> Statement:
    clues = [Clue.UNLABELLED, Clue.REPEATED] if len(spans) > 1 else [Clue.UNLABELLED]
    if name in ("title", "headline", "price"):
        clues.append(Clue.TITLE_OR_PRICE)
    return Statement.shown(layout, general_label(name, layout.language), spans, *clues)


def _name_of(element: Element, text: str) -> str:
    if len(text) < 30:
        if _FULL_DATE.fullmatch(text) and _is_date(text):
            return "date"
        if _IN_STOCK.fullmatch(text):
            return "availability"
        if name := _name_by_unit(element, text):
            return name
    hints = class_words(element) | ({"date"} if element.tag == "time" else set())
    if len(text) < 40 and (parent := element.getparent()) is not None:
        hints |= class_words(parent)
    return next((name for name, announcing, fits in _ANNOUNCED if not hints.isdisjoint(announcing) and fits(text)), "")


def _name_by_unit(element: Element, text: str) -> str:
    quantity = next(find_quantities(text), None)
    if quantity is None or not _PRICE_EXTRAS.fullmatch(text[: quantity.start] + text[quantity.end :]):
        return ""
    if not is_currency(quantity.unit):
        unit = known_unit(quantity.unit)
        return _MEASURES.get(unit.measures, "") if unit else ""
    if quantity.digits[0] in "+-−" or (quantity.start and "/" in text):  # a discount or an instalment
        return ""
    return "old price" if any(map(is_struck, (element, *islice(element.iterancestors(), 1)))) else "price"


def _is_inside_sentence(layout: Layout, span: Span) -> bool:
    before = layout.text[max(span.start - 2, 0) : span.start]
    return (before[:1].isalpha() or before[:1] in "—–=") and before[1:] == " " and not class_words(layout.around(span))


def _main_place(places: Iterable[list[Span]], is_item: bool) -> list[Span]:
    """The first value on the page, or all the values that look like it if they are a list of cards."""
    first = min((spans for spans in places if not is_item or len(spans) < LEAST_CARDS), default=[])
    return first if len(first) >= LEAST_CARDS else first[:1]


def _card_titles(layout: Layout, prices: list[Span]) -> list[Span]:
    titles = []
    for at, price in enumerate(prices):
        low = prices[at - 1].end if at else -1
        high = prices[at + 1].start if at + 1 < len(prices) else len(layout.text) + 1
        cards = [
            it
            for it in layout.around(price).iterancestors()
            if low <= layout.spans[it].start and layout.spans[it].end <= high
        ]
        named = [it for it in cards[-1].iter("h2", "h3", "h4", "a") if it in layout.spans] if cards else []
        named = [it for it in named if not layout.spans[it].start <= price.start < layout.spans[it].end]
        if named:
            titles.append(layout.spans[max(named, key=lambda it: (it.tag != "a", len(layout[layout.spans[it]])))])
    return titles if len(titles) == len(prices) else []


def _article_body(layout: Layout, title: Span) -> Span | None:
    """The element below the title whose own paragraphs hold most text."""
    lengths = Counter[Span]()
    for paragraph in layout.page.root.iter("p"):
        parent = paragraph.getparent()
        if paragraph in layout.spans and parent is not None and not layout.is_aside(paragraph):
            lengths[layout.spans[parent]] += len(layout[layout.spans[paragraph]])
    body, length = next(iter(lengths.most_common(1)), (title, 0))
    return body if length >= _SHORTEST_ARTICLE and body.start > title.end else None


def _is_headline(title: str) -> bool:
    """A headline is a sentence; a title is a name."""
    found = words(title)
    return len(found) > 7 or (len(found) > 3 and any(map(is_action, found)))
