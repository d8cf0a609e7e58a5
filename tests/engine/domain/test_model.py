import json

import pytest

from extraction.domain.model import build_model
from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.values.types import Kind


def model_of(*pages, query=""):
    pages = [Page(page) if isinstance(page, str) else page for page in pages]
    return {proposal.name: proposal for proposal in build_model(query, pages)}


def first_examples(*pages, query=""):
    return {name: proposal.examples[0] for name, proposal in model_of(*pages, query=query).items()}


def rows(site, title, pairs, extra=""):
    body = "".join(f"<div class=row><span>{label}</span><span>{value}</span></div>" for label, value in pairs.items())
    return Page(f"<title>{title}</title><h1>{title}</h1><div>{body}</div>{extra}", f"https://{site}/")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Вес: 3 кг; Цвет: синий</p>",
        "<p><b>Вес:</b> 3 кг <b>Цвет:</b> синий</p>",
        "<p>Вес:<br>3 кг<br>Цвет:<br>синий</p>",
        "<ul><li>Вес — 3 кг<li>Цвет — синий</ul>",
        "<dl><dt>Вес<dd>3 кг<dt>Цвет<dd>синий</dl>",
        "<table><tr><td>Вес<td>3 кг<tr><td>Цвет<td>синий</table>",
        "<table><tr><th><a href=/w>Вес</a><td>3 кг<tr><th>Цвет<td>синий</table>",
        "<div><div>Вес</div><div>3 кг</div><div>Цвет</div><div>синий</div></div>",
        "<div><h4>Вес</h4><p>3 кг</p><h4>Цвет</h4><p>синий</p></div>",
        "<ul><li><span>ВЕС<i>?</i></span><span>3 кг</span><li><span>Цвeт</span><span>синий</span></ul>",
    ],
)
def test_labels_and_values_are_found_however_they_are_laid_out(markup):
    assert first_examples(markup) == {"вес": "3 кг", "цвет": "синий"}


def test_sentences_give_names_in_the_nominative():
    text = """Завтра температура воздуха составит +5 °C. Скорость ветра достигнет 12 м/с при влажности 60%.
    Об этом в 10 часов сообщили 3 синоптика. Рядом стоит мачта высотой 540 м. Главный инженер — Иван Петров."""
    assert first_examples(Page.from_text(text)) == {
        "температура воздуха": "+5 °C",
        "скорость ветра": "12 м/с",
        "влажность": "60%",
        "высота": "540 м",
        "главный инженер": "Иван Петров",
    }


def test_english_sentences_and_labels_work_too():
    text = "The height of the mast is 330 m. The town has a population of 2,100. We waited 3 hours.\nISBN: 12-3"
    assert first_examples(Page.from_text(text)) == {"height": "330 m", "population": "2,100", "ISBN": "12-3"}


def test_a_sentence_about_the_query_ranks_above_one_about_something_else():
    pages = [Page.from_text("Длина забора составляет 40 м."), Page.from_text("Глубина озера составляет 16 м.")]
    assert list(model_of(*pages, query="озёра")) == ["глубина озера", "длина забора"]


def test_a_unit_in_the_label_goes_into_the_type_and_a_count_is_named_by_its_thing():
    model = model_of("<p>Ширина (±1), мм: 166</p><p>Комнат: 3</p>")
    assert (model["ширина"].type.kind, model["ширина"].type.unit) == (Kind.QUANTITY, "мм")
    assert model["комнаты"].type.kind is Kind.INTEGER


def test_the_columns_of_a_table_are_parameters():
    table = "<table><tr><th>Станция<th>Глубина, м<tr><td>Южная<td>12<tr><td>Парк<td>31<tr><td>Порт<td>8</table>"
    model = model_of(table)
    assert {name: it.examples for name, it in model.items()} == {
        "станция": ["Южная", "Парк", "Порт"],
        "глубина": ["12", "31", "8"],
    }


def test_values_with_no_label_are_named_in_the_language_of_the_page():
    shop = "<h1>{}</h1><s>900 ₽</s> <b>700 ₽</b><div class=rating>4,5</div>"
    assert first_examples(shop.format("Лампа настольная")) == {
        "название": "Лампа настольная",
        "цена": "700 ₽",
        "старая цена": "900 ₽",
        "рейтинг": "4,5",
    }
    assert model_of(shop.format("Desk lamp")).keys() == {"title", "price", "old price", "rating"}


def test_an_article_has_a_headline_a_date_and_a_text():
    page = f"<h1>В городе открыли новый мост</h1><time>3 мая 2024</time><div>{'<p>По нему уже ездят.' * 20}</div>"
    assert model_of(page).keys() == {"заголовок", "дата", "текст"}


def test_microdata_and_json_ld_are_read_but_not_for_reviews():
    declared = json.dumps(
        {"@type": "Product", "brand": {"name": "Заря"}, "review": {"@type": "Review", "author": "Ян"}}
    )
    page = f"""<script type="application/ld+json">{declared}</script><script type="application/ld+json">{{</script>
    <div itemscope itemtype="https://schema.org/Product"><p itemprop=color>Синий</p><p>Заря</p></div>"""
    assert first_examples(page) == {"цвет": "Синий", "бренд": "Заря"}


def test_the_filters_of_a_list_name_parameters():
    form = (
        "<form><select><option>Цвет<option>синий</select><input placeholder='Цена от'><button>Отделка</button></form>"
    )
    model = model_of(form)
    assert model.keys() == {"цвет", "цена", "отделка"}
    assert model["цвет"].examples == ["синий"]


def test_the_interface_is_never_proposed():
    page = """<nav>Раздел: лампы</nav><p>Корзина: 2 шт.</p><p>Войти: по почте</p><p>Поделиться: ВК</p>
    <p>Вес: 3 кг</p><div class=related><p>Высота: 5 см</p></div><footer>Адрес: Тверь</footer>"""
    assert list(model_of(page)) == ["вес"]


def test_what_every_page_of_a_site_repeats_ranks_below_what_changes():
    pages = [
        rows("a.test", f"Лампа {n}", {"Цоколь": f"E{n}", "Плафон": f"№{n}"}, "<p>Время работы: 9 ч") for n in (1, 2)
    ]
    model = model_of(*pages)
    assert model["время работы"].score < min(model["цоколь"].score, model["плафон"].score)


def test_variants_from_several_sites_merge_and_rank_first():
    model = model_of(
        rows("a.test", "Тверь", {"Видимость": "9 км", "Ветер": "3 м/с", "Влажность": "70%", "Масса": "1 кг"}),
        rows("b.test", "Омск", {"Скорость ветра": "5 м/с", "Относительная влажность": "50%", "Вес": "2 кг"}),
    )
    assert model["скорость ветра"].variants == ["скорость ветра", "ветер"]
    assert model["влажность"].variants == ["влажность", "относительная влажность"]
    assert (model["влажность"].sites, model["влажность"].pages) == (2, [0, 1])
    assert len(model) == 5
    assert list(model)[-1] == "видимость"


def test_names_that_one_page_uses_for_two_values_stay_apart():
    model = model_of(rows("a.test", "Тверь", {"Температура": "+5 °C", "Температура воды": "+2 °C"}))
    assert {"температура", "температура воды"} <= model.keys()


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(["Der Turm ist nicht hoch."], "Russian or English"), (["Привет, как дела?"], "No parameters"), ([], "No param")],
)
def test_pages_with_nothing_to_propose_get_the_cause_and_an_offer(texts, cause):
    with pytest.raises(GidError, match=f"{cause}.*by hand"):
        build_model("", [Page.from_text(text) for text in texts])


def test_the_command_gives_a_line_for_each_parameter(gid):
    result = gid("model", "--query", "башня", "-", stdin=json.dumps({"source": "a", "text": "Высота башни — 540 м."}))
    [line] = result.lines
    assert (line["name"], line["type"], line["unit"], line["examples"]) == ("высота башни", "quantity", "м", ["540 м"])


def test_the_command_says_when_there_is_nothing_to_propose(gid):
    result = gid("model", "-", stdin=json.dumps({"source": "a", "text": "Привет!"}))
    assert result.exit_code == 1
    assert "by hand" in result.stderr


def test_the_length_of_a_list_is_no_parameter_of_its_items():
    cards = "".join(f"<div class=card><a href=/{n}>Чайник {n}</a><p class=price>{n}90 ₽</p></div>" for n in range(1, 7))
    assert set(model_of(f"<h1>Чайники</h1><p>Товаров: 48</p><div>{cards}</div>")) == {"название", "цена"}


def test_a_declared_property_joins_the_label_that_other_sites_show():
    declared = json.dumps({"@type": "Vehicle", "vehicleTransmission": "manual"})
    silent = Page(f"<h1>A red van</h1><script type='application/ld+json'>{declared}</script>", "https://one.test/")
    labelled = Page("<h1>A blue van</h1><p>Transmission: automatic</p>", "https://two.test/")
    assert model_of(silent, labelled)["transmission"].variants == ["transmission"]
