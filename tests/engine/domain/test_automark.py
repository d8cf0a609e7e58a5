from hypothesis import given
from hypothesis import strategies as st

from extraction.domain.automark import Wanted, propose_marks
from extraction.domain.model import build_model
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import HIDDEN
from extraction.values.types import Kind, ValueType


def marked(wanted, *markups):
    wanted = [Wanted(it) if isinstance(it, str) else it for it in wanted]
    return [
        {
            name: [mark.text or visible_text(example.page.nodes[mark.node]) for mark in marking.picked]
            for name, marking in example.markings.items()
        }
        for example in propose_marks(wanted, [Page(markup) for markup in markups])
    ]


def quantity(name, unit, *variants):
    return Wanted(name, variants, ValueType(Kind.QUANTITY, unit))


def test_a_mark_is_the_value_or_the_part_of_a_text_that_holds_it():
    page = Page("<dl><dt>Вес<dd><b>3 кг</b></dl><p>Цвет: синий</p>")
    [example] = propose_marks([Wanted("вес"), Wanted("цвет")], [page])
    found = {name: (page.nodes[it.picked[0].node].tag, it.picked[0].text) for name, it in example.markings.items()}
    assert found == {"вес": ("b", ""), "цвет": ("p", "синий")}


def test_a_list_has_a_mark_for_each_item_and_none_for_the_link_to_more():
    page = "<p>Теги: <a href=/1>свет</a>, <a href=/2>дом</a>, <a href=/3>...</a></p>"
    assert marked(["теги"], page) == [{"теги": ["свет", "дом"]}]


def test_a_column_has_one_mark_in_its_first_filled_cell():
    page = "<table><tr><th>Станция<th>Глубина<tr><td>Южная<td>—<tr><td>Парк<td>31<tr><td>Порт<td>8</table>"
    assert marked(["глубина"], page) == [{"глубина": ["31"]}]


def test_the_cards_of_a_list_are_marked_in_parallel():
    cards = "".join(f"<div><a href=/{n}>Лампа {n}</a> <b class=p>{n}00 ₽</b></div>" for n in (1, 2, 3))
    assert marked(["название", "цена"], f"<h1>Свет</h1>{cards}") == [
        {"название": ["Лампа 1", "Лампа 2", "Лампа 3"], "цена": ["100 ₽", "200 ₽", "300 ₽"]}
    ]


def test_an_item_with_no_price_does_not_borrow_one_from_other_items():
    cards = "".join(f"<div><a href=/{n}>Лампа {n}</a> <b class=p>{n}00 ₽</b></div>" for n in (1, 2, 3))
    page = f"<h1>Бра</h1><p>Вес: 1 кг<p>Цвет: синий<p>Высота: 9 см</p>{cards}"
    assert marked(["название", "цена"], page) == [{"название": ["Бра"]}]


def test_hidden_values_are_passed_over():
    page = f"<p {HIDDEN}>Вес: 9 кг</p><p>Вес: <i {HIDDEN}>6 lb</i><i>3 кг</i></p>"
    assert marked(["вес"], page) == [{"вес": ["3 кг"]}]


def test_the_fullest_page_comes_first_and_another_only_fills_its_gaps():
    pages = "<p>Вес: 1 кг<p>Длина: 2 м", "<p>Вес: 3 кг<p>Цвет: синий<p>Ширина: 4 м", "<p>Вес: 5 кг"
    assert marked(["вес", "цвет", "ширина", "длина", "автор"], *pages) == [
        {"вес": ["3 кг"], "цвет": ["синий"], "ширина": ["4 м"]},
        {"длина": ["2 м"]},
    ]


def test_a_second_site_is_matched_by_synonyms_fuller_names_values_and_units():
    wanted = [
        Wanted("цена"),
        quantity("скорость ветра", "м/с"),
        Wanted("поставщик", examples=["Северсвет"]),
        quantity("давление", "гПа"),
    ]
    page = "<p>Стоимость: 70 ₽<p>Ветер: 18 км/ч<p>Фирма: Северсвет<p>Барометр: 745 мм рт. ст."
    assert marked(wanted, page) == [
        {"цена": ["70 ₽"], "скорость ветра": ["18 км/ч"], "поставщик": ["Северсвет"], "давление": ["745 мм рт. ст."]}
    ]


def test_a_doubtful_match_gives_no_mark():
    assert marked(["температура"], "<p>Температура воды: +2 °C<p>Температура почвы: +1 °C") == []
    assert marked([quantity("температура", "°C", "температура воздуха")], "<p>Температура воды: +2 °C") == []
    assert marked(["цена"], "<p>Старая цена: 70 ₽") == []
    assert marked([quantity("объём", "л")], "<p>Объём: 128 ГБ") == []
    assert marked([quantity("вес", "кг")], "<p>Вес, г: 300") == []


def test_a_value_is_not_matched_by_coincidence_where_other_pages_have_the_label():
    wanted = [Wanted("редактор", examples=["Иван Петров"])]
    assert marked(wanted, "<p>Автор: Иван Петров", "<p>Редактор: Анна Лис") == [{"редактор": ["Анна Лис"]}]


PARTS = [
    *(
        f"<{end}{tag}>"
        for tag in ("p", "b", "a", "li", "dt", "dd", "h1", "div", "table", "tr", "td")
        for end in ("", "/")
    ),
    *("<br>", "Вес", "Цвет:", ":", " — ", " ", "5", "3 кг", "70 ₽", "синий", ", ", "?", "высота составляет "),
]


@given(st.lists(st.sampled_from(PARTS), min_size=10, max_size=60))
def test_in_any_markup_a_mark_holds_text_of_its_own_element(parts):
    page = Page("<p>Длина: 2 м</p>" + "".join(parts))
    for example in propose_marks([Wanted(it.name) for it in build_model("", [page])], [page]):
        for mark in (mark for marking in example.markings.values() for mark in marking.picked):
            shown = visible_text(page.nodes[mark.node])
            assert shown
            assert mark.text in shown


def test_a_heading_that_is_the_same_on_every_page_is_no_title():
    pages = [f"<title>Лампа {n}</title><h1>Светомаркет</h1><p>Вес: {n} кг" for n in (1, 2)]
    assert marked(["название", "вес"], *pages) == [{"вес": ["1 кг"]}]


def test_a_side_column_is_marked_where_its_values_change_with_the_page():
    pages = [f"<h1>Лампа {n}</h1><aside><p>Вес: {n} кг<p>Высота: {n} м</aside>" for n in (1, 2)]
    assert marked(["вес"], *pages) == [{"вес": ["1 кг"]}]
    assert marked(["вес"], pages[0]) == []


def test_a_figure_in_thousands_is_not_marked_as_one_in_roubles():
    price = Wanted("цена", type=ValueType(Kind.MONEY, "₽"))
    assert marked([price], "<dl><dt>Цена, тыс. ₽<dd>1,2<dt>Цвет<dd>синий</dl>") == []


def test_the_present_reading_is_marked_rather_than_the_first_of_a_forecast():
    def row(label, look):
        return f"<div><p>{label}</p>{''.join(f'<div class={look}>{n}</div>' for n in range(1, 6))}</div>"

    page = "<h1>Тула</h1><div><p>Сейчас</p><p>18:20</p><div class=t>8</div></div>"
    page += row("Температура воздуха", "t") + row("Температура по ощущению", "t") + row("Влажность", "h")
    [marks] = marked(["температура воздуха", "температура по ощущению", "влажность"], page)
    assert list(marks.values()) == [["8"], ["1"], ["1"]]
