"""Any text in a code page and in fields of 254 bytes, so that it can be read back."""

import re
import sys
from typing import NamedTuple

FIELD_BYTES = 254


class CodePage(NamedTuple):
    codec: str
    language_byte: int
    cpg: str


CP1251 = CodePage("cp1251", 0xC9, "1251")
CP866 = CodePage("cp866", 0x65, "866")
UTF8 = CodePage("utf-8", 0, "UTF-8")

_LONG_GAP = " " * 100
# Readers stop at NUL and Ctrl-Z and strip the spaces that end a field; a literal `&#1;` must not read as a reference.
_FRAGILE = re.compile(r"[\x00\x1a]|&(?=#[0-9]+;)| \Z| (?= {99})")
_REFERENCE = re.compile(r"&#([0-9]{1,7});")


def encoded(texts: list[str], codec: str, replaced: set[str]) -> list[bytes]:
    """Encodes a column in one go, for speed. Characters that the code page lacks are added to `replaced`."""
    joined = "\0".join(texts) + "\0"
    if joined.count("\0") > len(texts) or any(sign in joined for sign in ("\x1a", "&#", " \0", _LONG_GAP)):
        joined = "\0".join(_FRAGILE.sub(lambda found: f"&#{ord(found[0])};", text) for text in texts) + "\0"
    try:
        data = joined.encode(codec)
    except UnicodeEncodeError:
        lacking = {char for char in set(joined) if not char.encode(codec, "ignore")}
        replaced |= lacking
        data = (joined.replace("₽", "руб.") if "₽" in lacking else joined).encode(codec, "xmlcharrefreplace")
    return data.split(b"\0")[:-1]


def restored(text: str) -> str:
    return _REFERENCE.sub(lambda found: chr(int(found[1])) if int(found[1]) <= sys.maxunicode else found[0], text)


def pieces(data: bytes, codec: str) -> list[bytes]:
    """Cuts between two characters that are not spaces where it can, since readers trim each field."""
    found, start = [], 0
    while len(data) - start > FIELD_BYTES:
        end = start + FIELD_BYTES
        cuts = (cut for cut in range(end, start, -1) if _can_cut(data, cut, codec))
        last = next(cuts)
        cut = last if data[last] != 0x20 else next((cut for cut in cuts if data[cut] != 0x20), last)
        found.append(data[start:cut])
        start = cut
    return [*found, data[start:]]


def _can_cut(data: bytes, at: int, codec: str) -> bool:
    return data[at - 1] != 0x20 and not (codec == UTF8.codec and data[at] & 0xC0 == 0x80)
