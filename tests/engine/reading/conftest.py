import random

import pytest

from extraction.pages.page import Page
from extraction.reading.article import Article
from extraction.reading.terms import terms_of

SUBJECTS = {
    "погода": "ветер дождь снег мороз облако гроза туман прогноз давление циклон",
    "футбол": "матч гол вратарь тренер стадион команда защитник судья турнир пенальти",
    "кухня": "соус тесто духовка сковорода перец масло рецепт бульон начинка чеснок",
}
COMMON = "город утро неделя улица сосед окно дорога вечер новость житель".split()  # noqa: SIM905


@pytest.fixture
def write():
    """Makes up a text on some of the subjects, another one at each call."""
    rng = random.Random(7)

    def text(*subjects, sentences=5):
        stock = [word for subject in subjects for word in SUBJECTS[subject].split()]
        lines = (" ".join(rng.sample(stock, 4) + rng.sample(COMMON, 3)) for _ in range(sentences))
        return "\n".join(f"{line.capitalize()}." for line in lines)

    return text


@pytest.fixture
def terms(write):
    return lambda *subjects: terms_of(Article.from_text(write(*subjects)))


@pytest.fixture
def news_page(write):
    """A page of a made-up news site, with a story of its own. Its `story` is the paragraphs."""

    def page(subject, extra=""):
        story = write(subject, sentences=8).split("\n")
        paragraphs = [" ".join(story[at : at + 2]) for at in range(0, len(story), 2)]
        made = Page(
            f"""<html><head><title>Главное: {subject} | Вестник</title></head><body>
            <header class="top"><a href="/">Вестник</a> Издаётся с прошлого века</header>
            <nav><ul><li><a href="/a">Общество</a><li><a href="/b">Спорт</a><li><a href="/c">Культура</a></ul></nav>
            <div class="banner"><a href="https://shop.test/">Купите слона со скидкой</a></div>
            <main><article><h1>Главное: {subject}</h1>
              <div class="story">{"".join(f"<p>{text}</p>" for text in paragraphs)}{extra}</div>
            </article></main>
            <footer><p>© Вестник. Все права защищены.</p></footer></body></html>""",
            f"https://vestnik.test/{subject}",
        )
        made.story = paragraphs
        return made

    return page
