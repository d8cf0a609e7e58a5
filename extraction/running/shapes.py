"""A page's shape: its site, its scripts, and where its values sit. Pages of one shape behave alike in a browser."""

import re
from functools import lru_cache
from hashlib import blake2b

from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.running.trimming import CUT
from extraction.running.visit import Visit
from extraction.specs.format import Spec

SAMPLED_ROWS = 50
INLINE_CHARACTERS = 20_000
LONGEST_ID = 24  # a longer one is made from the page's own title

_NUMBERED = re.compile(r"[a-f]*\d[\da-f]*")  # a number or a hash
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*\'""")
_CALL = re.compile(r"\b[A-Za-z_$][\w$]*(?=\()")
_KEYWORD = re.compile(r"[A-Za-z_]{1,16}")


def shape_of(visit: Visit, page: Page) -> str:
    places = {cell.elements[0] for row in visit.rows[:SAMPLED_ROWS] for cell in row.values() if cell.elements}
    traits = {
        *map(_script_trait, page.root.iter("script", "iframe", "frame", "template", "meta")),
        *map(_place_trait, (*places, *page.root.iter(CUT))),
    }
    described = "\n".join([page.site, *visit.rows[0], *sorted(traits)])
    return blake2b(described.encode(errors="replace"), digest_size=6).hexdigest()


def lacking(spec: Spec, visit: Visit) -> list[str]:
    """What the spec expects and some row has not got. A script might have supplied it."""
    names = [name for name in visit.rows[0] if not all(row[name].texts for row in visit.rows)]
    names += ["→next"] if spec.paging and not visit.next_url else []
    return names + (["→item"] if spec.item and not all(visit.item_urls) else [])


def _script_trait(element: Element) -> str:
    """What may change the page, without the data that differs from one page to the next."""
    if element.tag == "meta":
        return element.get("http-equiv", "")
    if element.tag != "script":
        return str(element.tag)
    if source := element.get("src"):
        return _NUMBERED.sub("", source.partition("?")[0].partition(";")[0])
    kind = element.get("type", "")
    return kind if "json" in kind else _calls((element.text or "")[:INLINE_CHARACTERS])


@lru_cache(maxsize=256)
def _calls(code: str) -> str:
    return "()" + " ".join(sorted(set(_CALL.findall(_STRING.sub("", code)))))


def _place_trait(element: Element) -> str:
    return "<".join([_tag_trait(str(it.tag), tuple(it.items())) for it in (element, *element.iterancestors())])


@lru_cache(maxsize=4096)
def _tag_trait(tag: str, attributes: tuple[tuple[str, str], ...]) -> str:
    """Scripts pick their targets by class, id and short data attributes; numbers and free text are content."""
    marks = [f"{name}={_NUMBERED.sub('', value)}" if _is_mark(name, value) else name for name, value in attributes]
    return " ".join([tag, *marks])


def _is_mark(name: str, value: str) -> bool:
    if name.startswith("data-"):
        return _KEYWORD.fullmatch(value) is not None
    return name == "class" or (name == "id" and len(value) <= LONGEST_ID)
