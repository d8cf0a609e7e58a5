"""A shop with paged lists, adverts among the cards, two item layouts and a sitemap."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from random import Random

import msgspec
from aiohttp import web

from webapp.samples.serving import Entry, data, page, text

MISSING_ID = 1017  # a kettle that the lists show and whose own page is gone


class Category(msgspec.Struct, frozen=True):
    slug: str
    title: str
    per_page: int
    load_more: bool = False
    # The rest describes the goods to make. The sale has none of its own.
    noun: str = ""
    picture: str = ""
    ids: tuple[int, int] = (0, 0)
    prices: tuple[int, int] = (0, 0)
    about: str = ""
    properties: dict[str, list[str]] = {}  # an empty value leaves the row out

    @property
    def path(self) -> str:
        return f"/catalog/{self.slug}/"


@dataclass(frozen=True)
class Good:
    id: int
    name: str
    category: Category
    price: int
    old_price: int | None
    rating: Decimal | None
    in_stock: bool
    properties: dict[str, str]  # as the item page shows them
    image: str

    @property
    def path(self) -> str:
        return f"/product/{self.id}/"

    @property
    def second_layout(self) -> bool:
        return self.id % 10 == 9


_SHOP = data("shop")
CATEGORIES = {category.slug: category for category in msgspec.convert(_SHOP["categories"], list[Category])}


@cache
def good(id: int) -> Good:
    category = next((category for category in CATEGORIES.values() if id in range(*category.ids)), None)
    if category is None:
        raise KeyError(id)
    chance = Random(id)
    brand, series = chance.choice(_SHOP["brands"]), chance.choice(_SHOP["series"])
    price = chance.randrange(*category.prices, 10)
    chosen = {name: value for name, values in category.properties.items() if (value := chance.choice(values))}
    return Good(
        id=id,
        name=f"{category.noun} {brand} {series} {id}",
        category=category,
        price=price,
        old_price=round(price * 5 // 4, -1) if id % 4 == 2 else None,
        rating=None if id % 7 == 0 else Decimal(chance.randint(36, 50)).scaleb(-1),
        in_stock=id % 11 != 0,
        properties={"Артикул": f"{id:06}", "Производитель": brand, **chosen},
        image=f"/img/{category.picture}-{chance.randrange(0, 360, 30)}.svg",
    )


@cache
def goods_in(slug: str) -> list[Good]:
    """In the order of the list. The sale repeats goods of two other lists."""
    if slug == "sale":
        return [item for item in goods_in("chayniki") + goods_in("kofevarki") if item.old_price]
    return [good(id) for id in range(*CATEGORIES[slug].ids)]


def entries() -> Iterator[Entry]:
    for category in CATEGORIES.values():
        yield Entry("shop", category.path, f"{category.title} — купить в магазине «Тёплый дом»", category.about)
        for item in map(good, range(*category.ids)):
            yield Entry("shop", item.path, f"{item.name} — купить в магазине «Тёплый дом»", category.about)


routes = web.RouteTableDef()


@routes.get("/")
async def front(request: web.Request) -> web.Response:
    shelves = [(category, goods_in(slug)) for slug, category in CATEGORIES.items()]
    return page(request, "front.html", shelves=shelves)


@routes.get("/catalog/{slug}/")
@routes.get("/catalog/{slug}/{part:more}")
async def listing(request: web.Request) -> web.Response:
    try:
        category, number = CATEGORIES[request.match_info["slug"]], int(request.query.get("page", 1))
    except (KeyError, ValueError):
        raise web.HTTPNotFound from None
    goods = goods_in(category.slug)
    last = math.ceil(len(goods) / category.per_page)
    if not 1 <= number <= last:
        raise web.HTTPNotFound
    shown = goods[(number - 1) * category.per_page : number * category.per_page]
    template = "cards.html" if "part" in request.match_info else "list.html"
    return page(request, template, category=category, goods=shown, total=len(goods), current=number, last=last)


@routes.get("/product/{id:\\d{1,6}}/")
async def product(request: web.Request) -> web.Response:
    try:
        item = good(int(request.match_info["id"]))
    except KeyError:
        raise web.HTTPNotFound from None
    if item.id == MISSING_ID:
        raise web.HTTPNotFound
    ids = range(*item.category.ids)
    similar = [good(ids[(ids.index(item.id) + step) % len(ids)]) for step in (1, 2, 3, 7)]
    return page(request, "product.html", good=item, similar=similar)


@routes.get("/{name:delivery|warranty|cart}/")
async def information(request: web.Request) -> web.Response:
    return page(request, "information.html", **_SHOP["information"][request.match_info["name"]])


@routes.get("/sitemap.xml")
async def sitemap_index(request: web.Request) -> web.Response:
    paths = ["/sitemap-pages.xml", "/sitemap-goods.xml"]
    return text(request, "sitemap.xml", "application/xml", root="sitemapindex", tag="sitemap", paths=paths)


@routes.get("/sitemap-{part:pages|goods}.xml")
async def sitemap(request: web.Request) -> web.Response:
    if request.match_info["part"] == "pages":
        paths = ["/", "/delivery/", "/warranty/", *(category.path for category in CATEGORIES.values())]
    else:
        paths = [good(id).path for category in CATEGORIES.values() for id in range(*category.ids)]
    return text(request, "sitemap.xml", "application/xml", root="urlset", tag="url", paths=paths)
