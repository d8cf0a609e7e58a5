import json

import pytest

from extraction.messages import GidError
from extraction.specs.files import MAX_FIELDS, MAX_SPEC_BYTES, check_xpath, dump_spec, load_spec
from extraction.specs.format import FORMAT, Field, Path, Spec

SPEC = Spec(FORMAT, (Field("цена", (Path("//td[.='Цена товара']/../td[2]"),)), Field("вес", (Path("//b"),))))


def spec_with(*fields, **keys):
    return json.dumps({"format": FORMAT, "fields": fields, **keys}).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_spec_reads_alike_however_an_editor_saved_it(encoding):
    assert load_spec(dump_spec(SPEC).decode().replace("\n", "\r\n").encode(encoding)) == SPEC


@pytest.mark.parametrize("name", ["вес", "Ёж", "цена, ₽", "größe", "x"])
def test_a_small_spec_keeps_its_names(name):
    spec = Spec(FORMAT, (Field(name),))
    assert load_spec(dump_spec(spec)) == spec


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b'{"format": 1,\n"fields": [],\n}', "line 3"),
        (b'{"format": 1, "fields": [', "not a valid spec"),
        (b"[1]", "Expected `object`"),
        (spec_with(format=FORMAT + 1, novelty=1), "newer format"),
        (spec_with({"name": "a", "pathes": []}), "pathes"),
        (spec_with({"name": "a"}, {"name": "a"}), "Two fields"),
        (spec_with({"name": "a", "in_row": True}), "no rows"),
        (spec_with({"name": "a", "paths": [{"xpath": "//p["}]}), r"//p\[ has a fault"),
        (spec_with(rows={"xpath": "//p", "span": 0}), "span"),
        (spec_with(*({"name": str(n)} for n in range(MAX_FIELDS + 1))), "at most"),
        (b'{"format": 1, "x": ' + b"[" * 100_000, "not a valid spec"),
        (b" " * (MAX_SPEC_BYTES + 1), "larger"),
    ],
    ids=range(13),
)
def test_a_bad_spec_is_refused_with_the_reason(data, reason):
    with pytest.raises(GidError, match=reason):
        load_spec(data)


@pytest.mark.parametrize(
    ("xpath", "reason"),
    [
        (" ", "empty"),
        ("//p[", "fault"),
        ("//p[matches(., 'a')]", r"matches\(\)"),
        ("unparsed-text('notes.txt')", r"unparsed-text\(\)"),
        ("doc('notes.xml')//p", r"doc\(\)"),
        ("//p[re:test(., 'a')]", "re:test"),
        ("//p[@id=$name]", r"\$name"),
        ("//p\0", "fault"),
    ],
)
def test_a_bad_xpath_is_refused_by_name(xpath, reason):
    with pytest.raises(GidError, match=reason):
        check_xpath(xpath)


@pytest.mark.parametrize("xpath", ["//a[.='re:test($x)']", "//p[a or (b and not(c))]/following-sibling::text()[1]"])
def test_plain_xpath_is_accepted(xpath):
    assert check_xpath(xpath) is None
