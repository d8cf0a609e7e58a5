"""Two news sites, `science` and `herald`. A few stories run on both, in different words."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from zlib import crc32

import msgspec
from aiohttp import web

from webapp.samples.serving import Entry, data, page, site_name, text

NAMES = {"science": "Горизонт науки", "herald": "Вечерний вестник"}
TOPICS = {
    "space": "Космос",
    "history": "Археология",
    "nature": "Биология",
    "research": "Наука",
    "transport": "Транспорт",
    "sport": "Спорт",
    "economy": "Экономика",
}


class Article(msgspec.Struct, frozen=True):
    story: str  # the same on both sites for the same story
    topic: str
    published: datetime
    title: str
    text: str
    picture: str = ""  # by default, the topic's

    @property
    def paragraphs(self) -> list[str]:
        return self.text.splitlines()

    @property
    def path(self) -> str:
        return f"/news/{self.published:%Y/%m}/{self.story}/"

    @property
    def image(self) -> str:
        return f"/img/{self.picture or self.topic}-{crc32(self.title.encode()) % 360}.svg"


@cache
def articles(site: str) -> list[Article]:
    """Newest first."""
    found = msgspec.convert(data(site)["articles"], list[Article])
    return sorted(found, key=lambda article: article.published, reverse=True)


def entries() -> Iterator[Entry]:
    yield Entry("science", "/", "Горизонт науки — новости науки", "Космос, археология и биология.")
    yield Entry("herald", "/", "Вечерний вестник — новости дня", "Наука, транспорт, спорт и экономика.")
    for site, name in NAMES.items():
        for article in articles(site):
            rubric = f"Новости: {TOPICS[article.topic].lower()}."
            yield Entry(site, article.path, f"{article.title} — {name}", f"{' '.join(article.paragraphs)} {rubric}")


def _page(request: web.Request, template: str, **values: object) -> web.Response:
    return page(request, template, latest=articles(site_name(request)), topics=TOPICS, **values)


routes = web.RouteTableDef()


@routes.get("/")
@routes.get("/topic/{topic}/")
async def front(request: web.Request) -> web.Response:
    topic = request.match_info.get("topic")
    shown = [article for article in articles(site_name(request)) if topic in (None, article.topic)]
    if not shown:
        raise web.HTTPNotFound
    return _page(request, "front.html", articles=shown, topic=topic)


@routes.get("/news/{rest:.+}")
async def story(request: web.Request) -> web.Response:
    found = next((article for article in articles(site_name(request)) if article.path == request.path), None)
    if found is None:
        raise web.HTTPNotFound
    return _page(request, "article.html", article=found)


@routes.get("/rss.xml")
async def feed(request: web.Request) -> web.Response:
    site = site_name(request)
    return text(request, "../rss.xml", "application/rss+xml", name=NAMES[site], articles=articles(site), topics=TOPICS)
