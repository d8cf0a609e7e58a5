import pytest

from extraction.values.proposing import fit_type, propose_type
from extraction.values.types import Kind, ValueType
from extraction.values.units import canonical_unit, find_quantities


def pages(texts):
    return [[text] for text in texts.split("|")]


@pytest.mark.parametrize(
    ("texts", "type"),
    [
        ("+8|−3|0", ValueType(Kind.INTEGER)),
        ("402|162.3", ValueType(Kind.DECIMAL, decimal_mark=".")),
        ("3.350|1.200,50", ValueType(Kind.DECIMAL, decimal_mark=",")),
        ("6,929|8,338|7,603", ValueType(Kind.DECIMAL, decimal_mark=",")),
        ("1,234|870|15,002", ValueType(Kind.INTEGER, decimal_mark=".")),
        ("238 ₽/шт|3 200 ₽/кг|по запросу", ValueType(Kind.MONEY, "₽")),
        ("$9,970|$120.93", ValueType(Kind.MONEY, "$", ".")),
        ("8,3 кг|11 кг|900 г", ValueType(Kind.QUANTITY, "кг", ",")),
        ("З 2м/с|ЮВ 5м/с|штиль|—", ValueType(Kind.QUANTITY, "м/с")),
        ("12 ч 17 мин|15 минут", ValueType(Kind.QUANTITY, "мин")),
        ("75%|80 %", ValueType(Kind.PERCENT, "%")),
        ("2008 г.|1999 г.", ValueType(Kind.INTEGER)),
        ("31.01.24|01.02.24", ValueType(Kind.DATE)),
        ("01/02/2024|01/25/2024", ValueType(Kind.DATE, date_order="mdy")),
        ("Сегодня, 16:02|8 минут назад|5 мая 2023", ValueType(Kind.DATETIME)),
        ("Да|нет", ValueType(Kind.BOOLEAN)),
        ("https://shop.test/1", ValueType(Kind.URL)),
        ("https://shop.test/1.jpg?w=2", ValueType(Kind.IMAGE)),
    ],
)
def test_the_type_is_settled_from_all_samples(texts, type):
    assert propose_type(pages(texts)) == type


@pytest.mark.parametrize(
    "texts",
    [
        "840|036|978", "+7 495 123-45-67", "8 800 555 35 35", "8 800 555 353", "(505) 266-0550", "+79161234567",
        "9780312605391", "978-5-17-118366-0", "AB-1200|AB-1300", "12345-67890", "2-3|1-4", "166х175х125 мм", "6:34",
        "iPhone 15|Pixel 8", "12 стульев|Три товарища|Мы", "1.2.10", "01/02/2024", "18+", "5 кг|3 м", "—",
    ],
)  # fmt: skip
def test_codes_names_and_doubtful_samples_stay_text(texts):
    assert propose_type(pages(texts)) == ValueType()


def test_several_texts_on_a_page_are_a_list():
    assert propose_type([["1"], ["2", "3"]]).kind is Kind.LIST


def test_the_chosen_kind_settles_what_the_samples_leave_open():
    assert fit_type(Kind.INTEGER, "", pages("3.350|12")).decimal_mark == ","
    assert fit_type(Kind.INTEGER, "", pages("3.350|1.5")).decimal_mark == "."
    assert fit_type(Kind.DECIMAL, "", pages("1,234")).decimal_mark == ","
    assert fit_type(Kind.QUANTITY, "kg", pages("800 г")) == ValueType(Kind.QUANTITY, "кг")
    assert fit_type(Kind.MONEY, "", pages("5 руб.")).unit == "₽"


def test_units_have_one_spelling():
    spellings = {"руб.": "₽", "mmHg": "мм рт. ст.", "m/s": "м/с", "А*ч": "А·ч", "МОм": "МОм", "баллов": "баллов"}
    assert {text: canonical_unit(text) for text in spellings} == spellings


def test_quantities_are_found_inside_a_sentence():
    text = "В 2008 г. с 9 до 5 с перерывом было −3 °C, 745 мм рт. ст. и 5 м/с; 2 места по $1.5m в 3 магазинах."
    found = [(text[slice(*it.span)], it.unit) for it in find_quantities(text)]
    assert found == [("−3 °C", "°C"), ("745 мм рт. ст", "мм рт. ст."), ("5 м/с", "м/с"), ("$1.5m", "$")]


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        ("(2606)|(14)", Kind.INTEGER),
        ("(12 отзывов)|(3 отзыва)", Kind.INTEGER),
        ("(12)|40|(7)", Kind.TEXT),
        ("27 Reviews|1 Review", Kind.INTEGER),
        ("Цена 1 200 руб.|Цена 300 руб.", Kind.MONEY),
        ("R$81,90", Kind.MONEY),
        ("308 000 км,|12 000 км,", Kind.QUANTITY),
        ("Опубликовано 5 мая 2023|Обновлено 6 мая 2023", Kind.DATE),
        ("Last updated on Mar 22, 2018", Kind.DATE),
    ],
)
def test_a_caption_brackets_or_a_separator_do_not_hide_the_type(texts, kind):
    assert propose_type(pages(texts)).kind is kind
