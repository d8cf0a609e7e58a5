"""Whole jobs by real clicks, with no selector typed, and every value of the downloaded file checked."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    collect,
    downloaded_dbf,
    freeze_samples,
    name_it,
    open_annotator,
    paste,
    press,
    settled,
    slot,
    wait_for_workers,
)
from webapp.samples import rates, shop, site_url, weather
from webapp.samples.serving import MOSCOW

NOON = datetime(2027, 1, 14, 12, 30, tzinfo=MOSCOW)
HPA_IN_MM = 1.33322


@pytest.fixture(autouse=True)
def frozen(live):
    freeze_samples(live, NOON)


def number(value):
    return None if value is None else float(value)


def test_a_russian_query_becomes_a_dbf_file_from_two_sites(tab, live):
    tab.get_by_role("button", name="погода в Москве").click()
    expect(tab.get_by_role("heading", name="meteo.localhost")).to_be_visible()
    wait_for_workers(tab)
    tab.get_by_role("link", name="Показать все").first.click()
    with tab.expect_response(lambda response: "/keep/" in response.url):
        tab.get_by_label("Оставить: Погода в Казани").uncheck()
    tab.go_back()

    tab.get_by_role("link", name="Выбрать параметры").click()
    for name in ("температура", "давление", "влажность", "скорость ветра"):
        expect(tab.get_by_label(f"Собирать: {name}")).to_be_checked()
    for field, value in (("input[value=название]", "город"), ("input[value=гПа], input[value='мм рт. ст.']", "mmHg")):
        with tab.expect_response(lambda response: response.request.method == "POST"):
            tab.locator(field).fill(value)
            tab.keyboard.press("Enter")
    tab.get_by_label("Свои параметры").fill("небо")
    tab.get_by_role("button", name="Добавить").click()

    tab.get_by_role("link", name="Показать на странице").click()
    page = settled(tab)
    slot(tab, "город").locator(".pick").click()
    page.locator(".crumbs__city").click()
    page.locator(".now__icon").click()
    tab.locator("#chooser").get_by_role("button", name="небо", exact=True).click()
    expect(slot(tab, "небо")).to_contain_text("8/8")
    tab.get_by_role("button", name="Подтвердить, следующий сайт").click()

    expect(tab.locator("#toolbar .site")).to_contain_text("meteo.localhost")
    page = settled(tab)
    slot(tab, "небо").locator(".pick").click()
    page.get_by_text(weather.weather_at("meteo", weather.CITIES[0], NOON).sky, exact=True).click()
    collect(tab)

    expect(tab.locator("#fact-rows tr")).to_have_count(15)
    table = downloaded_dbf(tab)
    cities = {city.name: city for city in weather.CITIES}
    sites = []
    for row in table:
        sites.append("meteo" if "meteo" in row["ISTOCHNIK"] else "weather")
        truth = weather.weather_at(sites[-1], cities[row["GOROD"]], NOON)
        assert (row["TEMPERATUR"], row["VLAZHNOST"], row["NEBO"]) == (truth.temperature, truth.humidity, truth.sky)
        assert row["DAVLENIE"] == pytest.approx(truth.pressure / (HPA_IN_MM if sites[-1] == "meteo" else 1), abs=0.01)
        is_calm = sites[-1] == "weather" and not truth.wind
        assert row["SKORO_VETR"] == (None if is_calm else float(truth.wind))
    assert (sites.count("weather"), sites.count("meteo")) == (7, 8)

    tab.get_by_role("link", name="температура").click()
    coldest = min(table, key=lambda row: row["TEMPERATUR"])
    expect(tab.locator("#fact-rows tr").first).to_contain_text(str(abs(coldest["TEMPERATUR"])))
    tab.get_by_label("Фильтр: город").fill("сочи")
    expect(tab.locator("#fact-rows tr")).to_have_count(2)


def test_a_rates_table_is_taken_with_its_date_and_survives_an_inserted_column(tab, live):
    days = [NOON.date().replace(day=day) for day in (14, 10)]
    assert [rates.has_country_column(day) for day in days] == [False, True]
    front = site_url("rates", live.samples_port)
    paste(tab, f"{front} {front}{rates.archive_path(days[1])[1:]}")
    page = open_annotator(tab)
    tab.get_by_text("Списки на странице").click()
    tab.locator(".offer").first.click()
    settled(tab)
    page.locator(".dateline b").click()
    name_it(tab, "дата")
    collect(tab)

    table = downloaded_dbf(tab)
    columns = ("DATA", "TSIFR_KOD", "BUKV_KOD", "EDINITSY", "VALYUTA", "KURS", "IZMENENIE")
    assert {tuple(row[name] for name in columns) for row in table} == {
        (day, it.number, it.code, it.units, it.name, number(it.rate), number(it.change))
        for day in days
        for it in rates.rates_on(day)
    }
    assert len(table) == 2 * len(rates.CURRENCIES)

    tab.context.grant_permissions(["clipboard-read"])
    tab.get_by_role("link", name="Ссылка на данные").click()
    tab.get_by_role("button", name="Создать и скопировать ссылку").click()
    expect(tab.get_by_role("button", name="Скопировано")).to_be_visible()
    assert tab.evaluate("navigator.clipboard.readText()") == tab.get_by_label("XLSX").input_value()


def test_a_catalogue_is_paged_through_and_joined_to_its_item_pages(tab, live):
    paste(tab, site_url("shop", live.samples_port) + "catalog/chayniki/")
    settled(tab)
    expect(tab.get_by_label("Листать следующие страницы")).to_be_checked()
    tab.get_by_label("Открывать страницу каждой записи").click()
    tab.get_by_role("link", name="Разметить страницу записи").click()
    expect(slot(tab, "мощность")).to_be_visible()
    settled(tab)
    press(tab, "длина шнура")
    collect(tab)

    table = downloaded_dbf(tab)
    assert table.field_names.index("STARA_TSEN") < table.field_names.index("ARTIKUL")
    rows = {row["NAZVANIE"]: row for row in table}
    assert len(rows) == len(table) == len(shop.goods_in("chayniki"))
    for good in shop.goods_in("chayniki"):
        row, stated = rows[good.name], {} if good.id == shop.MISSING_ID else good.properties
        listed = (good.price, good.old_price, number(good.rating), good.in_stock)
        assert (row["TSENA"], row["STARA_TSEN"], row["REYTING"], row["NALICHIE"]) == listed
        assert (row["ARTIKUL"], row["PROIZVODIT"]) == (stated.get("Артикул", ""), stated.get("Производитель", ""))
        for field, label in (("MOSCHNOST", "Мощность"), ("GARANTIYA", "Гарантия"), ("DLINA_SHNU", "Длина шнура")):
            digits = "".join(filter(lambda it: it in "0123456789,", stated.get(label, ""))).replace(",", ".")
            assert row[field] == number(digits or None), (good.id, label)
