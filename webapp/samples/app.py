"""All the sample sites on one port, told apart by the Host header."""

from datetime import datetime

from aiohttp import web
from aiohttp.typedefs import Handler

from webapp.samples import news, rates, search, shop, weather
from webapp.samples.serving import CLOCK, FOLDER, Clock, page, picture, text

ROUTES = {
    "weather": weather.plain_routes,
    "meteo": weather.scripted_routes,
    "rates": rates.routes,
    "shop": shop.routes,
    "science": news.routes,
    "herald": news.routes,
    "search": search.routes,
}


def make_app() -> web.Application:
    app = web.Application()
    app[CLOCK] = Clock()
    app.router.add_put("/clock", set_clock)
    for name, routes in ROUTES.items():
        site = web.Application(middlewares=[] if name == "search" else [error_pages])
        site.add_routes(routes)
        site.router.add_get("/robots.txt", robots)
        site.router.add_get("/img/{name:[a-z]+}-{hue:\\d{1,3}}.svg", picture)
        site.router.add_static("/static", FOLDER / "static")
        app.add_domain(f"{name}.localhost*", site)
    return app


@web.middleware
async def error_pages(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (web.HTTPNotFound, web.HTTPInternalServerError) as error:
        return page(request, "../error.html", status=error.status)


async def robots(request: web.Request) -> web.Response:
    return text(request, "../robots.txt", "text/plain")


async def set_clock(request: web.Request) -> web.Response:
    """`PUT http://127.0.0.1:PORT/clock` with an ISO time stops the sites' clock there; an empty body frees it."""
    moment = await request.text()
    try:
        request.app[CLOCK].stopped_at = datetime.fromisoformat(moment) if moment else None
    except ValueError as error:
        raise web.HTTPBadRequest(text=str(error)) from error
    return web.Response()
