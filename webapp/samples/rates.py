"""An old-fashioned site of exchange rates, in windows-1251, with an archive and XML and JSON versions."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from aiohttp import web

from webapp.samples.serving import Entry, data, now, page, text

CURRENCIES = data("currencies")["currencies"]
FIRST_DAY = date(2020, 1, 1)
ARCHIVE_LINKS = 14
FRIDAY = 4


@dataclass(frozen=True)
class Rate:
    number: str  # such as "036"
    code: str
    units: int
    name: str
    country: str
    rate: Decimal | None  # a dash on the page
    change: Decimal | None


def rates_on(day: date) -> list[Rate]:
    """A weekend repeats its Friday."""
    rates = []
    for number, code, units, name, country, usual in CURRENCIES:
        rate, before = (_quote(code, usual, day - timedelta(back)) for back in (0, 1))
        rates.append(Rate(number, code, units, name, country, *((rate, rate - before) if usual else (None, None))))
    return rates


def has_country_column(day: date) -> bool:
    """Whether the archive page of that day has a column inserted before the rate. The front page never has."""
    return day.day % 5 == 0


def archive_path(day: date) -> str:
    return f"/archive/{day}/"


def entries(today: date) -> Iterator[Entry]:
    about = "Таблица курсов валют к рублю: доллар, евро, юань и другие валюты."
    yield Entry("rates", "/", "Курсы валют на сегодня — Валютный вестник", about)
    for day in _recent(today):
        yield Entry("rates", archive_path(day), f"Курсы валют на {day:%d.%m.%Y} — архив Валютного вестника", about)


def _quote(code: str, usual: float, day: date) -> Decimal:
    working_day = day - timedelta(max(0, day.weekday() - FRIDAY))
    return round(Decimal(usual * Random(f"{code} {working_day}").uniform(0.99, 1.01)), 4)


def _recent(today: date) -> list[date]:
    return [today - timedelta(back) for back in range(1, ARCHIVE_LINKS + 1)]


def _day(request: web.Request) -> date:
    today = now(request).date()
    try:
        day = date.fromisoformat(request.match_info.get("day") or request.query.get("date") or str(today))
    except ValueError:
        raise web.HTTPNotFound from None
    if not FIRST_DAY <= day <= today:
        raise web.HTTPNotFound
    return day


routes = web.RouteTableDef()


@routes.get("/")
@routes.get("/archive/{day}/")
async def table(request: web.Request) -> web.Response:
    day = _day(request)
    countries = "day" in request.match_info and has_country_column(day)
    archive = _recent(now(request).date())
    return page(request, "table.html", day=day, rates=rates_on(day), countries=countries, archive=archive)


@routes.get("/daily.xml")
async def as_xml(request: web.Request) -> web.Response:
    day = _day(request)
    return text(request, "daily.xml", "application/xml", charset="windows-1251", day=day, rates=rates_on(day))


@routes.get("/daily.json")
async def as_json(request: web.Request) -> web.Response:
    day = _day(request)
    rates = [
        {"number": it.number, "code": it.code, "units": it.units, "name": it.name, "rate": it.rate and float(it.rate)}
        for it in rates_on(day)
    ]
    return web.json_response({"date": str(day), "base": "RUB", "rates": rates})
