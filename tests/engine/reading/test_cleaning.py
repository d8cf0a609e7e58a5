from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.reading.article import Article, Link
from extraction.reading.cleaning import clean, clean_together, whole, without_copies
from extraction.reading.layout import lay_out


def test_the_story_stays_and_the_frame_goes(news_page):
    page = news_page("погода")
    article = clean(page)
    assert article.title == "Главное: погода"
    assert [block.text for block in article.blocks if block.tag == "p"] == page.story
    assert not any(junk in article.text for junk in ("Спорт", "слона", "©", "Издаётся"))


def test_copies_of_one_page_do_not_turn_its_story_into_a_template(news_page):
    page = news_page("погода")
    assert clean_together([page, Page(page.markup, page.url + "?from=mail")]) == [clean(page)] * 2


@pytest.mark.parametrize(
    ("advert", "page_count"),
    [("Реклама. Тёплые окна за один день: замер бесплатно.", 1), ("Тёплые окна за один день, замер бесплатно.", 3)],
)
def test_an_advert_amid_the_story_goes_if_it_says_so_or_is_on_every_page(news_page, advert, page_count):
    pages = [news_page(subject) for subject in ("погода", "футбол", "погода")[:page_count]]
    marked_up = [
        it.markup.replace(f"{it.story[0]}</p>", f"{it.story[0]}</p><div class='adv'>{advert}</div>") for it in pages
    ]
    assert all(advert in it for it in marked_up)
    [article, *_] = clean_together([Page(it, f"https://news.test/{at}") for at, it in enumerate(marked_up)])
    assert [block.text for block in article.blocks if block.tag in ("p", "div")] == pages[0].story


def test_a_page_that_is_a_list_of_links_keeps_the_list():
    items = "".join(f'<li><a href="/{n}">Чайник стальной, модель {n}</a> {n}90 ₽</li>' for n in range(1, 20))
    page = Page(f'<nav><a href="/">Главная</a></nav><main><h1>Чайники</h1><ul class="goods">{items}</ul></main>')
    text = clean(page).text
    assert text.count("Чайник стальной") == 19
    assert "Главная" not in text


def test_the_numbers_of_a_forecast_are_not_taken_for_the_sites_template(write):
    def forecast(first):
        degrees = "".join(f"<div>+{first + hour}</div>" for hour in range(8))
        news = "".join(f'<li><a href="/{at}">{write("футбол", sentences=1)[:-1]}</a>' for at in range(12))
        return Page(
            f'<nav><a href="/">Главная</a></nav><main><h1>Погода на сегодня</h1><div class="hours">{degrees}</div>'
            f'<ul class="news">{news}</ul></main>',
            f"https://pogoda.test/{first}",
        )

    [article, *_] = clean_together([forecast(first) for first in (10, 20, 30)])
    assert all(f"+{degrees}" in article.text for degrees in range(10, 18))


def test_readings_keep_their_labels_although_every_page_has_them(write):
    def city(number):
        readings = {"Скорость ветра": f"{number} м/с", "Давление": f"75{number} мм рт. ст.", "Осадки": f"{number} мм"}
        rows = "".join(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in readings.items())
        days = "".join(f"<tr><td>{write('погода', sentences=1)}<td>+{number + day}" for day in range(3))
        return Page(
            f'<nav><a href="/">Главная</a></nav><main><h1>Погода</h1><p>{write("погода", sentences=1)}</p>'
            f"<dl>{rows}</dl><table><tr><th>Небо<th>Градусы{days}</table></main>"
            "<footer><dl><dt>Телефон<dd>100-20-30</dl></footer>",
            f"https://pogoda.test/{number}",
        )

    [article, *_] = clean_together([city(number) for number in range(1, 5)])
    assert "Скорость ветра\n1 м/с\nДавление\n751 мм рт. ст.\nОсадки\n1 мм\nНебо | Градусы" in article.text
    assert "Телефон" not in article.text


def test_a_cookie_notice_goes_even_when_it_is_the_only_sentence():
    notice = "Мы используем файлы cookie, чтобы запомнить ваш город. Оставаясь на сайте, вы соглашаетесь с этим."
    page = Page(f'<div><h1>Курс доллара</h1><div>85,17 ₽</div></div><div class="cookie-popup"><p>{notice}</p></div>')
    assert clean(page).text == "Курс доллара\n85,17 ₽"


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Курсы на завтра — Вестник", "Курсы на завтра"), ("Курсы на завтра — прогноз", "Курсы на завтра — прогноз")],
)
def test_a_title_loses_only_the_sites_name(title, expected):
    assert clean(Page(f'<title>{title}</title><a href="/">Вестник</a><p>Доллар подорожал.</p>')).title == expected


def test_a_copy_for_another_screen_goes_but_a_passage_that_the_story_repeats_stays(news_page):
    refrain = "Ветер, ветер на всём белом свете, и никуда от него не деться."
    copy = f'<div class="mobile"><p>{refrain}</p></div>'
    lines = lay_out(news_page("погода", f"<p>{refrain}</p><p>Конец.</p><p>{refrain}</p>{copy}")).lines
    assert [line.text for line in lines].count(refrain) == 3
    assert [line.text for line in without_copies(lines)].count(refrain) == 2


def test_a_short_reply_stays_with_the_other_posts_of_its_thread(write):
    posts = [write("кухня", sentences=4).replace("\n", " ") for _ in range(4)] + ["Спасибо, выручили"]
    thread = "".join(f'<div class="message"><div class="body">{post}</div></div>' for post in posts)
    text = clean(Page(f'<nav><a href="/">Форум</a></nav><main><h1>Как испечь пирог</h1>{thread}</main>')).text
    assert all(post in text for post in posts)


def test_a_heading_stays_with_the_text_that_it_opens(write):
    parts = "".join(f"<h2>Часть {name}</h2><p>{write('кухня')}</p>" for name in ("первая", "вторая"))
    article = clean(Page(f'<div class="page"><h1>Анна Петрова</h1>{parts}</div>'))
    assert [it.text for it in article.blocks if it.tag != "p"] == ["Анна Петрова", "Часть первая", "Часть вторая"]


def test_a_story_is_found_deep_in_a_page_with_odd_attributes(news_page):
    page = news_page("погода")
    deep = "<div class='a\x01\"&lt;'><o:p>" * 900
    article = clean(Page(page.markup.replace("<article>", f"{deep}<article>")))
    assert [block.text for block in article.blocks if block.tag == "p"] == page.story


def test_plain_text_is_kept_whole():
    assert clean(Page.from_text("Меню\n© Автор\nОдна строка.")).text == "Меню\n© Автор\nОдна строка."


@pytest.mark.parametrize("markup", ["", "<div></div>", "<script>let a = 1</script>", "<frameset></frameset>"])
def test_an_empty_page_is_an_empty_article(markup):
    assert clean(Page(markup)) == Article()


def test_a_page_that_needs_scripts_is_read_from_its_noscript():
    page = Page("<body><div id=app></div><noscript><h1>Тема</h1><p>Первое сообщение на форуме.</p></noscript>")
    assert "Первое сообщение на форуме." in clean(page).text


def test_blocks_keep_their_tag_emphasis_and_safe_links():
    markup = '<h2>Итог</h2><p>Это <b>важно</b>: <a href="/x">см. тут</a>, <a href="javascript:f()">не тут</a>.</p>'
    heading, paragraph = whole(Page(markup, "https://a.test/")).blocks
    assert (heading.tag, paragraph.emphasis) == ("h2", ("важно",))
    assert paragraph.links == (Link("см. тут", "https://a.test/x"),)


def test_a_row_is_one_line_and_a_word_split_by_markup_is_one_word():
    page = Page("<table><tr><td>Вес<td>2<br>кг</table><p><b>С</b>лово<br><span>Цвет</span><span>белый</span></p>")
    assert whole(page).text == "Вес | 2 кг\nСлово\nЦвет белый"


def test_what_the_browser_hid_is_left_out():
    assert whole(Page("<div>Видно<div data-gid-hidden>скрыто</div> всем</div>")).text == "Видно всем"


def test_the_picture_and_date_come_from_the_metadata_and_survive_storing():
    page = Page(
        """<meta property="og:image" content="/1.jpg"><meta name="description" content="Кратко">
        <script type="application/ld+json">{broken</script>
        <script type="application/ld+json">{"@graph": [{"datePublished": "2026-05-01T12:00:00+03:00"}]}</script>
        <p>Текст.</p>""",
        "https://a.test/news/",
    )
    article = clean(page)
    assert (article.image, article.description) == ("https://a.test/1.jpg", "Кратко")
    assert article.published == datetime(2026, 5, 1, 9, tzinfo=UTC)
    assert msgspec.json.decode(msgspec.json.encode(article), type=Article) == article


def test_the_dates_of_teasers_do_not_date_the_page():
    assert clean(Page('<p><time datetime="2020-01-01">a</time> <time datetime="2021-01-01">b</time>')).published is None


PIECES = ["<div>", "</div>", "<p>", "<a href=x>", "</a>", "<b>", "<br>", "<td>", "<table>", "<li>", " слово ", " ", "!"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_is_cut_without_losing_a_word(markup):
    page = Page(markup)
    assert whole(page).text.count("слово") == visible_text(page.root).count("слово")
    assert set(clean(page).blocks) <= set(whole(page).blocks)
