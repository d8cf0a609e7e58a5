"""One spelling for text that reads the same."""

import re

_TO_CYRILLIC = str.maketrans("AaBCcEeHKkMOoPpTXxYyËë", "АаВСсЕеНКкМОоРрТХхУуЁё")
_TO_LATIN = str.maketrans("АаВСсЕеНКкМОоРрТХхУу", "AaBCcEeHKkMOoPpTXxYy")
_INVISIBLE = re.compile("[\u00ad\u0301\u200b\ufeff]")  # soft hyphen, stress mark, zero-width spaces
_SCRIPTS_MEET = re.compile("[A-Za-zËë][А-Яа-яЁё]|[А-Яа-яЁё][A-Za-zËë]")
_LETTERS = re.compile(r"[^\W\d_]+")
_CYRILLIC = re.compile("[А-Яа-яЁё]+")


def folded(text: str) -> str:
    """Text for comparing: case, ё, look-alike letters, spaces and a trailing colon make no difference."""
    return " ".join(respelled(text).lower().replace("ё", "е").split()).rstrip(": ")


def respelled(text: str) -> str:
    """Each word in one alphabet («Цeнa» typed with a Latin e and a), with no stress marks or soft hyphens."""
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text).replace("и\u0306", "й").replace("е\u0308", "ё")
    return _LETTERS.sub(_in_one_alphabet, text) if _SCRIPTS_MEET.search(text) else text


def _in_one_alphabet(match: re.Match[str]) -> str:
    word = match[0]
    if not _SCRIPTS_MEET.search(word):
        return word
    if _CYRILLIC.fullmatch(cyrillic := word.translate(_TO_CYRILLIC)):
        return cyrillic
    latin = word.translate(_TO_LATIN)
    return latin if latin.isascii() else word
