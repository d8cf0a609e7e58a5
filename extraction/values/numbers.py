"""Numbers as sites write them: signs, separators, and words such as «млн»."""

import re
from decimal import Decimal
from typing import Literal

Mark = Literal["", ".", ","]

# A dash straight after a digit or a word is a hyphen or a range, not a minus.
NUMBER = re.compile(
    r"""(?:(?<![\w%°])(?:[-−–‒‐‑－+]|[−+]\ |^[-–]\ |^—))?
    (?: (?:\d{1,3}[ ]?)?[½¼¾⅓⅔⅛] | \d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)? | \d+(?:[.,]\d+)*(?:[eE][-+]\d\d?\b)?
      | (?<![\w.,])\.\d+ | ^,\d+ ) (?:[ ]?[⁰¹²³⁴-⁹]+)?""",
    re.VERBOSE,
)
_MULTIPLIER = re.compile(
    r""" [ ]?(?i:(?P<e3>тыс(?:яч[аи]?)?|thousand) | (?P<e6>млн|кк|миллион(?:а|ов)?|million|mln)
        | (?P<e9>млрд|миллиард(?:а|ов)?|billion|bn) | (?P<e12>трлн|триллион(?:а|ов)?|trillion))\b\.?
    | (?P<letter>[KkКкMМBm])\b""",
    re.VERBOSE,
)
_LETTER_POWERS = {"K": 3, "k": 3, "К": 3, "к": 3, "M": 6, "М": 6, "m": 6, "B": 9}
_PLAIN = str.maketrans({**dict.fromkeys("−–‒‐‑－—", "-"), **dict.fromkeys("+ '’")})
_FRACTIONS = {"½": ".5", "¼": ".25", "¾": ".75", "⅓": ".333333", "⅔": ".666667", "⅛": ".125"}
RAISE = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWER = {raised: plain for plain, raised in RAISE.items()}
_WITH_CENTS = re.compile(r"(-?\d+(?:[.,]\d{3})*)([⁰¹²³⁴-⁹]{2})")
_GROUPED = {
    ".": re.compile(r"-?[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?"),
    ",": re.compile(r"-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"),
}
_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}")
_MAX_DIGITS = 28  # what `Decimal` keeps exactly


def multiplier_at(text: str, position: int, *, of_money: bool) -> tuple[int, int]:
    """The multiplier that follows a number, and where it ends. `5m` is metres, but `$5m` is millions."""
    match = _MULTIPLIER.match(text, position)
    if match is None or (match["letter"] == "m" and not of_money):
        return 1, position
    power = _LETTER_POWERS[match["letter"]] if match["letter"] else int(str(match.lastgroup)[1:])
    return 10**power, match.end()


def is_ambiguous(digits: str) -> bool:
    """`3.350` and `1,234` are fractions on some sites and thousands on others."""
    return _EITHER_WAY.fullmatch(digits) is not None


def evident_mark(digits: str) -> Mark:
    """The decimal mark that this number proves its site to use, if it proves any."""
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0 or is_ambiguous(digits):
        return ""
    is_decimal = digits.count(digits[last]) == 1
    return "." if (digits[last] == ".") == is_decimal else ","


def to_decimal(digits: str, mark: Mark) -> Decimal | None:
    """`mark` decides only what the number itself leaves open. None for such as `1.2.3`."""
    mark = evident_mark(digits) or mark or "."
    plain = digits.translate(_PLAIN)
    if len(plain) > _MAX_DIGITS:
        return None
    if plain[-1] in _FRACTIONS:
        return Decimal(plain[:-1] + _FRACTIONS[plain[-1]])
    if not plain[-1].isdecimal():  # raised digits: two are cents, and others a power or a footnote
        cents = _WITH_CENTS.fullmatch(plain)
        return Decimal(f"{re.sub('[.,]', '', cents[1])}.{cents[2].translate(_LOWER)}") if cents else None
    separator = "," if mark == "." else "."
    if separator in plain and not _GROUPED[mark].fullmatch(plain):
        return None
    number = Decimal(plain.replace(separator, "").replace(mark, "."))
    return number if number else abs(number)  # no «−0»
