from extraction.learning.learn import learn
from extraction.learning.locate import example_from_texts
from extraction.learning.marks import Example
from extraction.pages.page import Page
from extraction.specs.format import Rows


def joined(template, items):
    return "".join(template.format(*item) if isinstance(item, tuple) else template.format(item) for item in items)


def recipe(*items, advert=""):
    menu = '<ul class="menu"><li>Супы</li><li>Салаты</li></ul>'
    return Page(f'{menu}<ul class="needs">{joined("<li>{}</li>", items)}{advert}</ul>')


def rates(*rows, headers=("Код", "Валюта", "Курс")):
    body = "".join(f"<tr>{joined('<td>{}</td>', row)}</tr>" for row in rows)
    return Page(f"<h2>Курсы на 5 мая</h2><table><tr>{joined('<th>{}</th>', headers)}</tr>{body}</table>")


def catalogue(*goods):
    cards = "".join(
        f'<div class="card"><a href="#">{name}</a>' + (price and f'<b class="price">{price}</b>') + "</div>"
        for name, price in goods
    )
    return Page(f"<h1>Свет</h1><main>{cards}</main>")


RATES = (("036", "Доллар", "58,10"), ("978", "Евро", "99,25"), ("156", "Юань", "12,70"))
GOODS = (("Лампа", "5 ₽"), ("Бра", "7 ₽"), ("Торшер", "9 ₽"))
GAPPED = [{"name": ["Свеча"], "price": []}, {"name": ["Фонарь"], "price": ["3 ₽"]}]


def test_two_clicks_grow_into_their_list_and_no_further(click, read):
    page = recipe("соль", "мука", "вода")
    learned = learn([Example(page, {"needs": click(page, "//ul[2]/li[1]", "//ul[2]/li[2]")})], [])
    assert read(learned, recipe("рис", "лук", "сыр", "мёд")) == [{"needs": ["рис", "лук", "сыр", "мёд"]}]


def test_two_clicks_on_second_cells_mean_second_cells(click, read):
    page = Page(joined("<div><span>{}</span><span>{}</span></div>", [("a", "b"), ("c", "d"), ("e", "f")]))
    learned = learn([Example(page, {"x": click(page, "//div[1]/span[2]", "//div[2]/span[2]")})], [])
    assert read(learned, page) == [{"x": ["b", "d", "f"]}]


def test_a_click_on_a_wrong_member_leaves_out_its_like(click, read):
    advert = "<li><a class='promo'>Купите сито</a></li>"
    page = recipe("соль", "мука", "вода", advert=advert)
    marking = click(page, "//ul[2]/li[1]", "//ul[2]/li[2]", excluded=["//ul[2]/li[4]"])
    learned = learn([Example(page, {"needs": marking})], [])
    assert read(learned, page) == [{"needs": ["соль", "мука", "вода"]}]
    assert read(learned, recipe("рис", "лук", advert=advert * 2)) == [{"needs": ["рис", "лук"]}]


def test_one_marked_author_becomes_all_the_authors_but_not_the_translator(click, read):
    def book(*authors):
        return Page(f"<p><b>Автор:</b> {joined('<a>{}</a>, ', authors)}<br><b>Перевод:</b> <a>Лунин</a></p>")

    page, others = book("Орлов"), [book("Белов"), book("Седов", "Котов", "Усов"), book("Носов")]
    learned = learn([Example(page, {"author": click(page, "//a")})], others)
    assert read(learned, others[1]) == [{"author": ["Седов", "Котов", "Усов"]}]


def test_values_written_in_one_text_are_split(read):
    learned = learn([example_from_texts(Page("<p>Жанры: драма, сказка</p>"), {"g": ["драма", "сказка"]})], [])
    assert read(learned, Page("<p>Жанры: быль, ода, эпос</p>")) == [{"g": ["быль", "ода", "эпос"]}]


def test_long_lists_that_do_not_run_side_by_side_stay_lists(read):
    fields = {"steps": [f"Шаг номер {n}." for n in range(14)], "needs": [f"{n} г муки" for n in range(14)]}
    steps = (
        joined("<p>{}</p>", fields["steps"][:5])
        + "<p class='ad'>Реклама</p>"
        + joined("<p>{}</p>", fields["steps"][5:])
    )
    page = Page(f"<ul>{joined('<li>{}</li>', fields['needs'])}</ul><div>{steps}</div>")
    assert read(learn([example_from_texts(page, fields)], []), page) == [fields]


def test_one_click_in_a_data_table_makes_rows_matched_by_header(click, read):
    page = rates(*RATES)
    markings = {"rate": click(page, "//tr[3]/td[3]"), "day": click(page, "//h2", text="5 мая")}
    moved = rates(("1,5", "840", "Доллар"), ("2,5", "826", "Фунт"), headers=("Курс", "Код", "Валюта"))
    assert read(learn([Example(page, markings)], []), moved) == [
        {"rate": ["1,5"], "day": ["5 мая"]},
        {"rate": ["2,5"], "day": ["5 мая"]},
    ]


def test_a_row_that_was_excluded_from_a_table_is_dropped(click, read):
    page = rates(*RATES, ("", "Итого", "170,05"))
    learned = learn([Example(page, {"name": click(page, "//tr[2]/td[2]", excluded=["//tr[5]/td[2]"])})], [])
    assert read(learned, page) == [{"name": [row[1]]} for row in RATES]


def test_a_click_in_a_table_of_labels_and_values_makes_no_rows(click):
    page = Page(f"<table>{joined('<tr><th>{}</th><td>{}</td></tr>', [('Вес', '2 кг'), ('Цвет', 'белый')])}</table>")
    assert learn([Example(page, {"mass": click(page, "//td")})], []).spec.rows is None


def test_columns_given_as_texts_become_rows(read):
    fields = {"code": [row[0] for row in RATES], "rate": [row[2] for row in RATES]}
    learned = learn([example_from_texts(rates(*RATES), fields)], [])
    assert read(learned, rates(("840", "Доллар", ""), ("826", "Фунт", "2,5"))) == [
        {"code": ["840"], "rate": []},
        {"code": ["826"], "rate": ["2,5"]},
    ]


def test_parallel_lists_in_cards_become_rows_that_do_not_slide(read):
    fields = {"name": [name for name, _ in GOODS], "price": [price for _, price in GOODS]}
    learned = learn([example_from_texts(catalogue(*GOODS), fields)], [])
    assert read(learned, catalogue(("Свеча", ""), ("Фонарь", "3 ₽"))) == GAPPED


def test_one_click_beside_a_list_makes_rows(click, read):
    page = catalogue(*GOODS)
    markings = {"name": click(page, "(//a)[1]", "(//a)[2]"), "price": click(page, "//b")}
    assert read(learn([Example(page, markings)], []), catalogue(("Свеча", ""), ("Фонарь", "3 ₽"))) == GAPPED


def test_records_of_several_siblings_become_rows(read):
    def terms(*goods):
        return Page("<dl>" + "".join(f"<dt>{a}</dt>" + (b and f"<dd>{b}</dd>") for a, b in goods) + "</dl>")

    fields = {"name": [name for name, _ in GOODS], "price": [price for _, price in GOODS]}
    learned = learn([example_from_texts(terms(*GOODS), fields)], [])
    assert read(learned, terms(GOODS[0], ("Свеча", ""), ("Фонарь", "3 ₽")))[1:] == GAPPED


def test_with_given_rows_only_marks_inside_them_are_row_fields(click, read):
    page = catalogue(*GOODS)
    markings = {"price": click(page, "(//b)[2]"), "section": click(page, "//h1")}
    learned = learn([Example(page, markings)], [], Rows("//div[@class='card']"))
    assert read(learned, page) == [{"price": [price], "section": ["Свет"]} for _, price in GOODS]


def test_a_clicked_list_stops_short_of_what_another_field_was_clicked_as(click, read):
    def film(director, *producers):
        lines = [("Режиссёр", [director]), ("Сценарий", [director]), ("Продюсер", producers), ("Оператор", ["Ким"])]
        link = '<a href="/name/1">{}</a>'
        return Page(joined("<div><div>{}</div><div>{}</div></div>", [(it, joined(link, who)) for it, who in lines]))

    page, other = film("Ли", "Пак", "Цой"), film("Ан", "Ун", "Ын", "Ир")
    marks = {"режиссёр": click(page, "(//a)[1]"), "продюсер": click(page, "(//a)[3]", "(//a)[4]")}
    assert read(learn([Example(page, marks)], [other]), other) == [{"режиссёр": ["Ан"], "продюсер": ["Ун", "Ын", "Ир"]}]
