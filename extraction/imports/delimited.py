"""Text as rows of cells, whichever separator it was saved with."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile, islice

from extraction.exports.delimited import unguarded
from extraction.messages import GidError, say
from extraction.pages.saved import MAX_FILE_BYTES

_SEPARATORS = "\t;|,"  # on a tie the one that is rarer in text wins
_SAMPLE_ROWS = 200
_SPLIT_SHARE = 0.7
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # how `036` is kept from Excel

csv.field_size_limit(MAX_FILE_BYTES)


def split_rows(text: str) -> tuple[list[list[str]], str]:
    """The rows, empty ones included so that they keep their numbers, and the separator."""
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], "\n" + text[hint.end() :]
    else:
        fits = {candidate: _fit(text, candidate) for candidate in _SEPARATORS}
        separator = max(fits, key=fits.__getitem__) if any(fits.values()) else ""
    rows: list[list[str]] = []
    try:
        # A single column is read with a separator that no text has.
        lines = io.StringIO(text, newline="")
        for row in csv.reader(lines, delimiter=separator or "\uffff", skipinitialspace=True, strict=True):
            rows.append(list(map(_cell, row)))
    except csv.Error as error:
        raise GidError(
            say("Row %(row)s has a stray or unclosed quotation mark. Mend it, or save as XLSX.", row=len(rows) + 1)
        ) from error
    return rows, separator


def _fit(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts alike; 0 if it is only a sign inside the text."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    rows = list(islice((row for row in reader if "".join(row).strip()), _SAMPLE_ROWS))
    body = list(dropwhile(lambda row: len(row) == 1, rows))
    split = [row for row in body if len(row) > 1]
    if not split or len(split) < _SPLIT_SHARE * len(body):
        return 0
    # Below an uncut first line, `a; b` and `1,5` are values of its one column.
    if len(body) < len(rows) and (len(body) == 1 or split[0][1].startswith(" ") or split[0][1][:1].isdigit()):
        return 0
    return Counter(map(len, split)).most_common(1)[0][1]


def _cell(text: str) -> str:
    text = text.strip(" \u00a0")
    if text.startswith('="') and (formula := _TEXT_FORMULA.fullmatch(text)):
        return formula[1]
    return unguarded(text)
