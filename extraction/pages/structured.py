"""JSON, XML, RSS and Atom as a page: a readable tree that the same marks, paths and lists work on.

Every key becomes `<dl class="KEY" data-key="KEY"><dt>KEY</dt><dd>VALUE</dd></dl>`, and an array becomes `<ol>`.
Specs depend on this markup, so it must not change.
"""

import json
import re
from html import escape, unescape

from lxml import etree
from lxml.html.defs import tags as html_tags

from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import Element, parse

MAX_DEPTH = 100
TREE_CLASS = "data-tree"

Json = dict[str, "Json"] | list["Json"] | str | bool | None  # numbers stay text, exactly as they were written

_STYLE = """
body{font:14px/1.6 ui-monospace,Menlo,Consolas,monospace;margin:16px;color:#1c2330;background:#fff}
dl{display:flex;gap:0 8px;margin:0}dt{color:#5a6478;white-space:nowrap}dt::after{content:":"}
dd{margin:0;min-width:2em;overflow-wrap:anywhere}dl:has(>dd>:is(dl,ol,table)){display:block}
dd:has(>:is(dl,ol,table)){margin-left:4px;padding-left:16px;border-left:1px solid #d5dae3}
ol{margin:0;padding:0;list-style:none}li:has(dl)+li{margin-top:6px;padding-top:6px;border-top:1px dashed #d5dae3}
table{border-collapse:collapse}th,td{padding:2px 10px;border:1px solid #d5dae3;text-align:left}a{color:#1d5bd6}
"""
_FEEDS = frozenset({"rss", "feed", "RDF"})
_NEXT_KEY = re.compile(r"next(?:_?page)?(?:_?(?:url|link))?", re.IGNORECASE)
_TAG_OR_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<([A-Za-z_\u0080-\uffff][^\s/>]*)", re.DOTALL)
_DOCTYPE = re.compile(r"<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>", re.DOTALL)
_CDATA_OR_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#x?[0-9a-fA-F]+;)(?:\w+;)?", re.DOTALL)
_LINK = re.compile(r"https?://\S+")


def structured_page(text: str, url: str = "") -> Page | None:
    """None for a text that is neither JSON nor XML. XHTML is HTML."""
    text = text.lstrip("\ufeff \t\r\n")
    tree = _json_tree(text) if text.startswith(("{", "[")) else _xml_tree(text) if text.startswith("<") else None
    if tree is None:
        return None
    head = f'<meta charset="utf-8"><style>{_STYLE}</style>'
    return Page(f'<!DOCTYPE html><html><head>{head}</head><body class="{TREE_CLASS}">{tree}</body></html>', url)


def _json_tree(text: str) -> str | None:
    try:
        data = json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        return None
    return _json_value(data, 0).encode(errors="replace").decode()  # JSON may spell half of a surrogate pair


def _json_value(value: Json, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, list):
        return f"<ol>{''.join(f'<li>{_json_value(item, depth + 1)}</li>' for item in value)}</ol>"
    if isinstance(value, dict):
        return _json_object(value, depth + 1)
    return _leaf("" if value is None else json.dumps(value) if isinstance(value, bool) else value)


def _json_object(members: dict[str, Json], depth: int) -> str:
    """Weather and market services send tables as parallel arrays, or as `columns` beside rows of values."""
    arrays = [value for value in members.values() if isinstance(value, list) and _is_flat(value)]
    if len(arrays) == len(members) > 1 and len({len(array) for array in arrays}) == 1:
        return _table(list(members), [list(row) for row in zip(*arrays, strict=True)], depth)
    headers = members.get("columns")
    entries = []
    for key, value in members.items():
        rows = [row for row in value if isinstance(row, list)] if isinstance(value, list) else []
        if isinstance(headers, list) and _is_flat(headers) and rows and rows == value:
            entries.append(_entry(key, _table(list(map(str, headers)), rows, depth)))
        elif isinstance(value, str) and _NEXT_KEY.fullmatch(key):
            entries.append(_entry(key, _leaf(value, "next")))
        else:
            entries.append(_entry(key, _json_value(value, depth)))
    return "".join(entries)


def _is_flat(values: list[Json]) -> bool:
    return bool(values) and not any(isinstance(value, dict | list) for value in values)


def _table(headers: list[str], rows: list[list[Json]], depth: int) -> str:
    head = "".join(f"<th>{escape(header)}</th>" for header in headers)
    lines = ("".join(f"<td>{_json_value(value, depth)}</td>" for value in row) for row in rows)
    return (
        f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(f'<tr>{line}</tr>' for line in lines)}</tbody></table>"
    )


def _xml_tree(text: str) -> str | None:
    declared = text.startswith("<?xml")
    first = next((found for found in _TAG_OR_COMMENT.finditer(text) if found[1]), None)
    if first is None or first[1].lower() == "html" or "<!doctype html" in text[: first.start()].lower():
        return None
    # Without its DOCTYPE a document has no entities of its own to expand and no files to load.
    source = _CDATA_OR_ENTITY.sub(_as_xml, _DOCTYPE.sub("", text[: first.start()], 1) + text[first.start() :])
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(source.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if declared or first[1] in _FEEDS:
            raise GidError(say("The XML is broken at line %(line)s. Check its source.", line=error.lineno)) from error
        return None
    tags = [element.tag for element in root.iter("*")]
    if _name(root) == "html" or (not declared and sum(tag in html_tags for tag in tags) > 0.7 * len(tags)):
        return None
    return _xml_entry(root, 0, in_feed=_name(root) in _FEEDS)


def _as_xml(match: re.Match[str]) -> str:
    """Feeds are full of `&nbsp;` and bare ampersands, which XML forbids."""
    return match[0] if match[0].startswith("<") else escape(unescape(match[0]))


def _xml_entry(element: Element, depth: int, *, in_feed: bool) -> str:
    if depth > MAX_DEPTH:
        raise _too_deep()
    children = list(element.iterchildren("*"))
    tails = [child.tail or "" for child in children]
    text = element.text or ""
    if any(piece.strip() for piece in (*tails, text)) and children:  # prose with markup in it
        text, children = "".join(element.itertext()), []
    if in_feed and "<" in text:
        text = visible_text(parse(text))
    inside = [
        _entry(f"@{str(name).rpartition('}')[2]}", _leaf(value, element.get("rel", "")))
        for name, value in element.items()
    ]
    inside += [_xml_entry(child, depth + 1, in_feed=in_feed) for child in children]
    if text := text.strip():
        inside.append(_entry("#text", _leaf(text)) if inside else _leaf(text))
    return _entry(_name(element), "".join(inside))


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _entry(key: str, inside: str) -> str:
    name = re.sub(r"[^\w-]+", "-", key).strip("-")[:40]
    return f'<dl class="{name}" data-key="{escape(key)}"><dt>{escape(key)}</dt><dd>{inside}</dd></dl>'


def _leaf(text: str, rel: str = "") -> str:
    if not (_LINK.fullmatch(text) or (rel and text.startswith(("/", "?")))):
        return escape(text)
    relation = f' rel="{escape(rel)}"' if rel else ""
    return f'<a href="{escape(text)}"{relation}>{escape(text)}</a>'


def _too_deep() -> GidError:
    return GidError(say("The data is nested more than %(limit)s levels deep.", limit=MAX_DEPTH))
