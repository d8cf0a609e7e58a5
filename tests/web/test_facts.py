import csv
import io
import random
import zipfile
from datetime import date
from decimal import Decimal

import dbfread
import pytest
from lxml import html

from extraction.exports import FORMATS
from extraction.pages.page import Page
from extraction.specs.format import FORMAT, Field, Path, Rows, Spec
from extraction.values.types import Kind, ValueType
from tests.web.fact_base import DATE, NUMBER, START, TEXT, Collector
from webapp.facts.models import SLOTS
from webapp.facts.recording import FactCell, record_rows
from webapp.facts.stored import packed, sort_key, unpacked
from webapp.marking.models import SpecVersion
from webapp.snapshots.store import store_pages

GOODS = [
    ("Ёлка", "1 200,50", "03.02.2026", "да"),
    ("чайник", "-3", "01.12.2025", "нет"),
    ("ЧАШКА 100%", "99", "", ""),
    ("Ведро", "уточняйте", "03.03.2026", "да"),
]


@pytest.fixture
def shop(project):
    fields = {"Название": TEXT, "Цена": NUMBER, "Дата": DATE, "Есть": ValueType(Kind.BOOLEAN)}
    shop = Collector(project, fields, in_row=fields)
    shop.run({"https://www.shop.example/kitchen": GOODS})
    return shop


def names(shop, **asked):
    return [row[0] for row in shop.rows(**asked)]


def test_values_come_back_exactly():
    values = [Decimal("0.10"), Decimal("12345678901234567890.123456789"), 10**30, "036", '{"time":', "a\0b", True, None]
    values += [date(2026, 1, 2), START, ["a", "b"]]
    assert list(map(repr, unpacked(packed(dict(enumerate(values)))).values())) == list(map(repr, values))


def test_sort_keys_are_in_the_order_of_their_numbers():
    chance = random.Random(1)
    numbers = [Decimal(chance.randint(-(10**9), 10**9)).scaleb(chance.randint(-9, 9)) for _ in range(2000)] + [0, 1, -1]
    assert sorted(numbers, key=sort_key) == sorted(numbers)
    assert sort_key(Decimal("-0.00")) == sort_key(0)


def test_columns_sort_by_type_with_blanks_last(shop):
    assert names(shop) == [row[0] for row in GOODS]
    assert names(shop, sort=shop.column("Название")) == ["Ведро", "Ёлка", "чайник", "ЧАШКА 100%"]
    assert names(shop, sort=shop.column("Цена")) == ["чайник", "ЧАШКА 100%", "Ёлка", "Ведро"]
    assert names(shop, sort="-" + shop.column("Дата")) == ["Ведро", "Ёлка", "чайник", "ЧАШКА 100%"]


def test_columns_filter_by_type(shop):
    expected = {
        ("Название", "Ча"): ["чайник", "ЧАШКА 100%"],
        ("Название", "елк"): ["Ёлка"],
        ("Название", "%"): ["ЧАШКА 100%"],
        ("Название", "=чай"): [],
        ("Цена", "-3"): ["чайник"],
        ("Цена", "> 99"): ["Ёлка"],
        ("Цена", "1200.500"): ["Ёлка"],
        ("Цена", "-5..99"): ["чайник", "ЧАШКА 100%"],
        ("Цена", "="): ["Ведро"],
        ("Дата", ">=03.02.2026"): ["Ёлка", "Ведро"],
        ("Есть", "нет"): ["чайник"],
    }
    assert {(name, text): names(shop, **{shop.column(name): text}) for name, text in expected} == expected
    assert len(names(shop, source="https://www.Shop.example", seen="02.03.2026")) == 4
    assert names(shop, seen=">02.03.2026") == names(shop, source="other") == []


@pytest.mark.parametrize("text", ["много", "..", ">", "\0", "9" * 400, "31.12.9999", "01.01.0001", "1e999999"])
def test_an_odd_filter_never_breaks_the_screen(site, shop, project, text):
    for name in (*map(shop.column, shop.types), "seen", "source", "sort", "page", "at"):
        assert site.get(f"/projects/{project.pk}/facts/", {name: text, "view": "at"}).status_code in (200, 400)


def test_an_unreadable_filter_is_explained_and_exports_nothing(site, shop, project):
    asked = {shop.column("Цена"): "много"}
    assert "Цена: Type a number" in site.get(f"/projects/{project.pk}/facts/", asked).text
    assert site.get(f"/projects/{project.pk}/facts/download/", asked).status_code == 400


def test_parameters_past_the_last_slot_sort_and_filter_too(project):
    wide = Collector(project, {f"n{number}": NUMBER for number in range(len(SLOTS) + 1)} | {"last": TEXT})
    rows = [("10", "1"), ("", ""), ("9", "Икс"), ("0", "null"), ("-2", "1e5")]
    wide.run({f"https://a.example/{row}": [["1"] * len(SLOTS) + list(row)] for row in rows})
    number = wide.column(f"n{len(SLOTS)}")
    assert [row[-2] for row in wide.rows(sort=number)] == [-2, 0, 9, 10, None]
    assert [row[-2] for row in wide.rows(**{number: ">9"})] == [10]
    assert [row[-2] for row in wide.rows(**{wide.column("last"): "ик"})] == [9]
    assert [row[-2] for row in wide.rows(**{wide.column("last"): "="})] == [None]


def test_the_table_pages_in_a_constant_number_of_queries(site, project, django_assert_max_num_queries):
    Collector(project, {"Name": TEXT}).run({f"https://a.example/{n:03}": [(f"item {n}.",)] for n in range(120)})
    with django_assert_max_num_queries(30):  # fewer than its rows
        second = site.get(f"/projects/{project.pk}/facts/?page=2").text
    assert [n for n in range(120) if f"item {n}." in second] == list(range(50, 100))
    assert site.get(f"/projects/{project.pk}/facts/count/").text == "120"


def test_a_project_opens_at_its_facts_once_it_has_run(site, shop, project):
    assert site.get(project.get_absolute_url()).url == f"/projects/{project.pk}/facts/"


def test_a_download_follows_the_filter_and_the_order(site, shop, project, tmp_path):
    asked = {"format": "dbf", shop.column("Цена"): "*", "sort": "-" + shop.column("Цена")}
    (tmp_path / "facts.dbf").write_bytes(site.get(f"/projects/{project.pk}/facts/download/", asked).getvalue())
    rows = [list(row.values()) for row in dbfread.DBF(tmp_path / "facts.dbf")]
    assert [row[:2] for row in rows] == [["Ёлка", 1200.5], ["ЧАШКА 100%", 99], ["чайник", -3]]
    assert rows[0][2:] == [date(2026, 2, 3), True, "Kitchen", "https://www.shop.example/kitchen", START.isoformat()]


def test_every_format_is_offered_and_given(site, shop, project):
    screen = site.get(f"/projects/{project.pk}/facts/").text
    for key in FORMATS:
        assert f'?format={key}"' in screen
        assert site.get(f"/projects/{project.pk}/facts/download/?format={key}").getvalue()
    bundle = site.get(f"/projects/{project.pk}/facts/download/?format=dbf-bundle").getvalue()
    assert "PARAMS.DBF" in zipfile.ZipFile(io.BytesIO(bundle)).namelist()


def test_rows_can_be_taken_while_the_run_goes(site, project):
    weather = Collector(project, {"t": NUMBER})
    run = weather.start()
    record_rows(run, [weather.page_rows(run, "https://a.example/omsk", [("−3",)], START)])
    text = site.get(f"/projects/{project.pk}/facts/download/?format=csv").getvalue().decode()
    assert [row["t"] for row in csv.DictReader(io.StringIO(text))] == ["-3"]


def test_a_cell_shows_its_own_page_with_the_value_highlighted(site, project, client_of, outsider):
    goods = Collector(project, {"Цена": NUMBER})
    page = Page("<p>Цена: <b>12,50</b></p><script>alert(1)</script>", "https://a.example/list", "browser")
    snapshot = store_pages(project, [page])[0]
    run = goods.start()
    rows = goods.page_rows(run, "https://a.example/item", [("12,50",)], START)
    rows.rows[0]["Цена"] = FactCell(
        ["12,50"], Decimal("12.50"), None, snapshot.pk, [page.node_ids[page.root.find(".//b")]]
    )
    record_rows(run, [rows])
    address = f"/projects/{project.pk}/facts/{run.observations.get().pk}/{goods.parameters['Цена'].pk}/"
    origin = site.get(address).text
    for part in ('href="https://a.example/list"', "<code>12,50</code>", "opened in the browser", "spec version 1"):
        assert part in origin
    stored = site.get(address + "page/").text
    assert 'id="gid-mark">12,50' in stored
    assert "alert" not in stored
    assert client_of(outsider).get(address).status_code == 404
    snapshot.delete()
    assert "has expired" in site.get(address).text


def test_a_blank_cell_says_why(site, shop, project):
    observation = project.observations.get(row=3)
    assert "уточняйте" in site.get(f"/projects/{project.pk}/facts/{observation.pk}/{shop.parameters['Цена'].pk}/").text


def test_a_value_whose_nodes_were_not_noted_is_found_again_in_its_row(site, project):
    goods = Collector(project, {"Цена": NUMBER}, in_row=["Цена"])
    spec = Spec(FORMAT, (Field("Цена", (Path("td"),), in_row=True),), Rows("//tr"))
    SpecVersion.objects.update(spec=spec)
    page = Page("<table><tr><td title=a>5<tr><td title=b>5</table>", "https://a.example/", "http")
    cell = FactCell(["5"], 5, None, store_pages(project, [page])[0].pk, [])
    run = goods.start()
    record_rows(run, [goods.page_rows(run, page.url, [], START)._replace(rows=[{"Цена": cell}] * 2)])
    address = f"/projects/{project.pk}/facts/{run.observations.get(row=1).pk}/{goods.parameters['Цена'].pk}/page/"
    assert html.fromstring(site.get(address).text).xpath("//*[@data-gid-mark]/@title") == ["b"]
