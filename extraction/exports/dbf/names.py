"""Field names: ten ASCII characters, unique, and still recognisable."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

ROW_KEY = "ROW_ID"
NAME_LENGTH = 10
# No column's own name has a double underscore, so a reader can tell a continuation from a column.
CONTINUATION = re.compile(r"[A-Z][A-Z0-9_]*__[0-9]+")

_LATIN = str.maketrans({
    "А": "A", "Б": "B", "В": "V", "Г": "G", "Д": "D", "Е": "E", "Ё": "E", "Ж": "ZH", "З": "Z", "И": "I", "Й": "Y",
    "К": "K", "Л": "L", "М": "M", "Н": "N", "О": "O", "П": "P", "Р": "R", "С": "S", "Т": "T", "У": "U", "Ф": "F",
    "Х": "KH", "Ц": "TS", "Ч": "CH", "Ш": "SH", "Щ": "SCH", "Ъ": "", "Ы": "Y", "Ь": "", "Э": "E", "Ю": "YU", "Я": "YA",
    "І": "I", "Ї": "YI", "Є": "YE", "Ґ": "G", "Ў": "U", "№": "N",
})  # fmt: skip


def field_names(names: Iterable[str]) -> list[str]:
    taken = {ROW_KEY}
    return [_claim(_short(name), taken) for name in names]


def continuation_name(field: str, taken: set[str]) -> str:
    return _claim(field, taken, joint="__")


def _short(name: str) -> str:
    latin = unicodedata.normalize("NFKD", name.upper().translate(_LATIN))
    words = re.findall(r"[A-Z0-9]+", "".join(char for char in latin if not unicodedata.combining(char))) or ["FIELD"]
    if words[0][0].isdigit():
        words[0] = "F" + words[0]
    if len("_".join(words)) > NAME_LENGTH and len(words) > 1:
        # The last word is what tells «Температура днём» from «Температура ночью».
        last = words[-1][: max(4, NAME_LENGTH - 1 - len(words[0]))]
        words = [words[0][: NAME_LENGTH - 1 - len(last)], last]
    return "_".join(words)[:NAME_LENGTH]


def _claim(wanted: str, taken: set[str], joint: str = "_") -> str:
    name, numbers = wanted, count(2)
    while name in taken:
        ending = f"{joint}{next(numbers)}"
        name = wanted[: NAME_LENGTH - len(ending)].rstrip("_") + ending
    taken.add(name)
    return name
