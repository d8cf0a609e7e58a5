"""The way to a list's next page. Each link gives named signs, and the address with the most weight wins."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from string import digits
from urllib.parse import unquote, urldefrag, urlsplit

from extraction.pages.page import Page, site_of
from extraction.pages.text import tidy, visible_text
from extraction.pages.tree import Element
from extraction.records import paging_words as words
from extraction.records.rule import place_of
from extraction.specs.format import Paging

WEIGHTS = {
    "follows the current number": 3.0,
    "says next page": 3.0,
    "says next": 2.0,
    "says more": 1.5,
    "is an arrow": 1.5,
    "has rel=next": 2.0,
    "is declared in JSON or XML": 2.0,
    "is named next": 1.5,
    "is in a pager": 1.0,
    "names a page in its address": 1.0,
    "leads to the next page number": 2.0,
    "leads to a numbered page": 0.5,
    "stays in the list": 1.0,
    "leads to another page number": -2.0,
    "leads back": -5.0,
    "leads elsewhere": -1.0,
    "leads to another site": -2.0,
    "says last or previous": -1.5,
    "is in a slider or calendar": -2.5,
}
ENOUGH = 3.0
LONGEST_LABEL = 40
BUTTON_DISTANCE = 60  # elements between the list and its button

_PAGE_NUMBER = re.compile(rf"(?<![a-z])(?:{words.PAGE_KEYS})[\]\"]?[=/_:-]?(\d{{1,6}})(?![\da-z-])")
_OFFSET = re.compile(rf"(?<![a-z])(?:{words.OFFSET_KEYS})\]?[=/](\d{{1,9}})")
_NUMBER_LABEL = re.compile(r"\W*(?:(?:page|страница|стр\.?) )?(\d{1,6})(?: ?[-–] ?(\d{1,6}))?\W*", re.IGNORECASE)


def next_link(page: Page) -> str | None:
    """The absolute address of the next page."""
    signs: dict[str, set[str]] = defaultdict(set)
    here = urldefrag(page.url).url if site_of(page.url) else ""
    for link in page.root.iter("a", "link"):
        href = link.get("href", "").strip()
        if href and not href.startswith("#") and (found := set(_signs_in_markup(link, page))):
            address = page.absolute(href).partition("#")[0]
            if address not in ("", here) and not re.match(r"(?!https?:)[a-z]+:", address, re.IGNORECASE):
                signs[address] |= found
    scores = {address: _weight(found, address, here) for address, found in signs.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= ENOUGH else None


def _weight(signs: set[str], address: str, here: str) -> float:
    # A list that has several addresses goes on at its canonical one.
    is_same_list = "has rel=next" in signs and bool(words.PAGE_IN_ADDRESS.search(address))
    return sum(WEIGHTS[sign] for sign in (*signs, *_signs_in_address(address, here, is_same_list=is_same_list)))


def find_paging(page: Page) -> Paging | None:
    """A link where there is one, since following it needs no browser; otherwise a "load more" button."""
    if next_link(page):
        return Paging("link")
    buttons = [element for element in page.root.iter("button", "a", "div", "span", "input") if _asks_for_more(element)]
    if not buttons:
        return None
    from extraction.records.discovery import find_lists  # slow to import, and a run needs only `next_link`

    # Filters and long descriptions have such buttons too, so it must come soon after the main list.
    for found in find_lists(page, limit=1):
        last = found.records[-1].elements[-1]
        end = page.node_ids[last] + sum(1 for _ in last.iter("*"))
        for button in buttons:
            if 0 <= page.node_ids[button] - end < BUTTON_DISTANCE:
                return Paging("button", place_of(button))
    return None


def _asks_for_more(element: Element) -> bool:
    if element.tag in ("div", "span") and len(element) and element.get("role") != "button":
        return False
    if (
        element.tag == "a"
        and not re.match(r"#|javascript:|$", element.get("href", ""))
        and "more" not in _names(element)
    ):
        return False
    return bool(words.MORE.fullmatch(_bare(visible_text(element) or element.get("value", ""))))


def _bare(label: str) -> str:
    return words.DECORATION.sub(" ", label.lower().replace("ё", "е")).strip()


def _signs_in_markup(link: Element, page: Page) -> Iterator[str]:
    if "next" in link.get("rel", "").lower().split():
        yield "has rel=next"
        if link.text == link.get("href"):
            yield "is declared in JSON or XML"
    if link.tag == "link":
        return
    text = visible_text(link)
    if len(text) > LONGEST_LABEL:
        return
    found = [*_signs_in_label(link, text)]
    if _follows_current(link, text, page):
        found.append("follows the current number")
    parent = next(link.iterancestors())
    wrappers = [parent] if next(islice(parent, 2, None), None) is None else []
    if words.NEXT_NAME.search(_names(link, *islice(link.iterdescendants("*"), 4), *wrappers)):
        found.append("is named next")
    if words.PAGE_IN_ADDRESS.search(link.get("href", "")):
        found.append("names a page in its address")
    if not found and not text.isdigit():
        return
    around = _names(link, *islice(link.iterancestors(), 4))
    if words.DISABLED.search(_names(link, *wrappers)) or link.get("aria-disabled") == "true":
        return
    yield from found
    if words.PAGER_NAME.search(around) or _is_beside_numbers(link):
        yield "is in a pager"
    if words.SLIDER_NAME.search(around):
        yield "is in a slider or calendar"


def _signs_in_label(link: Element, text: str) -> Iterator[str]:
    titles = (part.get(name) for part in islice(link.iter("*"), 4) for name in ("title", "aria-label", "alt"))
    for label in filter(None, (text, *titles)):
        bare = _bare(label)
        if words.NEXT_PAGE.fullmatch(bare):
            yield "says next page"
        elif words.NEXT.fullmatch(bare):
            yield "says next"
        elif words.MORE.fullmatch(bare):
            yield "says more"
        elif words.LAST_OR_PREVIOUS.match(bare):
            yield "says last or previous"
    if text.replace(" ", "") in words.ARROWS:
        yield "is an arrow"


def _names(*elements: Element) -> str:
    names = ("class", "id", "src", "data-key", "data-testid", "data-qa", "aria-label", "title")
    return " ".join(value for element in elements for name in names if (value := element.get(name))).lower()


def _follows_current(link: Element, text: str, page: Page) -> bool:
    """Whether the link is a number, and the number before it is that of the page we are on."""
    number = _NUMBER_LABEL.fullmatch(text)
    if number is None:
        return False
    before, owner = _text_before(link)
    previous = _NUMBER_LABEL.fullmatch(before)
    if previous is None or int(previous[2] or previous[1]) + 1 != int(number[1]):
        return False
    href = next((it.get("href", "") for it in owner.iter("a")), "") if owner is not None else ""
    if owner is None or not href or href.startswith(("#", "javascript")) or page.absolute(href) == page.url:
        return True
    parts = list(islice(owner.iter("*"), 4))
    return bool(words.CURRENT_NAME.search(_names(*parts))) or any(it.get("aria-current") for it in parts)


def _text_before(link: Element) -> tuple[str, Element | None]:
    """The nearest words or digits before the link, with the element that holds them unless they stand bare."""
    for level in (link, *islice(link.iterancestors(), 2)):
        for sibling in islice(level.itersiblings(preceding=True), 3):
            for text, owner in ((tidy(sibling.tail or ""), None), (visible_text(sibling), sibling)):
                if any(map(str.isalnum, text)):
                    return (text if owner is not None else _last_word(text)), owner
        parent = level.getparent()
        if parent is not None and any(map(str.isalnum, parent.text or "")):
            return _last_word(parent.text or ""), None
    return "", None


def _last_word(text: str) -> str:
    return [word for word in text.split() if any(map(str.isalnum, word))][-1]


def _is_beside_numbers(link: Element) -> bool:
    before, _ = _text_before(link)
    return bool(_NUMBER_LABEL.fullmatch(before))


def _signs_in_address(address: str, here: str, *, is_same_list: bool) -> Iterator[str]:
    if here and site_of(address).split(".")[-2:] != site_of(here).split(".")[-2:]:
        yield "leads to another site"
    (there_path, there), (here_path, current) = _place(address), _place(here)
    if there is None:
        offsets = [int(found[1]) if (found := _OFFSET.search(unquote(url).lower())) else 0 for url in (here, address)]
        if offsets[0] != offsets[1]:
            yield "leads to a numbered page" if offsets[1] > offsets[0] else "leads back"
        elif current is not None and current > 1 and there_path == here_path:
            yield "leads back"
        if here and there_path.rstrip(digits) == here_path.rstrip(digits) and any(map(str.isdigit, address)):
            yield "stays in the list"
    elif not here:
        yield "leads to a numbered page"
    elif there_path != here_path and not is_same_list:
        yield from ("leads to a numbered page", "leads elsewhere")
    elif there == (1 if current is None else current) + 1:
        yield "leads to the next page number"
    elif current is None:
        yield "leads to a numbered page" if there == 1 else "leads to another page number"  # some sites count from 0
    else:
        yield "leads back" if there <= current else "leads to another page number"


def _place(address: str) -> tuple[str, int | None]:
    """The path of the list, and the number of the page in it."""
    if not site_of(address) and "//" in address:
        return "", None
    parts = urlsplit(address)
    path, query = unquote(parts.path).lower(), unquote(parts.query).lower()
    numbers = _PAGE_NUMBER.findall(f"{path}?{query}")
    path = re.sub(r"index\.\w+$|\.\w{3,4}$|\W", "", _PAGE_NUMBER.sub("", path))
    return path, int(numbers[-1]) if numbers else None
