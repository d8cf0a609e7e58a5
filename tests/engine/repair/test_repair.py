import json

import pytest
from msgspec.structs import replace

from extraction.learning.learn import learn
from extraction.learning.locate import example_from_texts
from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.repair.drift import drifted_fields
from extraction.repair.memory import remember
from extraction.repair.repair import repair
from extraction.specs.apply import apply_spec
from extraction.specs.files import dump_spec, load_spec

GOODS = [
    ("Чайник Ладога", 1990, "1,2", "Россия"),
    ("Тостер Онега", 3450, "2,4", "Китай"),
    ("Миксер Селигер", 2780, "0,9", "Польша"),
    ("Утюг Ильмень", 4120, "1,6", "Чехия"),
    ("Блендер Таймыр", 5300, "3,1", "Италия"),
    ("Весы Байкал", 1240, "0,7", "Корея"),
]
CITIES = [("Тула", "+3", "745"), ("Омск", "−12", "761"), ("Сочи", "+14", "758"), ("Чита", "−25", "702")]
LATER = [("Пермь", "−7", "739"), ("Псков", "+1", "752"), ("Анапа", "+11", "760"), ("Якутск", "−41", "766")]


def page(body, title="Магазин", head=""):
    menu = '<nav><a href="/">Главная</a> <a href="/help">Доставка</a></nav>'
    return Page(f"<title>{title}</title>{head}{menu}{body}<footer>Доставка от 300 ₽</footer>", "https://shop.test/")


def old_item(name, price, weight, country, *, sale=True, extra=""):
    was = f'<span class="was">{price + 500} ₽</span>' if sale else ""
    return page(
        f'<div class="item"><h1 class="name">{name}</h1><img class="photo" src="/goods/{price}.jpg">'
        f'<p><span class="price">{price} ₽</span> {was}</p><table class="props">{extra}'
        f"<tr><td>Вес:</td><td>{weight} кг</td></tr><tr><td>Вес в упаковке:</td><td>1{weight} кг</td></tr>"
        f"<tr><td>Страна:</td><td>{country}</td></tr></table></div>",
        f"{name} | Магазин",
    )


def new_item(name, price, weight, country, *, with_weight=True):
    own = f"<div><b>Вес, нетто</b><i>{weight} кг</i></div>" if with_weight else ""
    return page(
        f'<main><img src="/logo.png"><h2 class="k1">{name}</h2><figure><img class="main-photo" src="/i/{price}.jpg">'
        f'</figure><div class="k2"><u class="k3">{price + 500} руб.</u> <em class="k4">{price} руб.</em></div>'
        f"<section><div>Страна: {country}</div><div><b>Вес в упаковке</b><i>1{weight} кг</i></div>{own}</section>",
        f"{name} | Магазин",
    )


def taught(pages, fields):
    return remember(learn([example_from_texts(pages[0], fields)], pages[1:]).spec, pages)


def texts(spec, page):
    return [{name: cell.texts for name, cell in row.items()} for row in apply_spec(spec, page)]


def states(repaired):
    return {name: verdict.state for name, verdict in repaired.verdicts.items()}


@pytest.fixture(scope="module")
def shop():
    marks = {"название": ["Чайник Ладога"], "цена": ["1990 ₽"], "было": ["2490 ₽"], "вес": ["1,2 кг"]}
    marks |= {"страна": ["Россия"], "фото": ["https://shop.test/goods/1990.jpg"]}
    return taught([old_item(*it, sale=it is not GOODS[2]) for it in GOODS[:3]], marks)


def test_the_memory_survives_the_spec_file(shop):
    assert load_spec(dump_spec(shop)) == shop
    assert {field.name: field.memory.look.label for field in shop.fields}["вес"] == "вес"


@pytest.mark.parametrize("count", [1, 3])
def test_new_values_and_an_absent_optional_field_are_no_drift(shop, count):
    pages = [old_item(*it, sale=False) for it in GOODS[3 : 3 + count]]
    assert drifted_fields(shop, pages) == []
    repaired = repair(shop, pages)
    assert repaired.spec == shop
    assert set(states(repaired).values()) == {"kept"}


def test_a_word_in_place_of_a_number_is_no_drift(shop):
    assert drifted_fields(shop, [Page(old_item(*GOODS[3]).markup.replace(">4120 ₽", ">по запросу"))]) == []


def test_a_redesign_is_noticed_and_every_field_is_found_on_other_goods(shop):
    pages = [new_item(*it) for it in GOODS[3:]]
    assert drifted_fields(shop, pages) == [field.name for field in shop.fields]
    repaired = repair(shop, pages)
    assert texts(repaired.spec, new_item(*GOODS[1])) == [
        {"название": ["Тостер Онега"], "цена": ["3450 руб."], "было": ["3950 руб."], "вес": ["2,4 кг"]}
        | {"страна": ["Китай"], "фото": ["https://shop.test/i/3450.jpg"]}
    ]
    verdict = repaired.verdicts["вес"]
    assert (verdict.state, verdict.before[0], verdict.after[0]) == ("moved", "1,2 кг", "1,6 кг")
    assert drifted_fields(repaired.spec, [new_item(*it) for it in GOODS[:3]]) == []


def test_a_field_that_is_gone_takes_no_neighbour_and_is_found_when_it_returns(shop):
    repaired = repair(shop, [new_item(*it, with_weight=False) for it in GOODS[3:]])
    before, after = (next(it for it in spec.fields if it.name == "вес") for spec in (shop, repaired.spec))
    assert states(repaired)["вес"] == "unsure"
    assert after == replace(before, paths=())
    assert states(repair(repaired.spec, [new_item(*it) for it in GOODS[3:]]))["вес"] == "moved"


def test_a_path_that_slid_to_the_next_row_is_noticed_and_only_it_is_changed(shop):
    by_place = [replace(it, paths=(replace(it.paths[0], xpath="//tr[1]/td[2]"),)) for it in shop.fields]
    spec = replace(
        shop, fields=tuple(new if new.name == "вес" else old for old, new in zip(shop.fields, by_place, strict=True))
    )
    pages = [old_item(*GOODS[3], extra="<tr><td>Нагрузка:</td><td>8,5 кг</td></tr>")]
    assert drifted_fields(spec, pages) == ["вес"]
    repaired = repair(spec, pages)
    assert texts(repaired.spec, pages[0])[0]["вес"] == ["1,6 кг"]
    assert [name for name, state in states(repaired).items() if state != "kept"] == ["вес"]


def test_both_designs_work_where_the_site_shows_both(shop):
    pages = [old_item(*GOODS[0]), *(new_item(*it) for it in GOODS[1:])]
    spec = repair(shop, pages).spec
    assert [texts(spec, it)[0]["страна"] for it in pages] == [[it[3]] for it in GOODS]


def test_a_page_about_something_else_gives_no_values(shop):
    other = page("<div><p>Мы скоро вернёмся. Идут работы на сервере, они займут 20 минут.</p></div>")
    assert set(states(repair(shop, [other])).values()) == {"unsure"}


def test_the_role_in_the_metadata_leads_to_the_new_place():
    def article(author, body):
        data = json.dumps({"@type": "Article", "author": {"@type": "Person", "name": author}})
        return page(body, head=f'<script type="application/ld+json">{data}</script>')

    spec = taught([article("Анна Белова", '<h1>Мост</h1><p class="by">Анна Белова</p>')], {"x": ["Анна Белова"]})
    new = article("Олег Рудин", "<h1>Порт</h1><div><i>Нижний Тагил</i><u>Олег Рудин</u><b>Иван Седов</b></div>")
    assert texts(repair(spec, [new]).spec, new) == [{"x": ["Олег Рудин"]}]


def table(headers, rows):
    lines = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return page(f"<h1>Погода</h1><table><tr>{''.join(f'<th>{it}</th>' for it in headers)}</tr>{lines}</table>")


def cards(rows):
    card = '<li><h3>{0}</h3><p><b>Давление:</b> <i class="p">{2}</i><p><b>Температура:</b> <i class="t">{1}</i></li>'
    return page(f"<h1>Погода</h1><ul>{''.join(card.format(*row) for row in rows)}</ul>")


def grid(rows):
    lines = [("Город", "Температура", "Давление"), *rows]
    return page("<h1>Погода</h1><div>" + "".join(f"<div><p>{a}</p><p>{c}</p><p>{b}</p></div>" for a, b, c in lines))


def reworded(rows):
    return table(["Пункт", "Влажность", "Давление, мм", "Температура воздуха"], [(a, "80", c, b) for a, b, c in rows])


@pytest.fixture(scope="module")
def weather():
    marks = {name: [row[at] for row in CITIES] for at, name in enumerate(("город", "тепло", "давление"))}
    return taught([table(["Город", "Температура", "Давление"], CITIES)], marks)


def test_other_weather_in_the_same_table_is_no_drift(weather):
    assert drifted_fields(weather, [table(["Город", "Температура", "Давление"], LATER[:2])]) == []


@pytest.mark.parametrize("design", [cards, grid, reworded])
def test_rows_are_repaired_whole(weather, design):
    spec = repair(weather, [design([(old[0], *new[1:]) for old, new in zip(CITIES, LATER, strict=True)])]).spec
    rows = [*LATER, *CITIES]
    assert texts(spec, design(rows)) == [{"город": [a], "тепло": [b], "давление": [c]} for a, b, c in rows]


def test_a_lone_column_is_repaired_as_rows(weather):
    spec = repair(replace(weather, fields=weather.fields[2:]), [cards(LATER)]).spec
    assert texts(spec, cards(CITIES)) == [{"давление": [row[2]]} for row in CITIES]


def test_the_command_writes_the_new_spec_and_says_what_it_did(gid, tmp_path):
    marked = {"source": "old", "html": old_item(*GOODS[0]).markup, "fields": {"страна": ["Россия"]}}
    old, new, changed = tmp_path / "old.json", tmp_path / "new.json", tmp_path / "changed.html"
    changed.write_text(new_item(*GOODS[1]).markup.replace("Страна:", "Страна производства:"))
    gid("learn", "-", "-o", old, stdin=json.dumps(marked))
    (line,) = gid("repair", old, changed, "-o", new).lines
    assert (line["field"], line["state"], line["before"], line["after"]) == ("страна", "moved", ["Россия"], ["Китай"])
    assert gid("extract", new, changed).lines[0]["values"] == {"страна": "Китай"}


def test_the_command_writes_nothing_without_a_readable_page(gid, tmp_path, shop):
    (tmp_path / "old.json").write_bytes(dump_spec(shop))
    result = gid("repair", tmp_path / "old.json", tmp_path / "missing.html", "-o", tmp_path / "new.json")
    assert result.exit_code == 1
    assert not (tmp_path / "new.json").exists()


@pytest.mark.parametrize(("key", "number"), [("length", -2), ("bulk", -1), ("pages", 0), ("filled", 10**30)])
def test_an_impossible_memory_is_refused(shop, key, number):
    data = json.loads(dump_spec(shop))
    memory = data["fields"][0]["memory"]
    (memory if key in ("pages", "filled") else memory["look"])[key] = number
    with pytest.raises(GidError, match=key):
        load_spec(json.dumps(data).encode())


@pytest.mark.parametrize("number", ["8{}", "74{}"])
def test_a_removed_column_does_not_take_a_new_one(weather, number):
    rows = [(city, warmth, number.format(at)) for at, (city, warmth, _) in enumerate(LATER)]
    repaired = repair(weather, [table(["Город", "Температура", "Высота"], rows)])
    assert states(repaired) == {"город": "kept", "тепло": "kept", "давление": "unsure"}


def test_steps_do_not_take_in_their_numbers_and_the_site_is_not_the_author():
    steps = ["Нарежьте лук тонкими кольцами.", "Обжарьте его на сливочном масле.", "Залейте всё горячим бульоном."]
    head = '<meta property="og:site_name" content="Поварёшка"><meta name="author" content="{}">'
    old = f"<h1>Суп</h1><i>Анна Ли</i><p>Как готовить:</p><ol>{''.join(f'<li>{it}' for it in steps)}</ol>"
    new = "".join(f"<div class=s><b>Шаг {n}</b> <div>{it}</div></div>" for n, it in enumerate(steps, 1))
    spec = taught([page(old, "Суп", head.format("Анна Ли"))], {"автор": ["Анна Ли"], "шаги": steps})
    changed = page(
        f"<h1>Суп</h1><p>Как готовить:</p><section>{new}</section><u>Поварёшка</u>", "Суп", head.format("Поварёшка")
    )
    found = texts(repair(spec, [changed]).spec, changed)
    assert found in ([], [{"автор": [], "шаги": steps}])
