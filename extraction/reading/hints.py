"""What an element's tag, role, classes and id say about its purpose."""

import re
from functools import lru_cache

from extraction.pages.tree import Element

# Tags and roles are said on purpose, so they are kept apart from the words that only occur in a class or an id.
LANDMARKS = {
    "<nav>": "nav navigation menu menubar search",
    "<header>": "header banner",
    "<footer>": "footer contentinfo",
    "<aside>": "aside complementary dialog alertdialog",
    "<main>": "main",
    "<article>": "article",
    "<figure>": "figure figcaption",
    "<form>": "form fieldset",
    "<pre>": "pre",
    "<table>": "table",
    "<ul>": "ul ol dl",
    "<blockquote>": "blockquote",
}
NAME_WORDS = {
    "menu": "nav navbar navigation menu submenu megamenu dropdown breadcrumb breadcrumbs pagination pager toc toolbar",
    "header": "header masthead topbar announcement",
    "footer": "footer copyright legal disclaimer disclosure footnote footnotes",
    "sidebar": "aside sidebar rail",
    "advert": "ad ads adv advert advertisement advertising sponsor sponsored promo promotion reklama adfox banner",
    "related": "related recommended recommendations recommendation similar popular trending recent latest upsell",
    "sharing": "share sharing social follow newsletter subscribe subscription signup login signin",
    "overlay": "modal dialog popup cookie cookies consent drawer tooltip popover cart minicart",
    "comments": "comment comments commentlist reply replies respond disqus",
    "reviews": "review reviews testimonial testimonials",
    "byline": "author byline bio meta date timestamp tags signature",
    "caption": "caption credit gallery",
    "carousel": "carousel slider swiper slide slick",
    "filters": "filter filters facet facets sort",
    "button": "button btn actions cta",
    "card": "card tile",
    "hidden": "hidden hide sr offscreen",
    "article": "article entry post story",
    "prose": "prose richtext rich rte markdown wysiwyg paragraph",
    "details": "description desc spec specs specification specifications features overview",
    "questions": "faq faqs accordion question answer",
    "product": "product pdp",
    "price": "price",
    "title": "title headline heading hero intro lead summary subtitle",
}
HINTS = (*LANDMARKS, *NAME_WORDS, "invisible")
# What surrounds a page's content on most sites.
FRAME = frozenset({"<nav>", "<header>", "<footer>", "<aside>", "menu", "footer", "sidebar", "overlay", "filters"})
ASIDES = frozenset({"advert", "related", "sharing", "comments", "reviews"})
WRAPPERS = frozenset({"<main>", "<article>"})

ASIDE_HEADING = re.compile(
    r"\b(?:related|also (?:like|bought|viewed|read)|recommended|similar|more (?:from|like|stories)|reviews|comments"
    r"|popular|trending|latest|recent(?:ly)?|read (?:next|more)|you (?:may|might)|customers"
    r"|похожие|читайте|смотрите также|по теме|рекомендуем|популярн\w+|отзывы|комментарии|также покупают)\b",
    re.IGNORECASE,
)

_LANDMARK_OF = {word: hint for hint, words in LANDMARKS.items() for word in words.split()}
_HINT_OF_WORD = {word: hint for hint, words in NAME_WORDS.items() for word in words.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Classes that give a style, a state or a post's tags, and do not say what the element is.
_NO_NAME = re.compile(r"[:\[]|overflow|(?:^|[-_])(?:has|with|no|is)[-_]|^(?:tag|category)-")
_NUMBER = re.compile(r"\d{2,}")
_NAMED_BY_TAG = frozenset({"nav", "header", "footer", "aside", "main", "article", "figure", "form", "h1"})
_INVISIBLE_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_UNREAD = "aria-hidden", "true"
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "data-testid")


def hints_of(element: Element) -> set[str]:
    hints = {_LANDMARK_OF[name] for name in (str(element.tag), element.get("role")) if name in _LANDMARK_OF}
    for name, value in element.items():
        if name in _NAMING_ATTRIBUTES:
            hints |= _hints_in(value)
        elif name == "hidden" or (name, value) == _UNREAD or (name == "style" and _INVISIBLE_STYLE.search(value)):
            hints.add("invisible")
    return hints


def name_of(element: Element) -> str:
    """What the same element is called on the site's other pages; empty if it has no name of its own."""
    name = _lasting_name(element.get("class", "")) or _lasting_name(element.get("id", ""))
    return f"{element.tag!s}.{name}" if name or element.tag in _NAMED_BY_TAG else ""


@lru_cache(maxsize=4096)
def _lasting_name(names: str) -> str:
    return next((_NUMBER.sub("", name) for name in names.split() if not _NO_NAME.search(name)), "")


@lru_cache(maxsize=4096)
def _hints_in(names: str) -> frozenset[str]:
    words = (word.lower() for name in names.split() if not _NO_NAME.search(name) for word in _NAME_WORD.findall(name))
    return frozenset(_HINT_OF_WORD[word] for word in words if word in _HINT_OF_WORD)
