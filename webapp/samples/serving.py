"""What the sample sites share: their files, their clock, and Russian ways to write numbers and dates."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from posixpath import normpath
from typing import Any, NamedTuple

import jinja2
from aiohttp import web

FOLDER = Path(__file__).parent
MOSCOW = timezone(timedelta(hours=3))
MONTHS = (
    "января", "февраля", "марта", "апреля", "мая", "июня", "июля", "августа", "сентября", "октября", "ноября",
    "декабря",
)  # fmt: skip


class Entry(NamedTuple):
    """A page as the sample search knows it."""

    site: str
    path: str
    title: str
    text: str


@dataclass
class Clock:
    stopped_at: datetime | None = None


CLOCK = web.AppKey("clock", Clock)


def now(request: web.Request) -> datetime:
    return (request.config_dict[CLOCK].stopped_at or datetime.now(MOSCOW)).astimezone(MOSCOW)


def site_name(request: web.Request) -> str:
    return request.host.partition(".")[0].lower()


def data(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def number(value: int | Decimal) -> str:
    return f"{value:,}".replace(",", "\u00a0").replace(".", ",").replace("-", "−")


def signed(value: int | Decimal) -> str:
    return "+" * (value > 0) + number(value)


def day_and_month(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters.update(number=number, signed=signed, day_and_month=day_and_month)


def text(
    request: web.Request, template: str, mime: str, *, charset: str = "utf-8", status: int = 200, **values: object
) -> web.Response:
    """`template` is looked up from the folder of the site that was asked."""
    site = site_name(request)
    body = _TEMPLATES.get_template(normpath(f"{site}/{template}")).render(
        site=site, origin=f"http://{request.host}", now=now(request), status=status, **values
    )
    return web.Response(
        body=body.encode(charset, "xmlcharrefreplace"), content_type=mime, charset=charset, status=status
    )


def page(request: web.Request, template: str, **values: Any) -> web.Response:
    charset = "windows-1251" if site_name(request) == "rates" else "utf-8"
    return text(request, template, "text/html", charset=charset, **values)


async def picture(request: web.Request) -> web.Response:
    name, hue = request.match_info["name"], int(request.match_info["hue"])
    try:
        return text(request, f"../pictures/{name}.svg", "image/svg+xml", hue=hue)
    except jinja2.TemplateNotFound:
        raise web.HTTPNotFound from None
