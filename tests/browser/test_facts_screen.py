import csv
import io
from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.browser.steps import collect, freeze_samples, open_annotator, paste
from webapp.samples import site_url, weather
from webapp.samples.serving import MOSCOW

NOON = datetime(2027, 1, 14, 12, 30, tzinfo=MOSCOW)
EVENING = NOON + timedelta(hours=7)


def test_facts_are_traced_compared_charted_and_shared(tab, live, visitor):
    cities = weather.CITIES[:3]
    freeze_samples(live, NOON)
    paste(tab, " ".join(site_url("weather", live.samples_port) + city.path("weather")[1:] for city in cities))
    open_annotator(tab)
    collect(tab)
    rows = tab.locator("#fact-rows tr")
    expect(rows).to_have_count(3)

    freeze_samples(live, EVENING)
    tab.get_by_role("button", name="Собрать сейчас").click()
    tab.get_by_role("link", name="Вся история").click()
    expect(rows).to_have_count(6)
    expect(tab.locator("#run-progress[hx-get]")).to_have_count(0)
    tab.get_by_label("Фильтр: Страница").fill(cities[0].where.upper())
    expect(rows).to_have_count(2)

    pressure = str(weather.weather_at("weather", cities[0], NOON).pressure)
    rows.last.get_by_role("link", name=pressure).click()
    expect(tab.frame_locator("#origin iframe").locator("[data-gid-mark]")).to_contain_text(pressure)
    tab.keyboard.press("Escape")

    tab.get_by_role("link", name="Изменения").click()
    expect(tab.locator(".changes tbody tr")).to_have_count(3)

    tab.get_by_role("link", name="График").click()
    tab.get_by_label("Параметр").select_option(label="давление")
    expect(tab.locator("figcaption")).to_contain_text("давление")
    tab.locator(".legend").get_by_text(cities[0].where).hover()
    expect(tab.locator(".pointer b")).to_contain_text(str(weather.weather_at("weather", cities[0], EVENING).pressure))

    tab.get_by_role("link", name="Ссылка на данные").click()
    tab.get_by_role("button", name="Создать и скопировать ссылку").click()
    shared = visitor().request.get(tab.get_by_label("CSV").input_value()).text()
    assert {row["давление"] for row in csv.DictReader(io.StringIO(shared))} == {
        str(weather.weather_at("weather", city, EVENING).pressure) for city in cities
    }

    tab.get_by_role("link", name="Импорт").click()
    earlier = {"name": "старое.csv", "mimeType": "text/csv", "buffer": "Давление\n701\n702\n".encode("cp1251")}
    tab.get_by_label("Файл для импорта").set_input_files(earlier)
    tab.get_by_role("button", name="Импортировать").click()
    expect(rows).to_have_count(5)
