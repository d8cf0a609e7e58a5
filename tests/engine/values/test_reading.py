import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pytest

from extraction.values.reading import read_value
from extraction.values.types import Kind, ValueType

MOSCOW = timezone(timedelta(hours=3))
NOW = datetime(2024, 3, 20, 12, 0, tzinfo=MOSCOW)  # a Wednesday


def read(text, kind, unit="", **format):
    return read_value([text], ValueType(Kind(kind), unit, **format), NOW)


@pytest.mark.parametrize(
    ("text", "kind", "unit", "number"),
    [
        ("3\u202f200\u00a0₽/кг", "money", "₽", "3200"),
        ("4 929 р.", "money", "руб.", "4929"),
        ("12 руб. 50 коп.", "money", "₽", "12.5"),
        ("от 3 до 5 тыс. руб.", "money", "₽", "3000"),
        ("от 900 до 2 тыс. руб.", "money", "₽", "900"),
        ("89 ₽ за 100 г", "money", "₽", "89"),
        ("-$5", "money", "$", "-5"),
        ("$5m", "money", "$", "5000000"),
        ("1.299 €", "money", "€", "1299"),
        ("$10 - $20", "money", "$", "10"),
        ("7,7 млн", "integer", "", "7700000"),
        ("5.1K", "integer", "", "5100"),
        ("−3", "integer", "", "-3"),
        ("– 3", "integer", "", "-3"),
        ("+8°", "integer", "", "8"),
        ("185 486[3] человек", "integer", "", "185486"),
        ("1825-1837", "integer", "", "1825"),
        ("2008 г.", "integer", "", "2008"),
        ("1,234.50", "decimal", "", "1234.5"),
        ("1 234,5678", "decimal", "", "1234.5678"),
        ("4,5 из 5", "decimal", "", "4.5"),
        ("8.1 (1 200 оценок)", "decimal", "", "8.1"),
        ("1½", "decimal", "", "1.5"),
        ("−0,5 %", "percent", "", "-0.5"),
        ("−3…−5", "quantity", "°C", "-3"),
        ("+3..+5 °С", "quantity", "°C", "3"),
        ("50 °F", "quantity", "°C", "10"),
        ("10 °C / 50 °F", "quantity", "°F", "50"),
        ("З 2м/с", "quantity", "м/с", "2"),
        ("3-5 м/с", "quantity", "м/с", "3"),
        ("36 km/h", "quantity", "м/с", "10"),
        ("760 мм рт.ст.", "quantity", "гПа", "1013.25"),
        ("800 г", "quantity", "кг", "0.8"),
        ("2000 г.", "quantity", "кг", "2"),
        ("8,3 кг (18 lbs)", "quantity", "кг", "8.3"),
        ("12 мОм", "quantity", "Ом", "0.012"),
        ("2 ч 17 мин", "quantity", "мин", "137"),
        ("1h 30m", "quantity", "ч", "1.5"),
        ("PT1H5M", "quantity", "мин", "65"),
        ("1:02:30", "quantity", "мин", "62.5"),
        ("15 минут", "quantity", "мин", "15"),
        ("12 ₽ 5 коп.", "money", "₽", "12.05"),
        ("50 т. р.", "money", "₽", "50000"),
        ("1 млн 200 тыс. ₽", "money", "₽", "1200000"),
        ("1 299⁹⁰ ₽", "money", "₽", "1299.90"),
        ("90 000 на руки", "money", "₽", "90000"),
        ("500 pуб.", "money", "₽", "500"),
        *((frost, "quantity", "°C", "-5") for frost in ("минус 5", "5 градусов мороза", "—5°", "‑5 °C", "-5 ясно")),
        ("1 ч 30", "quantity", "мин", "90"),
        ("1 ч – 1 ч 30 мин", "quantity", "мин", "60"),
        ("5 ± 0,2 кг", "quantity", "кг", "5"),
        ("745 мм", "quantity", "мм рт. ст.", "745"),
        ("5 попугаев", "quantity", "попугаев", "5"),
    ],
)
def test_numbers_are_read_as_sites_write_them(text, kind, unit, number):
    assert read(text, kind, unit) == (Decimal(number), None)


@pytest.mark.parametrize(
    ("text", "kind", "unit", "reason"),
    [
        ("штиль", "quantity", "м/с", "no number"),
        ("—", "decimal", "", "dash"),
        ("$5", "money", "₽", "cannot be converted"),
        ("99 ₽/шт", "money", "₽/кг", "cannot be converted"),
        ("300 баллов", "money", "₽", "cannot be converted"),
        ("ожидается 15 марта", "integer", "", "no number"),
        ("3 пуда", "quantity", "кг", "cannot be converted"),
        ("от 800 до 1,2 млн ₽", "money", "₽", "several numbers"),
        ("10³ кг", "quantity", "кг", "not a number"),
        ("5 марта 988 года", "date", "", "not name a day"),
        ("Вчера, 14.05", "date", "", "not name a day"),
        ("5 марта в 7 часов", "datetime", "", "time of day"),
        ("5 кг", "money", "", "not a price"),
        ("5 кг", "quantity", "м", "cannot be converted"),
        ("990 ₽ 1 200 ₽", "money", "₽", "several numbers"),
        ("166х175х125 мм", "quantity", "мм", "several numbers"),
        ("1/2 кг", "quantity", "кг", "several numbers"),
        ("1/5", "decimal", "", "several numbers"),
        ("12.03.2024", "decimal", "", "not a number"),
        ("9" * 200, "decimal", "", "not a number"),
        ("4,5", "integer", "", "not a whole number"),
        ("1 " * 1000, "integer", "", "too long"),
        ("возможно", "boolean", "", "neither"),
        ("подробнее", "url", "", "not an address"),
        ("31.02.2024", "date", "", "not name a day"),
        ("март 2024", "date", "", "not name a day"),
        ("2024", "date", "", "not name a day"),
        ("2 месяца назад", "date", "", "not name a day"),
        ("несколько дней назад", "date", "", "not name a day"),
        ("01/02/2024", "date", "", "either number"),
        ("1 мая 2023 — 5 июня 2024", "date", "", "several dates"),
        ("17 февраля 2024 в 25:61", "datetime", "", "time of day"),
    ],
)
def test_what_cannot_be_read_is_null_with_a_reason(text, kind, unit, reason):
    reading = read(text, kind, unit)
    assert reading.value is None
    assert reason in str(reading.reason)


def test_the_fields_format_decides_only_what_the_number_leaves_open():
    assert read("3.350", "decimal", decimal_mark=",").value == 3350
    assert read("3.350", "decimal", decimal_mark=".").value == Decimal("3.35")
    assert read("3.5", "decimal", decimal_mark=",").value == Decimal("3.5")
    assert read("01/02/2024", "date", date_order="mdy").value == date(2024, 1, 2)
    assert read("25/02/2024", "date", date_order="mdy").value == date(2024, 2, 25)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("17 февраля 2024 в 10:23", "2024-02-17T10:23"),
        ("Сегодня, 16:02", "2024-03-20T16:02"),
        ("вчера в 9:05", "2024-03-19T09:05"),
        ("вчера в 14.05", "2024-03-19T14:05"),
        ("Сегодня, 9.30", "2024-03-20T09:30"),
        ("05.03.2024 14-05", "2024-03-05T14:05"),
        ("5 марта 2024 г., 14 ч 05 мин", "2024-03-05T14:05"),
        ("5 марта в 7 вечера", "2024-03-05T19:00"),
        ("5 марта, 2:15 дня", "2024-03-05T14:15"),
        ("с 5 по 7 марта 2024", "2024-03-05T00:00"),
        ("8 минут назад", "2024-03-20T11:52+03:00"),
        ("Обновлено 1 ч 5 мин назад", "2024-03-20T10:55+03:00"),
        ("an hour ago", "2024-03-20T11:00+03:00"),
        ("16:02", "2024-03-20T16:02"),
        ("10:23 МСК, 17.02.2024", "2024-02-17T10:23+03:00"),
        ("June 29, 2010 12:30 AM EST", "2010-06-29T00:30-05:00"),
        ("2024-02-17T10:23:05.120Z", "2024-02-17T10:23:05+00:00"),
        ("2024-02-17T10:23-05:00", "2024-02-17T10:23-05:00"),
        ("17.02.2024 10:00-12:00", "2024-02-17T10:00"),
        ("Sat, 17 Feb 2024 10:23:00 +0530", "2024-02-17T10:23+05:30"),
    ],
)
def test_a_time_has_a_zone_only_where_it_is_known(text, moment):
    assert read(text, "datetime").value.isoformat() == datetime.fromisoformat(moment).isoformat()


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("31.01.24", "2024-01-31"),
        ("09.05.85", "1985-05-09"),
        ("Курсы на «5» марта 2024 г.", "2024-03-05"),
        ("March 3rd, 2021", "2021-03-03"),
        ("Пт, 22 мар", "2024-03-22"),
        ("Ср, 22 мар", "2023-03-22"),
        ("28 декабря", "2023-12-28"),
        ("5-7 сентября", "2024-09-05"),
        ("3 дня назад", "2024-03-17"),
        ("17. Februar 2024", "2024-02-17"),
    ],
)
def test_dates_are_read(text, day):
    assert read(text, "date").value == date.fromisoformat(day)


def test_a_weekday_does_not_send_a_date_a_year_ahead():
    assert read("Сб, 22 мар", "date").value is None


def test_no_text_is_null_without_a_reason():
    assert {read_value([], ValueType(kind), NOW) for kind in Kind} == {(None, None)}


def test_several_texts_are_joined_listed_or_must_agree():
    assert read_value(["a", "b"], ValueType(), NOW).value == "a; b"
    assert read_value(["a", "b"], ValueType(Kind.LIST), NOW).value == ["a", "b"]
    assert read_value(["5 ₽", "5 руб."], ValueType(Kind.MONEY), NOW).value == 5
    assert "several values" in str(read_value(["5", "6"], ValueType(Kind.MONEY), NOW).reason)


def test_yes_and_no():
    assert [read(text, "boolean").value for text in ("Есть", "нет в наличии", "✓")] == [True, False, True]


def test_usual_dates_do_not_load_the_heavy_date_library():
    code = """
import datetime, sys
from extraction.values.reading import Kind, ValueType, read_value
for text in ("5 мая 2024", "вчера", "скоро", "31.02.2024"):
    read_value([text], ValueType(Kind.DATE), datetime.datetime.now(datetime.UTC))
sys.exit("dateparser" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
