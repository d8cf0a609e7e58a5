"""A seeded web on loopback. Each site has its own menu and class names, and goods, articles, tables and a feed."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from urllib.parse import parse_qs, urlsplit

from benchmarks.features.prose import Prose
from tests.serving import Exchange, Site

SITES = 10
ARTICLES_IN_A_FEED = 10
HITS_ON_A_PAGE = 20
PROPERTIES = {"Мощность": "Вт", "Вес": "г", "Высота": "мм", "Ширина": "мм", "Гарантия": "мес.", "Объём": "мл"}
COLUMNS = ("Город", "Температура", "Давление", "Влажность", "Дата", "Примечание")
STYLES = "nav ul ul { columns: 6 } aside { float: right; width: 20% } td { padding: 4px }"
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


class Publisher:
    """Its pages weigh 50 to 150 KB, mostly menu and a script's data, as real ones do."""

    def __init__(self, url: str, prose: Prose, seed: str) -> None:
        self.url, self.prose, self.seed = url, prose, seed
        self.is_redesigned = False
        chance = Random(seed)
        self.name, self._prefix = prose.name(chance), "".join(chance.choices("bcdfgklmnp", k=3))
        self._menu = "".join(
            f"<li><span>{prose.name(chance)}</span><ul>{self._links(chance, 'section', 25, 2)}</ul></li>"
            for _ in range(chance.randint(16, 32))
        )
        self._footer = self._links(chance, "section", 40, 2)

    def marks(self, number: int) -> dict[str, str]:
        """What a product's page shows."""
        chance = self.chance("marks", number)
        shown = {"Название": self.prose.name(chance, 3), "Цена": f"{chance.randint(500, 90_000)} ₽"}
        return shown | {name: f"{chance.randint(10, 3000)} {unit}" for name, unit in PROPERTIES.items()}

    def product(self, number: int) -> str:
        chance, shown = self.chance("product", number), self.marks(number)
        name, price = shown.pop("Название"), shown.pop("Цена")
        if self.is_redesigned:
            rows = "".join(f"<div><dt>{label}</dt><dd>{value}</dd></div>" for label, value in shown.items())
            offer = f'<dl class="facts">{rows}</dl><p class="offer">Цена: <strong>{price}</strong></p>'
        else:
            rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in shown.items())
            offer = f'<div class="buy">Цена: <b class="{self._prefix}-price">{price}</b></div><table>{rows}</table>'
        reviews = "".join(
            f'<div class="review"><i>{self.prose.name(chance)}</i><p>{text}</p></div>'
            for text in self.prose.paragraphs(chance, number, chance.randint(2, 8))
        )
        body = f'<div class="good">{offer}{self._text(chance, number, 3)}</div><section>{reviews}</section>'
        return self._page(chance, name, f"{body}<aside>{self._cards(chance, 6)}</aside>")

    def section(self, number: int) -> str:
        chance = self.chance("section", number)
        more = f'<a href="/section/{number + 1}/">Следующая страница</a>'
        return self._page(chance, self.prose.name(chance), f'<div class="cards">{self._cards(chance, 30)}</div>{more}')

    def article(self, number: int) -> str:
        chance = self.chance("article", number)
        title, text = self.prose.phrase(chance, number, 8), self._text(chance, number, chance.randint(6, 16))
        others = self._links(chance, "article", 12, 6)
        return self._page(chance, title, f"<article>{text}</article><aside><ul>{others}</ul></aside>")

    def table(self, number: int, rows: int) -> str:
        chance = self.chance("table", number)

        def row(place: int) -> tuple[str, ...]:
            town, note = f"{self.prose.name(chance, 1)}-{place}", self.prose.name(chance, 4)
            weather = f"{chance.randint(-300, 350) / 10} °C", f"{chance.randint(720, 780)} мм рт. ст."
            return town, *weather, f"{chance.randint(20, 99)} %", f"{chance.randint(10, 28)}.03.2026", note

        head = "".join(f"<th>{name}</th>" for name in COLUMNS)
        body = "".join(f"<tr><td>{'</td><td>'.join(row(place))}</td></tr>" for place in range(rows))
        return self._page(chance, self.prose.name(chance), f"<table><thead><tr>{head}</tr></thead>{body}</table>")

    def feed(self) -> str:
        chance = self.chance("feed", 0)
        items = "".join(
            f"<item><title>{self.prose.name(chance, 6)}</title><link>{self.url}/article/{it}/</link></item>"
            for it in range(ARTICLES_IN_A_FEED)
        )
        return f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel>{items}</channel></rss>'

    def hits(self, query: str, number: int) -> str:
        """As SearXNG answers."""
        chance = self.chance(query, number)
        results = [
            {"url": f"{self.url}/article/{it}/", "title": self.prose.name(chance, 6), "content": query}
            for it in chance.sample(range(10**5), HITS_ON_A_PAGE)
        ]
        return json.dumps({"results": results})

    def answer(self, exchange: Exchange) -> None:
        address = urlsplit(exchange.path)
        asked = parse_qs(address.query)
        if found := re.fullmatch(r"/(product|section|article|table)/([\d/]+)/", address.path):
            exchange.reply(getattr(self, found[1])(*map(int, found[2].split("/"))))
        elif address.path == "/search":
            exchange.reply(self.hits(asked["q"][0], int(asked["pageno"][0])), mime="application/json")
        elif address.path == "/rss.xml":
            exchange.reply(self.feed(), mime="application/rss+xml")
        elif address.path == "/site.css":
            exchange.reply(STYLES, mime="text/css")
        elif address.path == "/logo.svg":
            exchange.reply(LOGO, mime="image/svg+xml")
        else:
            exchange.reply("No such page", 404)

    def chance(self, kind: str, number: int) -> Random:
        return Random(f"{self.seed} {kind} {number}")

    def _text(self, chance: Random, subject: int, paragraphs: int) -> str:
        return "".join(f"<p>{it}</p>" for it in self.prose.paragraphs(chance, subject, paragraphs))

    def _links(self, chance: Random, kind: str, count: int, words: int) -> str:
        return "".join(
            f'<li class="{self._prefix}-item"><a href="/{kind}/{it}/">{self.prose.name(chance, words)}</a></li>'
            for it in chance.sample(range(10**5), count)
        )

    def _cards(self, chance: Random, count: int) -> str:
        return "".join(
            f'<div class="card"><img src="/logo.svg" alt=""><a href="/product/{it}/">{self.prose.name(chance, 3)}</a>'
            f'<span class="card-price">{chance.randint(500, 90_000)} ₽</span></div>'
            for it in chance.sample(range(10**5), count)
        )

    def _page(self, chance: Random, title: str, body: str) -> str:
        state = chance.randbytes(chance.randint(3000, 15_000)).hex()
        return (
            f'<!doctype html><html lang="ru"><head><meta charset="utf-8"><title>{title} — {self.name}</title>'
            f'<link rel="stylesheet" href="/site.css"></head><body><header><nav><ul>{self._menu}</ul></nav></header>'
            f'<main class="{self._prefix}"><h1>{title}</h1>{body}</main><footer><ul>{self._footer}</ul></footer>'
            f'<script>window.state = "{state}"</script></body></html>'
        )


@contextmanager
def served_web(seed: int) -> Iterator[list[Publisher]]:
    prose, publishers = Prose(seed), []
    with ExitStack() as stack:
        for number in range(SITES):
            server = stack.enter_context(Site())
            publishers.append(Publisher(server.url, prose, f"{seed} {number}"))
            server.fallback = publishers[-1].answer
        yield publishers


def fetch_settings(web: list[Publisher]) -> dict[str, str]:
    """Nothing but this web can be reached, with no pause, and its first site is the search engine."""
    return {
        "GID_FETCH_ALLOWED_HOSTS": ",".join(urlsplit(it.url).netloc for it in web),
        "GID_FETCH_LISTED_ONLY": "1",
        "GID_FETCH_DELAY": "0",
        "GID_FETCH_CONCURRENCY": "8",
        "GID_SEARXNG_URL": web[0].url,
    }
