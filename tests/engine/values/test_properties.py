from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.values.proposing import fit_type, propose_type
from extraction.values.reading import read_value
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType
from extraction.values.unit_names import UNIT_NAMES
from extraction.values.units import canonical_unit, convert

NOW = datetime(2024, 3, 20, 12, 0, tzinfo=UTC)
MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
FORMATS = [(" ", ","), ("\u00a0", ","), ("\u202f", "."), (",", "."), (".", ","), ("", "."), ("'", ".")]
FRAGMENTS = [*"0123456789.,:-−+/ $%½[]()T²٣", "00", "2024", "31", " мая ", "кг", " ч ", " назад", "млн", "e+99", "pm"]
amounts = st.decimals(-(10**9), 10**9, places=2)


@given(st.lists(amounts, min_size=1, max_size=6), st.sampled_from(FORMATS), st.sampled_from(["{}", "{} ₽", "{} кг"]))
def test_a_column_in_any_one_format_is_read_back(numbers, format, template):
    marks = str.maketrans({",": format[0], ".": format[1], "-": "−"})
    samples = [[template.format(f"{number:,f}".translate(marks))] for number in numbers]
    type = propose_type(samples)
    assert [read_value(texts, type, NOW).value for texts in samples] == numbers


@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)))
def test_a_date_is_read_back_in_every_spelling(day):
    spellings = [
        f"{day}",
        f"{day:%d.%m.%Y}",
        f"{day:%B %d, %Y}",
        f"{day.day} {MONTHS.split()[day.month - 1]} {day.year}",
    ]
    for text in spellings:
        assert read_value([text], propose_type([[text]]), NOW).value == day


@given(st.integers(0, 9999))
def test_relative_times_count_from_the_fetch(minutes):
    reading = read_value([f"{minutes} мин. назад"], ValueType(Kind.DATETIME), NOW)
    assert reading.value == NOW - timedelta(minutes=minutes)


@given(st.sampled_from(sorted(UNIT_NAMES)), st.data(), st.integers(100, 10**5))
def test_a_conversion_there_and_back_loses_almost_nothing(measure, data, number):
    source, target = (data.draw(st.sampled_from(UNIT_NAMES[measure]))[0].lstrip("=") for _ in range(2))
    assert canonical_unit(source) == source
    assert abs(convert(convert(Decimal(number), source, target), target, source) - number) <= number / 10**4


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=12).map("".join))
def test_any_text_gives_a_value_or_a_reason(text):
    for type in (propose_type([[text]]), *(fit_type(kind, "", [[text]]) for kind in Kind)):
        value, reason = read_value([text], type, NOW)
        assert (value is None) != (reason is None)


@given(st.text(st.characters(categories=["L", "P", "Z"]), min_size=1), st.sampled_from(sorted(NUMERIC_KINDS)))
def test_a_text_without_digits_is_never_a_number(text, kind):
    assert read_value([text], ValueType(kind), NOW).value is None
