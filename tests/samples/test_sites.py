import asyncio
import json
from dataclasses import replace
from datetime import date, datetime, timedelta
from http.client import HTTPConnection

import pytest
from lxml import etree

from extraction.classes.grouping import group
from extraction.classes.signature import signature
from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search import Engine, search
from extraction.fetching.settings import FetchSettings
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from webapp.samples import SAMPLE_QUERIES, SITES, news, rates, search_url, shop, site_url, weather

NOON = datetime.fromisoformat("2027-01-11T12:30+03:00")
MOSCOW = weather.CITIES[0]


@pytest.fixture
def ask(samples):
    def request(site, path, method="GET", body=None):
        connection = HTTPConnection("127.0.0.1", samples)
        connection.request(method, path, body, {"Host": f"{site}.localhost:{samples}"} if site else {})
        answer = connection.getresponse()
        answer.body = answer.read()
        connection.close()
        return answer

    request("", "/clock", "PUT", NOON.isoformat())
    yield request
    request("", "/clock", "PUT", "")


@pytest.fixture
def read(ask):
    def page(site, path):
        answer = ask(site, path)
        assert answer.status == 200
        return Page(answer.body.decode(answer.headers.get_content_charset()))

    return page


def texts(page, xpath):
    return [visible_text(element) for element in page.root.xpath(xpath)]


def with_fetcher(work):
    async def session():
        async with Fetcher(replace(FetchSettings.from_env(), delay=0)) as fetcher:
            return await work(fetcher)

    return asyncio.run(session())


@pytest.mark.parametrize("site", SITES)
def test_a_front_page_is_labelled_as_a_sample_and_nothing_on_it_is_broken(ask, read, site):
    page = read(site, "/")
    assert "Sample site" in visible_text(page.root)
    failing = weather.FAILING_CITY.path(site)
    assert {path for path in page.root.xpath("//@href | //@src") if ask(site, path).status != 200} <= {failing}


def test_the_plain_weather_site_shows_the_true_values(ask, read):
    true, page = weather.weather_at("weather", MOSCOW, NOON), read("weather", MOSCOW.path("weather"))
    assert true.temperature < 0
    assert texts(page, "//*[@class='unit-c']")[0] == f"−{-true.temperature} °C"
    assert texts(page, "//dd")[1:] == [
        f"{true.wind} м/с",
        true.direction,
        f"{true.pressure} мм рт. ст.",
        f"{true.humidity}%",
    ]
    assert "штиль" in texts(read("weather", weather.CALM_CITY.path("weather")), "//dd")
    assert ask("weather", weather.FAILING_CITY.path("weather")).status == 500


def test_the_weather_holds_for_an_hour_and_then_changes():
    now, soon, later = (weather.weather_at("meteo", MOSCOW, NOON + timedelta(minutes=n)) for n in (0, 29, 30))
    assert now == soon != replace(later, observed_at=now.observed_at)


def test_the_scripted_weather_site_has_its_values_only_in_a_browser(samples, read):
    assert "гПа" not in read("meteo", MOSCOW.path("meteo")).markup
    page = with_fetcher(lambda fetcher: fetcher.page(site_url("meteo", samples) + "city/moskva", browser=True))
    true = weather.weather_at("meteo", MOSCOW, NOON)
    assert texts(page, "//*[@class='gauge-value']")[2:4] == [f"{true.pressure} гПа", f"{true.humidity} %"]


def test_the_rates_agree_in_the_table_xml_and_json(ask, read):
    true, page = rates.rates_on(NOON.date()), read("rates", "/")
    written = [str(rate.rate).replace(".", ",") if rate.rate else "—" for rate in true]
    assert "Курсы валют".encode("cp1251") in ask("rates", "/").body
    assert [text.replace(" ", "") for text in texts(page, "//td[5]")] == written
    assert (texts(page, "//td")[0], len(texts(page, "//tr[th]"))) == ("036", 2)
    assert etree.fromstring(ask("rates", "/daily.xml").body).findtext("Currency/Value") == written[0]
    assert json.loads(ask("rates", "/daily.json").body)["rates"][0]["rate"] == float(true[0].rate)


def test_the_archive_has_an_inserted_column_weekends_and_no_future(ask, read):
    friday, sunday = date(2027, 1, 8), date(2027, 1, 10)
    assert "Страна" in texts(read("rates", rates.archive_path(sunday)), "//th")
    assert "Страна" not in texts(read("rates", rates.archive_path(friday)), "//th")
    assert rates.rates_on(sunday)[0].rate == rates.rates_on(friday)[0].rate
    assert ask("rates", "/archive/2030-01-01/").status == ask("rates", "/archive/soon/").status == 404


@pytest.mark.parametrize(("slug", "path", "pages"), [("chayniki", "", 4), ("kofevarki", "more", 3), ("sale", "", 1)])
def test_the_pages_of_a_list_hold_its_goods_in_order(ask, read, slug, path, pages):
    paths = [f"/catalog/{slug}/{path}?page={number}" for number in range(1, pages + 2)]
    names = [name for path in paths[:-1] for name in texts(read("shop", path), "//a[@class='card__name']")]
    assert names == [good.name for good in shop.goods_in(slug)]
    assert ask("shop", paths[-1]).status == 404


def test_both_item_layouts_show_the_true_properties_and_one_item_is_gone(ask, read):
    for good, xpath in ((shop.good(1002), "//td"), (shop.good(1009), "//dd")):
        assert texts(read("shop", good.path), xpath) == list(good.properties.values())
    assert ask("shop", shop.good(shop.MISSING_ID).path).status == 404
    assert ask("shop", "/sitemap-goods.xml").body.count(b"<loc>") == 5000 + 60 + 24


@pytest.mark.parametrize("site", news.NAMES)
def test_a_feed_lists_every_article_and_each_has_its_text_and_picture(ask, read, site):
    articles = news.articles(site)
    assert etree.fromstring(ask(site, "/rss.xml").body).xpath("//item/title/text()") == [it.title for it in articles]
    for article in articles:
        assert set(article.paragraphs) <= set(texts(read(site, article.path), "//p"))
        assert etree.fromstring(ask(site, article.image).body).tag.endswith("svg")


def test_the_sites_templates_are_separate_classes(read):
    templates = [
        ("shop", ["/product/1001/", "/product/1002/", "/product/2009/", "/product/10003/"]),
        ("shop", ["/catalog/chayniki/", "/catalog/kofevarki/", "/catalog/lampy/?page=9"]),
        ("weather", ["/pogoda/moskva/", "/pogoda/sochi/"]),
        ("weather", ["/goroda/"]),
        ("rates", ["/", "/archive/2027-01-10/"]),
        *((site, ["/", f"/topic/{news.articles(site)[0].topic}/"]) for site in news.NAMES),
        *((site, [article.path for article in news.articles(site)]) for site in news.NAMES),
    ]
    found = group(signature(read(site, path)) for site, paths in templates for path in paths)
    assert found == [number for number, (_, paths) in enumerate(templates) for _ in paths]


@pytest.mark.parametrize(
    ("query", "sites"),
    [
        *zip(SAMPLE_QUERIES, [{"weather", "meteo"}, {"rates"}, {"shop"}, {"science", "herald"}], strict=True),
        ("погодой site:meteo.localhost", {"meteo"}),
        ("квантовая хромодинамика", set()),
    ],
)
def test_the_search_finds_the_sites_on_a_subject_by_lemma(samples, query, sites):
    results = with_fetcher(lambda fetcher: search(fetcher, query, {"samples": Engine("searxng", search_url(samples))}))
    assert ({hit.url.removeprefix("http://").partition(".")[0] for hit in results.hits}, results.failures) == (
        sites,
        {},
    )
