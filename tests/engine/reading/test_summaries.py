import msgspec
import pytest

from extraction.messages import GidError
from extraction.reading.article import Article, Block, Link
from extraction.reading.keywords import keywords
from extraction.reading.summaries import SummaryModel, summarize, train_summaries

BRIDGE = [
    "Новый мост через реку открыли в городе после трёх лет стройки.",
    "Утром было прохладно.",
    "Мост через реку свяжет два района города и разгрузит старый мост.",
    "Кто-то принёс шарики.",
    "Стройка моста обошлась городу дешевле плана.",
]
UNTRAINED = ["luhn", "lsa", "body", "ensemble"]


@pytest.mark.parametrize("method", ["luhn", "body", "ensemble"])
def test_sentences_on_the_subject_are_taken_in_their_order(method):
    article = Article.from_text("\n".join(["Мост через реку в городе", *BRIDGE]))
    assert summarize(article, 3, method) == " ".join(BRIDGE[::2])


def test_lsa_takes_a_sentence_of_the_main_theme():
    themes = [f"Новый мост через реку {verb}." for verb in ("открыли", "покрасили", "осветили")]
    stray = ["Утром было прохладно.", "Принесли шарики.", "Играл оркестр.", "Продавали квас."]
    others = ["Цены на хлеб растут.", "Цены на хлеб заморозят.", "Поезд опоздал снова.", "Поезд опоздал зимой."]
    assert summarize(Article.from_text(" ".join(stray + themes + others)), 1, "lsa") in themes + others


def test_a_topics_words_steer_luhn():
    article = Article.from_text("Утром было прохладно. Дети принесли шарики и флажки. Играл оркестр.")
    assert summarize(article, 1, "luhn", topic_words={"шарик", "флажок"}) == "Дети принесли шарики и флажки."


@pytest.mark.parametrize("method", UNTRAINED)
@pytest.mark.parametrize("text", ["", "One sentence.", "Без точки", "и в на", "?!"])
def test_a_tiny_text_is_its_own_summary(method, text):
    assert summarize(Article.from_text(text), method=method) == text


@pytest.mark.parametrize("text", ["слово " * 3000, "字" * 3000], ids=["words", "no spaces"])
def test_a_text_with_no_full_stops_is_cut(text):
    assert 900 < len(summarize(Article.from_text(text))) <= 1001


@pytest.mark.parametrize("method", ["supervised", "ensemble"])
def test_training_teaches_where_the_gist_is(write, method):
    def example():
        lines = write("погода", "кухня", sentences=6).split("\n")
        blocks = (Block(line, emphasis=(line,) if at == 4 else ()) for at, line in enumerate(lines))
        return Article(blocks=tuple(blocks)), lines[4]

    stored = msgspec.json.encode(train_summaries(example() for _ in range(60)))
    article, gist = example()
    assert gist in summarize(article, 2, method, msgspec.json.decode(stored, type=SummaryModel))


def test_too_few_examples_are_refused():
    with pytest.raises(GidError, match="at least 3 texts"):
        train_summaries([(Article.from_text(" ".join(BRIDGE)), BRIDGE[0])])
    with pytest.raises(GidError, match="needs examples"):
        summarize(Article.from_text(BRIDGE[0]), method="supervised")


def test_keywords_are_in_dictionary_form_and_names_keep_their_capitals():
    text = "О солнечной батарее спорят в Казани. Без солнечной батареи в Казани темно, говорят в МЧС."
    found = [keyword.text for keyword in keywords(Article.from_text(text))]
    assert found == ["солнечная батарея", "Казань", "МЧС"]


def test_a_word_is_no_name_for_opening_its_sentences():
    found = keywords(Article.from_text("Биологи изучили шмелей. Казань приняла их."))
    assert {"биолог", "Казань"} <= {it.text for it in found}


def test_a_summary_of_fragments_keeps_them_apart():
    assert summarize(Article.from_text("Чайник стальной\nЦена 900 рублей")) == "Чайник стальной · Цена 900 рублей"


def test_english_phrases_are_keywords_too():
    text = "Solar panels are cheap. We said that solar panels need roofs."
    assert keywords(Article.from_text(text))[0].text == "solar panels"


def test_the_place_of_a_word_gives_it_weight():
    linked = Block("Груша, слива.", links=(Link("слива", "https://a.test/"),))
    article = Article("Яблоко", (linked, Block("Вишня", "h2")))
    assert [keyword.key for keyword in keywords(article)] == ["яблоко", "вишня", "слива", "груша"]
    assert keywords(Article()) == []


def test_a_page_of_readings_is_summed_up_by_them_and_an_abbreviation_ends_no_sentence():
    readings = "Омск\nТемпература\n−18 °C\nДавление\n755 мм рт. ст.\nГарантия | 36 мес.\nДругие станции"
    assert (
        summarize(Article.from_text(readings)) == "Температура: −18 °C · Давление: 755 мм рт. ст. · Гарантия | 36 мес."
    )
    assert summarize(Article.from_text(f"{readings}\nК вечеру потеплеет.")) == "К вечеру потеплеет."
