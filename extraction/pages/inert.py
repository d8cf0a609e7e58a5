"""A stored page as it looks on its site, with nothing in it that can run or call out.

A browser may build another tree from the output than ours, so safety rests on no element's context: every tag and
attribute is judged wherever it stands, and no text, value or style sheet can open a tag.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape

from extraction.pages.inert_styles import LINK, Addresses, inert_css, stored
from extraction.pages.page import Page
from extraction.pages.tree import HIDDEN, Element
from extraction.specs.paths import IMAGE_ATTRIBUTES

__all__ = ["MARK_ID", "inert_css", "inert_html"]

MARK_ID = "gid-mark"  # the id of the first highlighted element

_DROPPED = frozenset({
    "script", "noscript", "template", "iframe", "object", "applet", "portal", "fencedframe", "noembed", "noframes",
    "animate", "animatemotion", "animatetransform", "animatecolor", "set", "discard", "handler", "listener",
})  # fmt: skip
# lxml does not know that some of these are empty and puts what follows inside them, so their content stays.
_UNWRAPPED = frozenset({"base", "meta", "embed", "source", "track", "param", "frame", "frameset", "bgsound", "keygen"})
_RENAMED = {"xmp": "pre", "plaintext": "pre", "listing": "pre"}
_VOID = frozenset({"area", "br", "col", "hr", "img", "input", "link", "wbr"})
_ACTIVE_ATTRIBUTES = frozenset({
    "href", "src", "srcset", "imagesrcset", "srcdoc", "poster", "background", "lowsrc", "dynsrc", "data", "code",
    "codebase", "archive", "manifest", "longdesc", "cite", "profile", "icon", "base", "ping", "attributionsrc",
    "action", "formaction", "method", "formmethod", "target", "formtarget", "download", "http-equiv", "autofocus",
    "autoplay", "contenteditable", "integrity", "crossorigin", "nonce", "is", "browsingtopics", "sharedstoragewritable",
})  # fmt: skip
_CSS_ATTRIBUTES = frozenset({
    "style", "fill", "stroke", "filter", "mask", "mask-image", "clip-path", "cursor", "color-profile",
    "marker", "marker-start", "marker-mid", "marker-end",
})  # fmt: skip
_SVG_REFERRERS = frozenset({"use", "image", "feimage", "pattern", "lineargradient", "radialgradient", "textpath"})

_TAG = re.compile(r"[a-z][a-z0-9:._-]*")
_ATTRIBUTE = re.compile(r"[a-z_][a-z0-9:._-]*")
_DOCTYPE = re.compile(r"(?>[\s\ufeff]|<!--.*?-->|<\?[^>]*>)*+(<!doctype[^<>]*>)", re.IGNORECASE | re.DOTALL)
_SRCSET_ADDRESS = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,|[^,]*)")
# Inside SVG a style sheet is read as markup, entities included. Other escapes are matched only to step over them.
_MARKUP_IN_CSS = re.compile(r"\\[^<&]|\\?(<(?=[a-zA-Z/!?])|&(?=[a-zA-Z#]))")
# The first layer loses to every rule of the page, as the browser's own link style does.
_OWN_HEAD = (
    '<meta charset="utf-8"><meta http-equiv="x-dns-prefetch-control" content="off"><style>'
    f"@layer gid{{a[{LINK}]{{color:LinkText;color:-webkit-link;text-decoration:underline;cursor:pointer}}"
    "[data-gid-mark]{outline:3px solid #f59e0b!important;outline-offset:1px!important}"
    f"#{MARK_ID}{{scroll-margin:30vh}}}}</style>"
)


def inert_html(
    page: Page, asset_url: Addresses, link_url: Addresses | None = None, highlight: Collection[int] = ()
) -> str:
    """Each element carries its place in `page.nodes` as `data-gid`. A served style sheet must pass `inert_css` too."""
    doctype = _DOCTYPE.match(page.markup)
    marked = frozenset(highlight)
    writer = _Writer(page, asset_url, link_url, marked, min(marked, default=None))
    return (doctype[1] if doctype else "") + "".join(writer.parts())


@dataclass
class _Writer:
    page: Page
    asset_url: Addresses
    link_url: Addresses | None
    marked: frozenset[int]
    first_marked: int | None

    def parts(self) -> Iterator[str]:
        root = self.page.root
        own_head_at = root[0] if root[0].tag == "head" else root
        # A stack, not recursion: real pages nest deeper than Python's limit allows.
        pending: list[Element | str] = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                yield node
                continue
            tail = escape(node.tail, quote=False) if node.tail else ""
            tag = _written_tag(node.tag) if isinstance(node.tag, str) else None
            if tag is None or (tag == "link" and not self._style_sheet(node)):
                yield tail
            elif tag == "style":
                yield f"{self._start(node, tag)}{self._style_text(node)}</style>{tail}"
            else:
                if tag:
                    yield self._start(node, tag)
                if node is own_head_at:
                    yield _OWN_HEAD
                if node.text:
                    yield escape(node.text, quote=False)
                pending.append(f"</{tag}>{tail}" if tag and tag not in _VOID else tail)
                pending.extend(reversed(node))

    def _start(self, node: Element, tag: str) -> str:
        number = self.page.node_ids[node]
        attributes = {"data-gid": str(number)}
        for name, value in node.items():
            if _is_passive(name) and (name, value) != ("id", MARK_ID):
                attributes[name] = self._css(value) if name in _CSS_ATTRIBUTES else value
        attributes.update((name, value) for name, value in self._references(node, tag) if value is not None)
        anchor = ""
        if number in self.marked:
            attributes["data-gid-mark"] = ""
            # The page's style may depend on an id that the element already has.
            if number == self.first_marked and attributes.setdefault("id", MARK_ID) != MARK_ID:
                anchor = f'<{MARK_ID} id="{MARK_ID}" style="position:absolute"></{MARK_ID}>'
        return f"<{tag}" + "".join([f' {name}="{escape(value)}"' for name, value in attributes.items()]) + ">" + anchor

    def _references(self, node: Element, tag: str) -> Iterator[tuple[str, str | None]]:
        """The only attributes that lead anywhere are the ones made here."""
        href = node.get("href", node.get("xlink:href"))
        if tag == "img":
            yield "src", self._picture(_image_addresses(node))
        elif tag == "link":
            yield from (("rel", "stylesheet"), ("href", self._style_sheet(node)))
        elif tag == "form":
            yield "method", "dialog"  # the one method that sends nothing
        elif tag in ("input", "video"):
            name = "src" if tag == "input" else "poster"
            yield name, self._picture([node.get(name, "")])
        elif href is not None and tag in ("a", "area"):
            address = self.page.absolute(href) if self.link_url else ""
            yield LINK, ""
            if self.link_url and address.startswith(("http://", "https://")):
                yield "href", self.link_url(address)
        elif href and tag in _SVG_REFERRERS:
            found = self._picture([href]) if tag.endswith("image") else self._stored(href)
            yield "href", href if href.startswith("#") else found
        if background := node.get("background"):
            yield "background", self._picture([background])

    def _stored(self, address: str) -> str | None:
        return stored(address, self.page.absolute(""), self.asset_url)

    def _picture(self, addresses: list[str]) -> str | None:
        """An embedded image comes last: beside another address it is a placeholder."""
        embedded = [address for address in map(str.strip, addresses) if address.startswith("data:image/")]
        ours = (self._stored(address) for address in addresses if not address.startswith("data:"))
        return next(filter(None, ours), embedded[0] if embedded else None)

    def _style_sheet(self, link: Element) -> str | None:
        relations = link.get("rel", "").lower().split()
        return (
            self._stored(link.get("href", "")) if "stylesheet" in relations and "alternate" not in relations else None
        )

    def _css(self, text: str) -> str:
        return inert_css(text, self.page.absolute(""), self.asset_url)

    def _style_text(self, style: Element) -> str:
        text = (style.text or "").strip().removeprefix("<!--")
        if next(style.iterancestors("svg"), None) is not None:
            text = unescape(text).removeprefix("<![CDATA[").removesuffix("]]>")
        return _MARKUP_IN_CSS.sub(lambda found: f"\\{ord(found[1]):x} " if found[1] else found[0], self._css(text))


@lru_cache(maxsize=1024)
def _written_tag(tag: str) -> str | None:
    """None drops the element whole; the empty string keeps only its content."""
    if tag in _DROPPED:
        return None
    if tag in _UNWRAPPED:
        return ""
    return _RENAMED.get(tag, tag) if _TAG.fullmatch(tag) else "span"


@lru_cache(maxsize=4096)
def _is_passive(name: str) -> bool:
    if not _ATTRIBUTE.fullmatch(name) or name.rpartition(":")[2] in _ACTIVE_ATTRIBUTES:
        return False
    return name == HIDDEN or not name.startswith(("on", "data-gid"))


def _image_addresses(image: Element) -> list[str]:
    picture = next(image.iterancestors("picture"), None)
    addresses: list[str] = []
    for element in (image, *(() if picture is None else picture.iter("source"))):
        for name in IMAGE_ATTRIBUTES:
            if value := element.get(name):
                addresses += _SRCSET_ADDRESS.findall(value) if name.endswith("srcset") else [value]
    return addresses
