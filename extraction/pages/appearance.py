"""How an element looks, as far as its own markup tells: a saved page comes with no browser's word on it."""

import re

from extraction.pages.tree import Element

STRUCK_TAGS = ("del", "s", "strike")
OLD_NAME = re.compile(
    r"(?<![a-zA-Z])(?:old|(?:was|prev(?:ious)?|cross(?:ed)?)(?![a-z])|before(?!:)|original|strike|line-through)"
    r"|(?<=[a-z])(?:Old|Was(?![a-z]))"
)
_UNDISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def is_undisplayed(element: Element) -> bool:
    """A script might still show it later."""
    return element.get("hidden") is not None or bool(_UNDISPLAYED.search(element.get("style", "")))


def is_struck(element: Element) -> bool:
    """Crossed out, as an old price is."""
    if element.tag in STRUCK_TAGS or "line-through" in element.get("style", ""):
        return True
    return bool(OLD_NAME.search(element.get("class", "")))
