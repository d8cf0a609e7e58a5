import json


def documents(folder, *lines):
    path = folder / "pages.jsonl"
    path.write_text("".join(json.dumps({"source": f"page-{n}", **line}) + "\n" for n, line in enumerate(lines)))
    return path


def test_a_learned_spec_extracts_typed_values_and_a_lost_value_is_reported(gid, tmp_path):
    marked = {"html": "<h1>Лампа</h1><p>Цена: 1 200 ₽</p>", "fields": {"цена": ["1 200 ₽"], "цвет": ["лиловый"]}}
    pages = documents(tmp_path, marked, {"html": "<h1>Бра</h1><p>Новинка</p><p>Цена: 950 ₽</p>"})
    result = gid("learn", pages, "-o", tmp_path / "spec.json")
    assert result.exit_code == 0
    assert "цвет: “лиловый” was not found" in result.stderr
    assert [line["values"]["цена"] for line in gid("extract", tmp_path / "spec.json", pages).lines] == [1200, 950]


def test_an_earlier_spec_is_kept_when_nothing_is_learned(gid, tmp_path):
    spec = tmp_path / "spec.json"
    spec.write_text("earlier")
    for line, reason in (({}, "No page is marked"), ({"fields": {"x": ["b"]}}, "No field was learned")):
        result = gid("learn", documents(tmp_path, {"html": "<p>a</p>", **line}), "-o", spec)
        assert (result.exit_code, spec.read_text()) == (1, "earlier")
        assert reason in result.stderr


def test_the_spec_may_not_overwrite_the_marks(gid, tmp_path):
    pages = documents(tmp_path, {"html": "<p>a</p>", "fields": {"x": ["a"]}})
    assert gid("learn", pages, "-o", pages).exit_code == 2
