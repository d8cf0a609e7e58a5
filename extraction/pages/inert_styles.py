"""A style sheet whose every reference leads to our own store or nowhere."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urljoin

from tinycss2 import ast, parse_component_value_list, serialize
from tinycss2.bytes import decode_stylesheet_bytes
from tinycss2.serializer import serialize_string_value

Addresses = Callable[[str], str | None]
Token = Any  # tinycss2 has no annotations

LINK = "data-gid-link"  # stands in for the `href` that a link lost

_NOWHERE = "data:,"
_SENT_AS_THEY_ARE = "!$%&'()*+,/:;=?@[]|"
_EMBEDDED = ("data:image/", "data:font/", "data:application/")
_LINK_SELECTOR = re.compile(r"(?<!\\):(?:any-)?link(?![\w-])|\[href\]")
# Tokenising is slow. It is skipped when no name that loads something is there, even behind an escaped letter or dash.
_MAY_LOAD = re.compile(r"url\(|src\(|image(?:-set)?\(|@import|\\(?:[g-z-]|0*[24-7][0-9a-f])")
_LOADERS = frozenset({"url", "src", "image", "image-set", "-webkit-image-set"})


def inert_css(css: bytes | str, base_url: str, asset_url: Addresses) -> str:
    """`asset_url` turns an absolute address into ours, or into None to drop the reference."""
    text: str = decode_stylesheet_bytes(css)[0] if isinstance(css, bytes) else css
    if "link" in text or "[href]" in text:
        text = _LINK_SELECTOR.sub(f"[{LINK}]", text)
    if not _MAY_LOAD.search(text.lower()):
        return text
    try:
        tokens = parse_component_value_list(text)
        _redirect(tokens, lambda address: stored(address, base_url, asset_url))
        return str(serialize(tokens))
    except (RecursionError, ValueError):  # brackets nested by the thousand, or a number of as many digits
        return ""


def stored(address: str, base_url: str, asset_url: Addresses) -> str | None:
    """Our address for a reference. A fragment, such as an icon's name in a sprite, is kept."""
    address, mark, fragment = address.strip().partition("#")
    try:
        absolute = urljoin(base_url, address)
        # A browser asks for «фон 1.png» percent-encoded, and that is the address under which it is stored.
        ours = (asset_url(absolute) or asset_url(quote(absolute, safe=_SENT_AS_THEY_ARE))) if address else None
    except ValueError:
        return None
    return ours and ours + mark + quote(fragment, safe="%=,()")


def _redirect(tokens: list[Token], ours: Addresses) -> None:
    rule = ""  # the at-keyword just before this token
    for place, token in enumerate(tokens):
        kind = token.type
        if kind in ("whitespace", "comment"):
            continue
        if (
            kind == "url"
            or (kind == "function" and token.lower_name in _LOADERS)
            or (kind, rule) == ("string", "import")
        ):
            tokens[place] = _replacement(_addresses(token), rule, ours)
        elif kind == "function":
            _redirect(token.arguments, ours)
        elif kind.endswith("block"):
            _redirect(token.content, ours)
        if kind == "at-keyword":
            rule = token.lower_value
        elif (kind, rule) != ("ident", "namespace"):
            rule = ""


def _addresses(token: Token) -> list[str]:
    """Only literal ones: what `var()` would put into an image set cannot be judged here."""
    if token.type == "function" and token.lower_name in _LOADERS:
        return [address for argument in token.arguments for address in _addresses(argument)]
    return [token.value] if token.type in ("url", "string") else []


def _replacement(addresses: list[str], rule: str, ours: Addresses) -> Token:
    if rule == "namespace":  # a name that is never fetched
        name = "".join(addresses[:1])
        return ast.StringToken(0, 0, name, f'"{serialize_string_value(name)}"')
    # An imported `data:` sheet could hold references of its own.
    local = () if rule == "import" else ("#", *_EMBEDDED)
    found = (address if address.startswith(local) else ours(address) for address in addresses)
    address = next(filter(None, found), _NOWHERE)
    return ast.URLToken(0, 0, address, f'url("{serialize_string_value(address)}")')
