"""Web addresses among the cells of a file."""

import re
from collections.abc import Sequence

_FULL = re.compile(r"https?://(?:(?![,;|]https?://|;[а-яё])[^\s<>\"«»“”\u200b\ufeff])+", re.IGNORECASE)
_BARE = re.compile(
    r"(?:[^\W_][\w-]{0,62}\.){1,8}(?P<zone>[a-z]{2,24}|xn--[a-z0-9]+|рф|рус|бел|укр|срб|қаз)(?::\d+)?(?:[/?#]\S*)?",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#])", re.IGNORECASE)
_FILE_ENDINGS = frozenset({"csv", "dbf", "doc", "docx", "htm", "html", "json", "pdf", "txt", "xls", "xlsx", "xml"})
_BULLET = re.compile(r"^\s*(?:[-*•–—]|\d+[.)])\s+")
_CELL_BREAK = re.compile(r"\t|[,;]\s|\s[-–—|#]\s")
_CLOSERS = {")": "(", "]": "["}


def line_cells(line: str) -> list[str]:
    """A typed line may be numbered, carry a remark, or hold several addresses."""
    if line.lstrip().startswith("#"):
        return []
    cells = _CELL_BREAK.split(_BULLET.sub("", line))
    words = re.split(r"[\s,;]+", line.strip())
    return words if all(map(_BARE.fullmatch, words)) else cells


def addresses_in(rows: Sequence[Sequence[str]]) -> list[str]:
    """Pictures are no pages, and a column of bare domains beside a column of links only names their sites."""
    link_columns = {place for row in rows for place, cell in enumerate(row) if _links(cell)}
    found = []
    for row in rows:
        links = [_links(cell) for cell in row]
        for place, cell in enumerate(row):
            found += links[place] or ([] if any(links) and place not in link_columns else _domain(cell))
    return list(dict.fromkeys(found))


def _links(cell: str) -> list[str]:
    return [link for link in map(_trimmed, _FULL.findall(cell)) if not _PICTURE.search(link)]


def _domain(cell: str) -> list[str]:
    text = _trimmed(cell.strip(" \t\r\n\u00a0\u200b\ufeff\"'<>«»")).removeprefix("//")
    bare = _BARE.fullmatch(text)
    return (
        [f"https://{text}"] if bare and bare["zone"].lower() not in _FILE_ENDINGS and not _PICTURE.search(text) else []
    )


def _trimmed(link: str) -> str:
    """Without the punctuation of the sentence around it."""
    link = link.rstrip(".,;:!'")
    if (opener := _CLOSERS.get(link[-1:])) and link.count(link[-1]) > link.count(opener):
        return link[:-1]
    return link
