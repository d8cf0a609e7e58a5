"""Hourly weather for 30 cities, by real clicks and the real scheduler, with no selector typed."""

from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.browser.steps import collect, downloaded_dbf, freeze_samples, settled, slot, wait_for_workers
from webapp.samples import weather
from webapp.samples.serving import MOSCOW

MORNING = datetime(2027, 1, 14, 9, 30, tzinfo=MOSCOW)
LATER = MORNING + timedelta(hours=5)
WORKING = [it for it in weather.CITIES if it is not weather.FAILING_CITY and it.name != weather.AMBIGUOUS_NAME][:29]
BRING_THE_SLOT = """
from django.utils import timezone
from webapp.schedules.models import Schedule
Schedule.objects.exclude(next_at=None).update(next_at=timezone.now())
"""


def temperature(city, moment):
    return weather.weather_at("weather", city, moment).temperature


def check_every_value(tab, moment):
    table = downloaded_dbf(tab)
    rows = {row["ISTOCHNIK"].split("/")[-2]: row for row in table}
    assert len(table) == len(rows) == len(WORKING) == 29
    for city in WORKING:
        row, truth = rows[city.slug], weather.weather_at("weather", city, moment)
        assert [row[name] for name in ("TEMPERATUR", "DAVLENIE", "VLAZHNOST", "SKORO_VETR", "NEBO")] == [
            *(truth.temperature, truth.pressure, truth.humidity),
            *(truth.wind or None, truth.sky),
        ], city.name


def teach_thirty_cities(tab):
    tab.get_by_role("button", name="погода в Москве").click()
    expect(tab.get_by_role("heading", name="meteo.localhost")).to_be_visible()
    wait_for_workers(tab)
    with tab.expect_navigation():
        tab.get_by_role("checkbox", name="Оставить: meteo.localhost").click()
    card = tab.locator("section.card").filter(has=tab.get_by_role("heading", name="weather.localhost"))
    card.locator("summary").first.click()
    expect(card.get_by_label("По названиям")).to_be_focused()
    card.get_by_label("По названиям").fill("\n".join(city.name for city in [*WORKING, weather.FAILING_CITY]))
    card.get_by_role("button", name="Найти по названиям").click()
    expect(tab.locator("#tasks")).to_contain_text("30 из 30")

    tab.get_by_role("link", name="Выбрать параметры").click()
    for name in ("температура", "давление", "влажность", "скорость ветра"):
        expect(tab.get_by_label(f"Собирать: {name}")).to_be_checked()
    tab.get_by_label("Свои параметры").fill("небо")
    tab.get_by_role("button", name="Добавить").click()
    tab.get_by_role("link", name="Показать на странице").click()
    page = settled(tab)
    page.locator(".now__icon").click()
    tab.locator("#chooser").get_by_role("button", name="небо", exact=True).click()
    expect(slot(tab, "небо")).to_contain_text("8/8")


def test_thirty_cities_are_collected_hourly_and_a_thaw_is_reported(tab, live):
    freeze_samples(live, MORNING)
    teach_thirty_cities(tab)
    collect(tab)
    check_every_value(tab, MORNING)
    tab.get_by_text("Обновлять", exact=True).click()
    tab.get_by_role("button", name="Каждый час").click()
    expect(tab.locator("#refresh summary")).to_have_text("Каждый час")

    tab.get_by_role("link", name="Расписание").click()
    expect(tab.get_by_label("Каждый час")).to_be_checked()
    expect(tab.get_by_label("Строка cron")).to_be_hidden()
    expect(tab.get_by_role("main")).to_contain_text(f"без результата: 1 ({weather.FAILING_CITY.name})")
    tab.get_by_label("По будням").check()
    tab.get_by_label("Время", exact=True).fill("18:30")
    expect(tab.locator(".next-slots .badge")).to_contain_text(["18:30"] * 3)
    tab.locator(".rule").get_by_label("Параметр").select_option(label="температура")
    tab.get_by_label("Порог").fill("−10")
    tab.get_by_role("button", name="Оповещать меня").click()
    expect(tab.get_by_text("«температура» выше")).to_be_visible()

    freeze_samples(live, LATER)
    live.python(BRING_THE_SLOT)
    while not tab.locator("#bell .badge").count():
        tab.wait_for_timeout(500)
        tab.reload()
    tab.get_by_role("link", name="Уведомления").click()
    thawed = [city for city in WORKING if temperature(city, MORNING) <= -10 < temperature(city, LATER)]
    assert thawed
    expect(tab.locator("article")).to_have_count(1)
    expect(tab.locator("article .breakable")).to_have_count(len(thawed))
    for city in thawed:
        expect(tab.locator("article")).to_contain_text(city.where)

    tab.get_by_role("link", name="Проекты").click()
    for words in ("частично", "Последний запуск", "Следующий запуск"):
        expect(tab.locator("article")).to_contain_text(words)
    tab.locator("article h2 a").click()
    check_every_value(tab, LATER)
    tab.get_by_role("link", name="Расписание").click()
    tab.get_by_label("Только вручную").check()
    tab.get_by_role("button", name="Сохранить").click()
    expect(tab.get_by_text("Сохранено")).to_be_visible()
