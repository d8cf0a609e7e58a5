"""Dates and times as sites write them. No part of a date is ever made up."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple

from extraction.messages import GidError, say

Order = Literal["", "dmy", "mdy"]

_MONTHS = (
    "янв(?:ар[ьяе])?|jan(?:uary)?", "февр?(?:ал[ьяе])?|feb(?:ruary)?", "мар(?:т[ае]?)?|mar(?:ch)?",
    "апр(?:ел[ьяе])?|apr(?:il)?", "ма[йяе]|may", "июн[ьяе]?|june?", "июл[ьяе]?|july?", "авг(?:уст[ае]?)?|aug(?:ust)?",
    "сент?(?:ябр[ьяе])?|sept?(?:ember)?", "окт(?:ябр[ьяе])?|oct(?:ober)?", "нояб?(?:р[ьяе])?|ноя|nov(?:ember)?",
    "дек(?:абр[ьяе])?|dec(?:ember)?",
)  # fmt: skip
WEEKDAYS = (
    "пн|понедельник|mon(?:day)?", "вт|вторник|tue(?:s|sday)?", "ср|сред[ау]|wed(?:nesday)?",
    "чт|четверг|thu(?:rs|rsday)?", "пт|пятниц[ау]|fri(?:day)?", "сб|суббот[ау]|sat(?:urday)?",
    "вс|воскресенье|sun(?:day)?",
)  # fmt: skip
_NEAR_DAYS = {
    "позавчера": -2, "вчера": -1, "yesterday": -1, "сегодня": 0, "today": 0, "завтра": 1, "tomorrow": 1,
    "послезавтра": 2,
}  # fmt: skip
_SECONDS_IN = {
    r"сек\w*|с|s|sec(?:ond)?s?": 1, r"мин\w*|м|m|min(?:ute)?s?": 60, r"час\w*|ч|h|(?:hr|hour)s?": 3600,
    "день|дн(?:я|ей)?|д|сут(?:ки|ок)|d|days?": 86400, r"нед\w*|w|weeks?": 604800, "полчаса": 1800,
}  # fmt: skip
_ZONE_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "мск": 3, "msk": 3, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3,
    "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip
# A date with no year is of this year, unless the turn of the year is this close: «28 декабря», read in January.
_NEAR_NEW_YEAR = timedelta(days=92)
_LATE_HOURS = frozenset({*(("дня", hour) for hour in (12, 1, 2, 3, 4, 5, 6)), ("ночи", 10), ("ночи", 11)})
_OTHER_LANGUAGES = ["uk", "be", "kk", "de", "fr", "es", "it", "pt", "pl"]

_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?![^\W\d])\.?"
MONTH_FOLLOWS = re.compile(f" {_MONTH}", re.IGNORECASE)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|-?го|-?е)?"
_YEAR = r"(?P<y>\d{4})(?!\d)"
_DAY_FORMS = (
    r"(?P<y>\d{4})[-./](?P<m>\d\d?)[-./](?P<d>\d\d?)(?!\d)t?",
    r"(?P<d>\d\d?)(?P<by>[-./])(?P<m>\d\d?)(?P=by)(?P<y>\d{4}|\d\d)(?!\.?\d)",
    rf"{_DAY}(?:(?: ?[-–—] ?| по )\d\d?)?»?[ .-]?(?:of )?{_MONTH}(?:,?[ -]?{_YEAR}|[ -]['’‘]?(?P<yy>\d\d)(?=,|$| г))?",
    rf"\b{_MONTH} {_DAY}(?!\d)(?:,? {_YEAR})?",
    r"(?P<d>\d\d)\.(?P<m>[01]\d)(?![.,]?\d)",
)
_DAYS = [re.compile(rf"(?<![\d.]){form}") for form in _DAY_FORMS]
_TIME = re.compile(
    rf"""(?P<iso>(?<=\dt))?(?<![\d:+])(?P<h>[01]?\d|2[0-3])
    (?::(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d)(?:\.\d+)?)?(?!\d)|(?=[ ]?[ap]\.?m\b|[ ](?:утра|вечера|ночи)))
    (?:[ ]?(?P<half>[ap](?=\.?m\b)|утра|дня|вечера|ночи)(?:\.?m\b\.?)?)?
    (?:[ ]?\(?(?P<zone>{"|".join(_ZONE_HOURS)})\b)?
    (?:(?(zone)|(?(s)|(?(iso)|(?=[ ]?\+))))[ ]?(?P<sign>[-+−])(?P<zh>0?\d|1[0-4]):?(?P<zm>[0-5]\d)?(?![\d:]))?""",
    re.VERBOSE,
)
# `14.05` and `14-05` are times of day only where no date can stand.
_LOOSE_TIME = re.compile(
    r"((?:\bв|\d{4}(?: г\.)?,?|\.\d\d\.\d\d|(?:вчера|сегодня|завтра),?(?= \d\d?[.-](?:00|1[3-9]|[2-5]\d))) )"
    r"([01]?\d|2[0-3])(?:[.-]| ч\.? )([0-5]\d)(?![.-]?\d)(?: мин\.?)?"
)
_UNREAD_TIME = re.compile(r"\d[:.-]\d\d|\bв \d|\d ?ч(?:\b|ас)")
_UNREAD_YEAR = re.compile(r"\b\d{1,3} ?г(?:\b|од)|до н\. ?э")
_WEEKDAY = re.compile(rf"\b(?:{'|'.join(f'({names})' for names in WEEKDAYS)})\b")
_NEAR_DAY = re.compile(rf"\b(?:{'|'.join(_NEAR_DAYS)})\b")
_SPAN = re.compile(rf"(?:(\d{{1,4}}) ?|\b(?:an? )?)(?:{'|'.join(f'({names})' for names in _SECONDS_IN)})\b\.?")
_AGO = re.compile(r"(?P<past>.+) (?:назад|ago)|(?:через|in) (?P<future>.+)")
PUBLISHED = r"(?:обновл|опубл|добавл|измен|размещ|(?:last )?(?:updated|modified|edited)|posted|published|added)\w*"
_CAPTION = re.compile(rf"^\D*: |^(?:{PUBLISHED}|около|about) ")
_JUST_NOW = re.compile(r"только что|сейчас|just now|now")
_FOREIGN = re.compile(r"(?=.*\b\d{4}\b)(?=.*\b\d\d?\b)(?=.*[^\W\d]{3}).{8,50}")
_YEAR_ALONE = re.compile(r"\b\d{4}\b")


class Written(NamedTuple):
    """What a text says of a moment, before the time of the fetch fills in the rest."""

    day: int = 0
    month: int = 0
    year: int = 0
    short_year: int | None = None
    weekday: int | None = None
    either_order: bool = False  # `01/02/2024`: the day and the month may be the other way round
    days_on: int | None = None  # «вчера»
    shift: timedelta | None = None  # «8 минут назад»
    clock: time | None = None
    rest: str = ""  # what else the text holds

    @property
    def has_day(self) -> bool:
        return bool(self.day) or self.days_on is not None or self.shift is not None


def read_moment(text: str, order: Order, now: datetime, *, needs_time: bool) -> datetime:
    """A clock time has a zone only if the text names one: the site's own zone is not known. A bare day is midnight."""
    written = written_moment(text)
    if written.shift is not None and written.clock is None:
        return (now.astimezone(UTC) + written.shift).astimezone(now.tzinfo).replace(microsecond=0)
    clock = written.clock or time()
    day = _day(written, text, order, now.astimezone(clock.tzinfo or now.tzinfo))
    is_unread = _UNREAD_TIME.search(written.rest) if written.has_day else ":" in text
    if needs_time and written.clock is None and is_unread:
        raise GidError(say("“%(text)s” has no such time of day.", text=text))
    return datetime.combine(day, clock)


@lru_cache(maxsize=4096)
def written_moment(text: str) -> Written:
    rest, clock = _LOOSE_TIME.sub(r"\1\2:\3", text.lower()), None
    if match := _TIME.search(rest):
        rest, clock = _without(match), _clock(match)
    if match := next(filter(None, (form.search(rest) for form in _DAYS)), None):
        return _calendar_day(match)._replace(clock=clock)
    if match := _NEAR_DAY.search(rest):
        return Written(days_on=_NEAR_DAYS[match[0]], clock=clock, rest=_without(match))
    shift = _shift(rest.strip(" ,.").removesuffix(" в"))
    return Written(shift=shift, clock=clock, rest=rest if shift is None else "")


def _without(match: re.Match[str]) -> str:
    return f"{match.string[: match.start()]} {match.string[match.end() :]}".strip()


def _clock(match: re.Match[str]) -> time:
    hour = int(match["h"])
    if match["half"]:
        is_late = match["half"] in ("p", "вечера") or (match["half"], hour) in _LATE_HOURS
        hour = hour % 12 + (12 if is_late or hour > 12 else 0)
    zone: tzinfo | None = None
    if match["zone"] or match["sign"]:
        offset = timedelta(hours=int(match["zh"] or 0), minutes=int(match["zm"] or 0))
        base = timedelta(hours=_ZONE_HOURS.get(match["zone"], 0))
        zone = timezone(base + offset if match["sign"] == "+" else base - offset)
    return time(hour, int(match["m"] or 0), int(match["s"] or 0), tzinfo=zone)


def _calendar_day(match: re.Match[str]) -> Written:
    parts, rest = match.groupdict(), _without(match)
    month = parts["m"]
    number = int(month) if month.isdigit() else next(n for n, it in enumerate(_MONTHS, 1) if re.fullmatch(it, month))
    year = parts.get("y") or parts.get("yy") or ""
    if not year and (apart := _YEAR_ALONE.search(rest)):  # `Mon Jan 4 13:39:59 2027`
        year, rest = apart[0], _without(apart)
    weekday = _WEEKDAY.search(rest)
    return Written(
        day=int(parts["d"]),
        month=number,
        year=int(year) if len(year) == 4 else 0,
        short_year=int(year) if len(year) == 2 else None,
        weekday=(weekday.lastindex or 0) - 1 if weekday else None,
        either_order=parts.get("by") in ("/", "-"),
        rest=_without(weekday) if weekday else rest,
    )


def _shift(text: str) -> timedelta | None:
    """«Месяц назад» names no day, so months and years are not read."""
    if _JUST_NOW.fullmatch(text):
        return timedelta()
    match = _AGO.fullmatch(_CAPTION.sub("", text))
    if match is None:
        return None
    spans = match["past"] or match["future"]
    if _SPAN.sub("", spans).strip(" ,"):  # «несколько дней»
        return None
    sizes = list(_SECONDS_IN.values())
    seconds = sum(int(span[1] or 1) * sizes[(span.lastindex or 0) - 2] for span in _SPAN.finditer(spans))
    return timedelta(seconds=-seconds if match["past"] else seconds)


def _day(written: Written, text: str, order: Order, now: datetime) -> date:
    if written.day:
        if written_moment(written.rest).day:
            raise GidError(say("There are several dates in “%(text)s”. Mark only the one that you need.", text=text))
        day = None if _UNREAD_YEAR.search(written.rest) else _on_calendar(_in_order(written, text, order), now.date())
        if day and _NEAR_DAY.fullmatch(written.rest.strip(" ,")) and "." in text and abs(day - now.date()).days > 3:
            day = None  # in «Вчера, 14.05» the numbers are a time
    elif written.has_day or (written.clock and not written.rest):
        day = (now + (written.shift or timedelta(days=written.days_on or 0))).date()
    else:
        day = _in_other_language(text) if _FOREIGN.fullmatch(text) else None
    if day is None:
        raise GidError(say("“%(text)s” does not name a day.", text=text))
    return day


def _in_order(written: Written, text: str, order: Order) -> Written:
    if not written.either_order or written.day == written.month:
        return written
    order = evident_order(written) or order
    if not order:
        raise GidError(say("In “%(text)s” either number may be the month. Mark a page with a later day.", text=text))
    return written._replace(day=written.month, month=written.day) if order == "mdy" else written


def evident_order(written: Written) -> Order:
    if not written.either_order:
        return ""
    return "dmy" if written.day > 12 else "mdy" if written.month > 12 else ""


def _on_calendar(written: Written, today: date) -> date | None:
    if written.short_year is not None:  # at most twenty years ahead
        years = [today.year + 20 - (today.year + 20 - written.short_year) % 100]
    else:
        years = [written.year] if written.year else [today.year, today.year - 1, today.year + 1]
    days = [day for year in years if (day := _existing(year, written.month, written.day))]
    if len(years) == 1:
        return days[0] if days else None
    if written.weekday is not None:
        # On a page saved years ago, the weekday may fit next year by chance.
        likely = (day for day in days if day.year <= today.year or day - today <= _NEAR_NEW_YEAR)
        return next((day for day in likely if day.weekday() == written.weekday), None)
    near = [day for day in days if abs(day - today) <= _NEAR_NEW_YEAR]
    return next(iter(near or [day for day in days if day.year == today.year]), None)


def _existing(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def _in_other_language(text: str) -> date | None:
    import dateparser  # half a second to import

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    found: datetime | None = dateparser.parse(text, languages=_OTHER_LANGUAGES, settings=settings)
    return found.date() if found and str(found.year) in text else None
