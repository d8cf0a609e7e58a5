"""Two weather sites: `weather` is plain HTML in mm Hg, and `meteo` is drawn by a script and uses hPa."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

from aiohttp import web

from webapp.samples.serving import MOSCOW, Entry, data, now, page

DIRECTIONS = (
    "северный", "северо-восточный", "восточный", "юго-восточный",
    "южный", "юго-западный", "западный", "северо-западный",
)  # fmt: skip
ICONS = {"Ясно": "clear", "Малооблачно": "fair", "Пасмурно": "overcast", "Дождь": "rain", "Снег": "snow"}


@dataclass(frozen=True)
class City:
    slug: str
    name: str
    where: str  # «в Москве»
    region: str
    january: int  # mean temperatures
    july: int

    def path(self, site: str) -> str:
        return f"/pogoda/{self.slug}/" if site == "weather" else f"/city/{self.slug}"


@dataclass(frozen=True)
class Weather:
    observed_at: datetime
    temperature: int
    feels_like: int
    pressure: int  # mm Hg on `weather`, hPa on `meteo`
    humidity: int
    wind: Decimal  # m/s; `weather` writes 0 as «штиль» and then gives no direction
    direction: str
    sky: str
    visibility: int  # km, on `meteo` only


CITIES = [City(*row) for row in data("cities")["cities"]]
FAILING_CITY = next(city for city in CITIES if city.name == "Норильск")  # HTTP 500 on both sites
CALM_CITY = next(city for city in CITIES if city.name == "Сочи")  # so that «штиль» is there at every hour
AMBIGUOUS_NAME = "Железногорск"


def weather_at(site: str, city: City, moment: datetime) -> Weather:
    """What `site` shows for the city during the hour of `moment`."""
    hour = moment.astimezone(MOSCOW).replace(minute=0, second=0, microsecond=0)
    chance = Random(f"{city.slug} {hour}")
    summer = (1 - math.cos((hour.timetuple().tm_yday - 15) / 365 * math.tau)) / 2
    daily = 3 * math.cos((hour.hour - 15) / 24 * math.tau)
    front = math.sin(hour.timestamp() / 90_000 + CITIES.index(city))
    temperature = round(city.january + (city.july - city.january) * summer + daily + 3 * front + chance.uniform(-1, 1))
    pressure = 750 - 11 * front + chance.uniform(-1, 1)
    wind = 0 if city is CALM_CITY else chance.uniform(1, 9)
    return Weather(
        observed_at=hour,
        temperature=temperature,
        feels_like=temperature - math.ceil(wind / 2),
        pressure=round(pressure if site == "weather" else pressure * 1.33322),
        humidity=round(70 + 18 * front + chance.uniform(-6, 6)),
        wind=round(Decimal(wind), 0 if site == "weather" else 1),
        direction=chance.choice(DIRECTIONS) if wind else "",
        sky=chance.choice(["Ясно", "Малооблачно", "Пасмурно", "Дождь" if temperature > 0 else "Снег"]),
        visibility=chance.randint(2, 10),
    )


def entries() -> Iterator[Entry]:
    for city in CITIES:
        about = f"Погода {city.where} ({city.region}): температура, давление, влажность и скорость ветра."
        yield Entry("weather", city.path("weather"), f"Погода {city.where} сегодня — Погода рядом", about)
        yield Entry("meteo", city.path("meteo"), f"{city.name}: погода сейчас — Метеоскоп", about)
    yield Entry("weather", "/", "Погода рядом", "Прогноз для городов России: список по алфавиту.")
    yield Entry("meteo", "/", "Метеоскоп", "Наблюдения метеостанций: погода в городах России.")


def _city(request: web.Request) -> City:
    city = next((city for city in CITIES if city.slug == request.match_info["slug"]), None)
    if city is None:
        raise web.HTTPNotFound
    if city is FAILING_CITY:
        raise web.HTTPInternalServerError
    return city


def _neighbours(city: City) -> list[City]:
    return [CITIES[(CITIES.index(city) + step) % len(CITIES)] for step in (1, 2, 3, 5, 8, 13)]


plain_routes = web.RouteTableDef()
scripted_routes = web.RouteTableDef()


@plain_routes.get("/")
async def front(request: web.Request) -> web.Response:
    largest = [(city, weather_at("weather", city, now(request))) for city in CITIES[:8]]
    return page(request, "front.html", largest=largest, icons=ICONS)


@plain_routes.get("/goroda/")
@scripted_routes.get("/")
async def index(request: web.Request) -> web.Response:
    return page(request, "index.html", cities=CITIES, ambiguous=AMBIGUOUS_NAME)


@plain_routes.get("/pogoda/{slug}/")
async def plain_city(request: web.Request) -> web.Response:
    city = _city(request)
    current, *hours = (weather_at("weather", city, now(request) + timedelta(hours=ahead)) for ahead in range(0, 21, 3))
    return page(request, "city.html", city=city, weather=current, hours=hours, near=_neighbours(city), icons=ICONS)


@scripted_routes.get("/city/{slug}")
async def scripted_city(request: web.Request) -> web.Response:
    city = _city(request)
    return page(request, "city.html", city=city, near=_neighbours(city))


@scripted_routes.get("/api/now/{slug}")
async def observation(request: web.Request) -> web.Response:
    found = weather_at("meteo", _city(request), now(request))
    shown = {"observed_at": f"{found.observed_at:%d.%m.%Y %H:%M}", "wind": float(found.wind), "icon": ICONS[found.sky]}
    return web.json_response(asdict(found) | shown)
