import json
from decimal import Decimal

import pytest

from extraction.pages.page import Page
from extraction.pages.structured import structured_page
from extraction.records.discovery import find_lists, list_from_two
from extraction.records.repeats import maximal_repeats
from extraction.specs.apply import apply_spec
from extraction.specs.format import FORMAT, Spec

MENU = "".join(f"<li><a href=/section/{n}>Раздел каталога номер {n}</a></li>" for n in range(40))
ADVERT = "<div class='card card--promo'><b>Реклама</b><p>Доставим даром</p><a href=/ad>Подробнее</a></div>"
PROSE = "<p>Чайник закипает за три минуты, держит тепло около часа и сам выключается, когда в нём не остаётся воды.</p>"


def site(content):
    markup = f"<html lang=ru><nav><ul>{MENU}</ul></nav><main>{content}</main><footer><ul>{MENU}</ul></footer>"
    return Page(markup, "https://shop.test/list/")


def card(number, price="<span class=price>{} ₽</span>", rating=True):
    stars = f"<span class=rating>4,{number % 10}</span>" if rating else ""
    return (
        f"<div class=card><img src='data:,' data-src=/i/{number}.jpg>"
        f"<h3><a href=/item/{number}>Чайник {number}</a></h3>"
        f"{stars}{price.format(1000 + number)}<button>В корзину</button></div>"
    )


def shelf(cards):
    return site(f"<div class=shelf>{''.join(cards)}</div>")


def extracted(page, other=None):
    found = find_lists(page)[0]
    rows = apply_spec(Spec(FORMAT, found.fields, found.rows), other or page)
    return [{name: cell.value for name, cell in row.items()} for row in rows]


def column(rows, name):
    return [row[name] for row in rows]


def test_cards_beat_a_longer_menu_and_come_named_and_typed():
    page = shelf(map(card, range(6)))
    assert len(find_lists(page)) == 1
    assert extracted(page)[2] == {
        "Название": "Чайник 2",
        "Рейтинг": Decimal("4.2"),
        "Цена": 1002,
        "Ссылка": "https://shop.test/item/2",
        "Изображение": "https://shop.test/i/2.jpg",
    }
    assert find_lists(page)[0].link.xpath == "h3/a/@href"


def test_a_card_that_lacks_a_field_gives_null_and_equal_prices_stay():
    rows = extracted(shelf(card(n, "<span class=price>990 ₽</span>", rating=n != 1) for n in range(4)))
    assert column(rows, "Рейтинг") == [4, None, Decimal("4.2"), Decimal("4.3")]
    assert column(rows, "Цена") == [990] * 4


def test_parts_that_only_their_order_tells_apart_never_slide():
    def car(n):
        return card(n, "<i>{} км</i>" + ("" if n == 2 else f"<i>{n + 1} л</i>") + f"<i>город {n}</i>")

    values = extracted(shelf(map(car, range(8))))
    assert {1001, 2, "город 1"} <= set(values[1].values())
    assert all(values[2][name] in (None, "город 2") for name in values[1] if values[1][name] in (2, "город 1"))


def test_adverts_are_left_out_here_and_on_the_next_page():
    first = shelf([card(1), ADVERT, card(2), card(3), ADVERT, card(4)])
    second = shelf([ADVERT, card(5), card(6)])
    assert len(find_lists(first)[0].records) == 4
    assert column(extracted(first, second), "Название") == ["Чайник 5", "Чайник 6"]


@pytest.mark.parametrize(
    "sale",
    [
        "<span class='price price--old'>2000 ₽</span><span class='price price--sale'>{} ₽</span>",
        "<span class=price><del>2000 ₽</del> <ins>{} ₽</ins></span>",
        "<span class=price><s>2000 ₽</s> {} ₽</span>",
        "<span class=old-price>2000 ₽</span><span class=new-price>{} ₽</span>",
    ],
)
def test_old_and_sale_prices_are_separate_columns(sale):
    rows = extracted(shelf(card(n, sale) if n in (1, 3) else card(n) for n in range(5)))
    assert column(rows, "Цена") == [1000, 1001, 1002, 1003, 1004]
    assert column(rows, "Старая цена") == [None, 2000, None, 2000, None]


@pytest.mark.parametrize(
    "sale",
    [
        "<span class='price price_old'>2000 ₽</span><span class=price>{} ₽</span>",
        "<span class=price><del>2000 ₽</del> {} ₽</span>",
    ],
)
def test_a_discount_first_met_on_another_page_does_not_give_the_old_price(sale):
    assert column(extracted(shelf(map(card, range(5))), shelf([card(7, sale)])), "Цена") == [1007]


def test_the_rows_of_a_grid_make_one_list():
    page = site("".join(f"<div class=row>{''.join(map(card, range(n, n + 3)))}</div>" for n in range(0, 12, 3)))
    assert column(extracted(page), "Цена") == list(range(1000, 1012))


def test_the_rule_survives_a_banner_above_and_ignores_cards_in_another_block():
    cards = "".join(map(card, range(5)))
    first = site(f"<div><div>Акция</div><div>{cards}</div></div>")
    second = site(f"<div><div>Баннер</div><div>Акция</div><div>{card(9)}</div></div>")
    assert column(extracted(first, second), "Цена") == [1009]
    seen = site(f"<div class=shelf>{card(8)}</div><div class=seen>{cards}</div>")
    assert column(extracted(shelf(map(card, range(5))), seen), "Цена") == [1008]


@pytest.mark.parametrize(
    "pair", ["<li>{}: {}</li>", "<li><b>{}:</b> {}</li>", "<li><span>{}</span><span>{}</span></li>", "<dt>{}<dd>{}"]
)
def test_labelled_values_are_found_by_their_labels(pair):
    def properties(n):
        pairs = [("Вес", f"{n + 1} кг"), ("Цвет", f"тон {n}"), ("Мощность", f"{n + 1}00 Вт")][n % 2 :]
        tag = "dl" if "dt" in pair else "ul"
        return card(n, f"<{tag}>{''.join(pair.format(*it) for it in pairs)}</{tag}>")

    rows = extracted(shelf(map(properties, range(4))))
    assert column(rows, "Вес") == [1, None, 3, None]
    assert column(rows, "Цвет") == ["тон 0", "тон 1", "тон 2", "тон 3"]


def test_a_record_of_several_siblings_does_not_borrow_from_the_next():
    def entry(n):
        about = "" if n == 2 else f"<p class=summary>Рассказ о событии {n} и о том, что было после него</p>"
        return f"<h3><a href=/news/{n}>Новость {n}</a></h3>{about}<div class=date>0{n + 1}.01.2026</div>"

    rows = extracted(site(f"<div id=news>{''.join(map(entry, range(6)))}<div class=pager>1 2 3</div></div>"))
    assert [bool(it) for it in column(rows, "Описание")] == [True, True, False, True, True, True]
    assert [it.day for it in column(rows, "Дата")] == [1, 2, 3, 4, 5, 6]


def test_a_table_is_read_by_its_headers():
    rows = "".join(f"<tr><td>03{n}<td><a href=/c/{n}>Валюта {n}</a><td>1 234,5{n}" for n in range(3))
    assert extracted(site(f"<table><tr><th>Код<th>Валюта<th>Курс{rows}</table>"))[1] == {
        "Код": "031",
        "Валюта": "Валюта 1",
        "Курс": Decimal("1234.51"),
        "Ссылка": "https://shop.test/c/1",
    }


def test_a_crossed_out_price_in_a_cell_is_not_the_price():
    rows = "<tr><td>Чайник<td><s>200 ₽</s> 150 ₽<tr><td>Утюг<td>300 ₽<tr><td>Фен<td>400 ₽"
    found = extracted(site(f"<table><tr><th>Товар<th>Цена{rows}</table>"))
    assert (column(found, "Цена"), column(found, "Цена: было")) == ([150, 300, 400], [200, None, None])


def test_cards_with_only_utility_classes_keep_their_columns():
    def tile(n):
        old = "<span class='text-sm text-gray-400 line-through'>900 ₽</span>" if n % 3 == 1 else ""
        title = f"<a class='text-sm font-bold' href=/p/{n}>Утюг {n}</a>"
        return f"<div class='p-4 flex'>{title}<div class='flex'>{old}<span class='text-sm'>{n}50 ₽</span></div></div>"

    rows = extracted(shelf(map(tile, range(1, 6))))
    assert column(rows, "Цена") == [150, 250, 350, 450, 550]
    assert column(rows, "Старая цена") == [900, None, None, 900, None]


def test_raised_cents_are_not_glued_to_the_price():
    rows = extracted(shelf([card(0), *(card(n, "<span class=price>{}<sup>99</sup> ₽</span>") for n in (1, 2))]))
    assert column(rows, "Цена") == [1000, Decimal("1001.99"), Decimal("1002.99")]


def test_a_sideways_table_is_found():
    page = site(
        "<table><tr><th>День<th>Пн<th>Вт<th>Ср<tr><th>Днём<td>−3 °C<td>+5 °C<td>0 °C"
        "<tr><th>Влажность<td>80%<td>75%<td>60%</table>"
    )
    assert column(extracted(page), "Днём") == [-3, 5, 0]


def test_an_index_by_letters_gives_its_entries():
    def letter(n):
        links = "".join(f"<li><a href=/city/{n}-{m}>Погода в городе {n}-{m}</a>" for m in range(1 + n % 3))
        return f"<section><h2>{chr(0x410 + n)}</h2><ul>{links}</ul></section>"

    assert len(extracted(site("".join(map(letter, range(12)))))) == 24


def test_an_english_page_gets_english_names():
    posts = "".join(f"<li><a href=/p/{n}>The story of day {n}</a> <span>${n}.50</span></li>" for n in range(1, 9))
    assert list(extracted(Page(f"<ul>{posts}</ul>", "https://a.test"))[0]) == ["Title", "Price", "Link"]


@pytest.mark.parametrize(
    "content",
    [
        "",
        "<h1>Обзор</h1>" + "".join(PROSE.replace("три", str(n)) for n in range(12)),
        "<h1>Чайник</h1><table><tr><td>Вес<td>2 кг<tr><td>Цвет<td>белый<tr><td>Объём<td>1,7 л</table>",
    ],
)
def test_a_page_with_no_list_gets_none(content):
    assert find_lists(site(content)) == []
    assert find_lists(Page("")) == []


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"data": [{"id": n, "city": {"name": f"C{n}"}, "t": 1.5 + n} for n in range(3)]}),
        json.dumps({"hourly": {"id": [0, 1, 2], "t": [1.5, 2.5, 3.5]}}),
        json.dumps({"columns": ["id", "t"], "data": [[0, 1.5], [1, 2.5], [2, 3.5]]}),
        json.dumps({"by": {key: {"id": n, "name": key * 3, "t": 1.5 + n} for n, key in enumerate("ABC")}}),
        "<days>" + "".join(f"<day id='{n}'><t>{1.5 + n}</t></day>" for n in range(3)) + "</days>",
    ],
)
def test_json_and_xml_give_lists_named_by_their_keys(text):
    rows = extracted(structured_page(text))
    assert [(row["id"], row["t"]) for row in rows] == [(n, Decimal("1.5") + n) for n in range(3)]


def test_two_clicks_make_a_list_even_of_a_menu_or_of_two_cards():
    page = shelf([card(1), card(2)])
    assert len(list_from_two(page, *page.root.xpath("//nav//a")[3:5]).records) == 40
    found = list_from_two(page, *page.root.xpath("//span[@class='price']"))
    assert [found.values(record, page)["Название"] for record in found.records] == ["Чайник 1", "Чайник 2"]


def test_two_clicks_in_one_row_of_a_grid_take_all_its_rows():
    page = site("".join(f"<div class=row>{card(n)}{card(n + 1)}</div>" for n in (0, 2, 4)))
    assert len(list_from_two(page, *page.root.xpath("//h3")[:2]).records) == 6


def test_two_unlike_clicks_make_no_list():
    page = shelf([card(1), card(2)])
    title, rating, price = page.root.xpath("//h3|//span")[:3]
    assert list_from_two(page, title, price) is None
    assert list_from_two(page, rating, price) is None
    assert list_from_two(page, title, title) is None


def test_maximal_repeats_cannot_grow_either_way():
    found = maximal_repeats("xabcyabczabc", least_count=3, longest=5)
    assert list(found) == [(3, [1, 5, 9])]


def test_the_command_gives_records_and_the_next_page(gid, tmp_path):
    pages = {"list": shelf([*map(card, range(3)), "<a rel=next href=?page=2>Далее</a>"]), "article": site(PROSE)}
    lines = (json.dumps({"source": name, "html": page.markup, "url": page.url}) for name, page in pages.items())
    result = gid("records", "-", stdin="\n".join(lines))
    listed, article = result.lines
    assert listed["next"] == "https://shop.test/list/?page=2"
    assert [record["fields"]["Цена"] for record in listed["records"]] == [1000, 1001, 1002]
    assert listed["records"][0]["text"].startswith("Чайник 0")
    assert (article["records"], article["next"], result.exit_code) == ([], None, 0)


def test_a_price_that_only_a_style_crosses_out_is_the_old_one():
    sale = "<p><span style='text-decoration: line-through'>2000 ₽</span><span>{} ₽</span></p>"
    rows = extracted(shelf([card(0, sale), *(card(n, "<p><span>{} ₽</span></p>") for n in (1, 2))]))
    assert (column(rows, "Цена"), column(rows, "Старая цена")) == ([1000, 1001, 1002], [2000, None, None])


def test_bare_facts_keep_their_columns_when_one_is_missing():
    facts = [*(f"<li>201{n} г.<li>{n}0 000 км" for n in range(1, 5)), "<li>50 000 км<li>дизель"]
    rows = extracted(shelf(card(n, f"<ul>{it}</ul>", rating=False) for n, it in enumerate(facts)))
    assert (rows[-1]["Число"], rows[-1]["Число, км"]) == (None, 50000)


def test_teasers_below_an_article_are_not_offered_but_goods_above_a_text_and_a_table_in_one_are():
    head = "<title>Как выбрать чайник</title><meta property=og:type content=article><h1>Как выбрать чайник</h1>"
    cards = f"<div>{''.join(map(card, range(8)))}</div>"
    table = "<table><tr><th>Марка<th>Вес" + "".join(f"<tr><td>Заря М-{n}<td>1,{n} кг" for n in range(9)) + "</table>"
    text = PROSE * 15
    assert [len(find_lists(Page(head + body))) for body in (text + cards, cards + text, text + table)] == [0, 1, 1]


@pytest.mark.parametrize(
    "price",
    [
        "<span class=price><span><i>$</i><b>{0:,}</b></span><span class=rest><i>.</i>95</span></span>",
        "<span class=price><span>${0:,}</span><sup>95</sup></span>",
        "<p class=price><span class=price-shown>${0:,}.95</span><span class=price-spoken>Price $ {0}.95</span></p>",
    ],
)
def test_a_price_in_pieces_or_said_twice_is_one_column_with_its_cents(price):
    rows = extracted(shelf(card(n, price, rating=False) for n in range(-3, 3)))
    assert column(rows, "Цена") == [Decimal(f"{1000 + n}.95") for n in range(-3, 3)]
    assert list(rows[0]) == ["Название", "Цена", "Ссылка", "Изображение"]


def test_a_labelled_sale_price_joins_the_plain_prices():
    sale = (
        "<p class=old-price><span>Обычная цена:</span> <span class=price>5000 ₽</span></p>"
        "<p class=special-price><span>Цена по акции:</span> <span class=price>{} ₽</span></p>"
    )
    rows = extracted(shelf(card(n, sale) if n % 2 else card(n) for n in range(6)))
    assert column(rows, "Цена") == list(range(1000, 1006))
    assert column(rows, "Старая цена") == [None, 5000] * 3


def test_a_price_at_the_end_of_a_name_is_a_column():
    cards = (f"<div class=card><a href=/{n}>Чайник модели {n} <nobr>{n}90 ₽</nobr></a></div>" for n in range(1, 9))
    rows = extracted(shelf(cards))
    assert (rows[0]["Название"], rows[0]["Цена"]) == ("Чайник модели 1", 190)


def test_a_calendar_leaf_is_one_date():
    leaves = (card(n, f"<div class=leaf><span>1{n}</span><br>мая<br>2021</div>") for n in range(5))
    assert [str(day) for day in column(extracted(shelf(leaves)), "Дата")] == [f"2021-05-1{n}" for n in range(5)]


def test_what_is_equal_on_one_page_is_still_read_on_the_next():
    def page(body, author):
        facts = "<ul><li>{0} л</li><li>{1}</li><li>цвет {0}</li></ul><a rel=author href=/u>{2}</a>"
        return shelf(card(n, facts.format(n, body, author)) for n in range(1, 7))

    row = extracted(page("стекло", "Анна"), page("сталь", "Олег"))[0]
    assert row["Автор"] == "Олег"
    assert "сталь" in row.values()


def test_values_name_a_column_better_than_its_classes():
    parts = (
        "<b class=price>{0}000 ₽</b><i class=credit-price>{0}00 ₽ / мес.</i><u class=tag>−{0}%</u>"
        "<em class=rating-note>(1{0} отзывов)</em><small class=color-secondary>{0}00 км</small>"
    )
    row = extracted(shelf(card(n, parts.format(n), rating=False) for n in range(1, 7)))[0]
    assert [row[name] for name in ("Цена", "В месяц", "Скидка", "Отзывы", "Число, км")] == [1000, 100, -1, 11, 100]
