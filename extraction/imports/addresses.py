"""Web addresses among the cells of a file."""

import re
from collections.abc import Collection, Sequence

from extraction.imports.delimited import split_rows
from extraction.messages import GidError, say

_FULL = re.compile(r"https?://(?:(?![,;|]'?https?://|;[а-яё])[^\s<>\"«»“”\u200b\ufeff])+", re.IGNORECASE)
_BARE = re.compile(
    r"(?:[^\W_][\w-]{0,62}\.){1,8}(?P<zone>[a-z]{2,24}|xn--[a-z0-9]+|рф|рус|бел|укр|срб|қаз)(?::\d+)?(?:[/?#]\S*)?",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#])", re.IGNORECASE)
_FILE_ENDINGS = frozenset({"csv", "dbf", "doc", "docx", "htm", "html", "json", "pdf", "txt", "xls", "xlsx", "xml"})
_BULLET = re.compile(r"^\s*(?:[-*•–—]|\d+[.)])\s+")
_CELL_BREAK = re.compile(r"\t|[,;]\s|\s[-–—|#]\s")
# As in `/@55.7,37.6` or `?fields=name,price`. Excel quotes no comma where it separates cells by semicolons.
_INNER_COMMA = re.compile(r'https?://[^\s",]*(?:\d,\d|\?[^\s",]*,(?!https?://)[a-z\d])[!#-~]*')
_CLOSERS = {")": "(", "]": "["}
_NAMES_WITHIN_ROWS = 10


def line_cells(line: str) -> list[str]:
    """A typed line may be numbered, carry a remark, or hold several addresses."""
    if line.lstrip().startswith("#"):
        return []
    cells = _CELL_BREAK.split(_BULLET.sub("", line))
    words = re.split(r"[\s,;]+", line.strip())
    return words if all(map(_BARE.fullmatch, words)) else cells


def table_cells(text: str) -> list[list[str]]:
    """In a CSV file with no column names, a comma may divide cells or belong to the address."""
    rows, separator = split_rows(text)
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    doubtful = next(filter(_INNER_COMMA.fullmatch, lines), None)
    has_names = any(len(row) > 1 and not addresses_in([row]) for row in rows[:_NAMES_WITHIN_ROWS])
    if separator != "," or not doubtful or has_names:
        return rows
    if len({len(row) for row in rows if row}) > 1:  # a table would be even
        return [[line] for line in lines]
    raise GidError(
        say("The comma in “%(text)s” may be a part of the address. Add a row of column names.", text=doubtful[:200])
    )


def is_list(lines: Collection[str], urls: Sequence[str]) -> bool:
    """Whether the addresses are what a text is about: they lead its lines, or make up much of it."""
    leading = sum(bool(_FULL.match(_BULLET.sub("", line))) for line in lines)
    if len(urls) > 1 and 2 * leading > len(lines):
        return True
    # An address on a line of its own may have a name above it, and a group of them a heading.
    enough = 2 * len(urls) >= len(lines) or (leading > 1 and 3 * leading >= len(lines))
    return enough and 4 * len("".join(urls)) >= len("".join(lines))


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
        return link[:-1].removesuffix("'")
    return link
