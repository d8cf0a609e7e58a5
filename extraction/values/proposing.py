"""A field's type and format, settled from all its samples."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from extraction.pages.text import tidy
from extraction.values.amounts import Amount, find_amounts, likely_mark, plain_form
from extraction.values.dates import PUBLISHED, Order, evident_order, written_moment
from extraction.values.numbers import Mark, evident_mark, is_ambiguous, to_decimal
from extraction.values.reading import DASHES, MAX_TYPED_CHARACTERS, yes_or_no
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType
from extraction.values.units import canonical_unit, convert, is_currency

Samples = Sequence[Sequence[str]]

_MAX_SAMPLES = 200
_AGREEING_SHARE = 0.7  # the others are such as «штиль» or «по запросу»
_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#])", re.IGNORECASE)
# A leading zero, a long run of digits or a country code: an identifier, on which nobody does sums.
_CODE = re.compile(r"0\d+|\d{10,}|\+\d[\d ]{9,}|8 [89]00 [\d ]{7,}|\d{3}-\d{4}|\d{1,2}\+")
_HEDGE = re.compile(r"(?:от|до|около|примерно|более|менее|from|up to|about|over|[~≈<>≤≥])? ?", re.IGNORECASE)
# A wind's direction, or a label.
_BEFORE_UNIT = re.compile(r"(?:[^\W\d]{1,3}|[^\W\d][\w ]{0,25}:|(?i:цена|стоимость|price))[ ,]*")
_AFTER = re.compile(r"[.,;*+]?(?: ?\([^()]*\)| ?/ ?\w+\.?| за \w+\.?(?: \w+\.?)?)?")
_TERMS = re.compile(r"\.?,? (?:на руки|до вычета налогов|в месяц|за месяц|с НДС|без НДС)(?:, [а-яё ]+)?", re.IGNORECASE)
# «12 отзывов» and `1 Review`, but not `12 Monkeys`.
_COUNTED = re.compile(r" (?:[a-z]{3,}s|[а-яё]{3,}|г\.|(?i:(?:review|rating|vote|comment|view|point|answer)s?))")
_BRACKETED_COUNT = re.compile(r"\((\d[\d ,]*(?: \w+)?)\)")
_DATE_FILLER = re.compile(rf"\b(?:в|г|года?|at|on|[a-z]{{1,2}}t)\b|^\D{{0,25}}:|^{PUBLISHED}|\W")
_CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)


def propose_type(samples: Samples) -> ValueType:
    """`samples` holds the texts of each page or row. In doubt the type is text, which loses nothing."""
    if any(len(set(texts)) > 1 for texts in samples):
        return ValueType(Kind.LIST)
    texts = _texts(samples)
    if not texts:
        return ValueType()
    if _mostly(_LINK.fullmatch(text) for text in texts):
        return ValueType(Kind.IMAGE if _mostly(_PICTURE.search(text) for text in texts) else Kind.URL)
    if any(len(text) > MAX_TYPED_CHARACTERS or _CODE.fullmatch(text) for text in texts):
        return ValueType()
    if all(yes_or_no(text) is not None and not text.isdigit() for text in texts):
        return ValueType(Kind.BOOLEAN)
    return _date_type(texts) or _number_type(texts) or ValueType()


def propose_figure_type(samples: Samples, as_figures: Samples) -> ValueType:
    """`as_figures` are the same samples as a numeric field would read them."""
    proposed = propose_type(as_figures)
    return proposed if proposed.kind in NUMERIC_KINDS or samples == as_figures else propose_type(samples)


def fit_type(kind: Kind, unit: str, samples: Samples) -> ValueType:
    """The user chose the kind and perhaps the unit; the samples settle the rest."""
    texts = [text for text in _texts(samples) if len(text) <= MAX_TYPED_CHARACTERS]
    if kind in (Kind.DATE, Kind.DATETIME):
        return ValueType(kind, date_order=_date_order(texts))
    if kind not in NUMERIC_KINDS:
        return ValueType(kind)
    amounts = [(amount, text) for text in map(plain_form, texts) for amount in find_amounts(text)]
    unit = canonical_unit(unit)
    if not unit and kind in (Kind.MONEY, Kind.QUANTITY):
        unit = _usual_unit([it for it, _ in amounts if kind is Kind.QUANTITY or is_currency(it.unit)])
    mark = _evident_mark(amounts)
    if not mark and kind is Kind.INTEGER and any("." in it.parts[0].digits for it, _ in amounts):
        mark = ","
    return ValueType(kind, unit, mark or _guessed_mark(amounts, kind))


def _texts(samples: Samples) -> list[str]:
    filled = [text for texts in samples for text in texts if text and text not in DASHES]
    return [tidy(text) for text in filled[:: len(filled) // _MAX_SAMPLES + 1]]


def _mostly(answers: Iterable[object]) -> bool:
    agreed = [bool(answer) for answer in answers]
    return sum(agreed) >= _AGREEING_SHARE * len(agreed)


def _date_type(texts: list[str]) -> ValueType | None:
    moments = [written_moment(text) for text in texts]
    dated = [
        moment
        for moment, text in zip(moments, texts, strict=True)
        # `12.05` is more often a number, and `1.2.10` a version.
        if moment.has_day and not _DATE_FILLER.sub("", moment.rest) and not re.fullmatch(r"\d+\.\d+|\d\.\d\.\d\d", text)
    ]
    clocks = sum(bool(moment.clock and not moment.has_day and not moment.rest) for moment in moments)
    order = _date_order(texts)
    if not dated or len(dated) + clocks < _AGREEING_SHARE * len(texts):
        return None
    if any(it.month > 31 or it.day > 31 or (it.either_order and not order) for it in dated):
        return None
    timed = clocks or any(it.clock or (it.shift is not None and it.shift.seconds) for it in dated)
    return ValueType(Kind.DATETIME if timed else Kind.DATE, date_order=order)


def _date_order(texts: list[str]) -> Order:
    either = [(moment, text) for text in texts if (moment := written_moment(text)).either_order]
    orders: set[Order] = {order for moment, _ in either if (order := evident_order(moment))}
    if not orders and any(_CYRILLIC.search(text) for _, text in either):
        return "dmy"
    return orders.pop() if len(orders) == 1 else ""


def _number_type(texts: list[str]) -> ValueType | None:
    # Brackets around only some of the numbers would mean losses.
    if len(counts := [it[1] for it in map(_BRACKETED_COUNT.fullmatch, texts) if it]) == len(texts):
        texts = counts
    amounts = [(amount, text) for text in map(plain_form, texts) if (amount := _whole_amount(text))]
    with_digits = sum(any(map(str.isdigit, text)) for text in texts)
    if len(amounts) < max(_AGREEING_SHARE * with_digits, len(texts) / 2):
        return None
    unit = _usual_unit([amount for amount, _ in amounts])
    if not _mostly(not it.unit or convert(Decimal(1), it.unit, unit) is not None for it, _ in amounts):
        return None
    if unit:
        kind = Kind.MONEY if is_currency(unit) else Kind.PERCENT if unit == "%" else Kind.QUANTITY
        return ValueType(kind, unit, _evident_mark(amounts) or _guessed_mark(amounts, kind))
    if all(amount.end > amount.parts[0].end and "-" in text for amount, text in amounts):
        return None  # `2-3` on every page is a score or a code
    if all(re.fullmatch(r"\d ?[кК]", text) for text in texts):
        return None  # rooms, or a screen
    doubtful = [it.parts[0].digits for it, _ in amounts if is_ambiguous(it.parts[0].digits)]
    # Counts spread over orders of size; three or more numbers such as `7,603` are ratings.
    like_ratings = len(doubtful) == len(amounts) > 2 and all(len(digits) == 5 for digits in doubtful)
    mark = _evident_mark(amounts) or _guessed_mark(amounts, Kind.DECIMAL if like_ratings else Kind.INTEGER)
    figures = [it.parts[0].digits for it, _ in amounts if it.parts[0].multiplier == 1]
    has_fraction = any((mark and mark in digits) or not digits[-1].isdecimal() for digits in figures)
    return ValueType(Kind.DECIMAL if has_fraction else Kind.INTEGER, decimal_mark=mark)


def _whole_amount(text: str) -> Amount | None:
    """The amount, if the text is about nothing else."""
    amounts = find_amounts(text)
    if not amounts or to_decimal(amounts[0].parts[0].digits, "") is None:
        return None
    amount = amounts[0]
    before, after = text[: amount.start], text[amount.end :]
    opens = _HEDGE.fullmatch(before) or (amount.unit and before[-1] in " :" and _BEFORE_UNIT.fullmatch(before))
    closes = _AFTER.fullmatch(after) or (not amount.unit and _COUNTED.fullmatch(after))
    closes = closes or (is_currency(amount.unit) and _TERMS.fullmatch(after))
    has_second = len(amounts) > 1 and after.startswith("/")  # `2019/2020`
    return amount if opens and closes and not has_second else None


def _usual_unit(amounts: list[Amount]) -> str:
    units = Counter(amount.unit for amount in amounts if amount.unit)
    if not units:
        return ""
    unit = units.most_common(1)[0][0]
    # A shop sells by the piece and by weight alike.
    return unit.partition("/")[0] if is_currency(unit) else unit


def _evident_mark(amounts: list[tuple[Amount, str]]) -> Mark:
    marks = Counter(mark for amount, _ in amounts for part in amount.parts if (mark := evident_mark(part.digits)))
    return marks.most_common(1)[0][0] if marks else ""


def _guessed_mark(amounts: list[tuple[Amount, str]], kind: Kind) -> Mark:
    doubtful = [(it.parts[0], text) for it, text in amounts if is_ambiguous(it.parts[0].digits)]
    marks = Counter(likely_mark(number, text, kind) for number, text in doubtful)
    return marks.most_common(1)[0][0] if marks else ""
