"""What a column is called, in the language of the page."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.language.words import Language
from extraction.pages.figures import counted_word
from extraction.values.types import NUMERIC_KINDS, Kind


class Role(NamedTuple):
    english: str
    russian: str
    words: str = ""  # in class names and microdata
    counts: tuple[str, ...] = ()  # how the word after its number begins

    def name(self, language: Language) -> str:
        return self.russian if language == "ru" else self.english


TITLE = Role("Title", "Название", "title name headline heading hed")
PRICE = Role("Price", "Цена", "price cost cena")
OLD_PRICE = Role("Old price", "Старая цена")
MONTHLY = Role("Per month", "В месяц")
WAS = Role("was", "было")
LINK = Role("Link", "Ссылка")
IMAGE = Role("Image", "Изображение")
CAPTION = Role("Caption", "Подпись", "alt")
DATE = Role("Date", "Дата", "date time published pubdate timestamp")
DESCRIPTION = Role("Description", "Описание", "description desc descr summary snippet excerpt abstract anons lead")
SECTION = Role("Section", "Раздел")
AUTHOR = Role("Author", "Автор", "author byline username")
DISCOUNT = Role("Discount", "Скидка", "discount saving")
NUMBER = Role("Number", "Число")
TEXT = Role("Text", "Текст")
OFTEN_EQUAL = (
    AUTHOR,
    Role("Brand", "Бренд", "brand vendor manufacturer"),
    Role("Category", "Категория", "category categories rubric"),
    Role("Tags", "Метки", "tag tags badge"),
    Role("Availability", "Наличие", "availability stock available"),
    Role("Place", "Место", "location address city region"),
)
NAMED_ROLES = (
    DISCOUNT,
    *OFTEN_EQUAL,
    Role("Reviews", "Отзывы", "reviews", ("revi", "отзы")),
    Role("Comments", "Комментарии", "comments replies", ("comm", "repl", "комм")),
    Role("Views", "Просмотры", "views", ("view", "просм")),
    Role("Rating", "Рейтинг", "rating stars score"),
    Role("Code", "Артикул", "sku articul artikul"),
    Role("Year", "Год", "year"),
    Role("Address", "Адрес", "url"),
    PRICE, DATE, DESCRIPTION, TITLE, CAPTION,
)  # fmt: skip

_WORD = re.compile(r"[A-Z]?[a-z]+")
# Words of layout, which say nothing of a value.
_EMPTY_WORDS = re.compile(
    r"text|txt|item|value|val|inner|content|wrap(per)?|block|box|col|row|left|right|small|big|large|bold|link|info|meta"
    r"|body|main|flex|grid|font|span|cell|label|container|styles?|module|muted|gr[ae]y|center|inline|top|bottom|.{1,2}"
    r"|primary|secondary|tertiary|base|normal|medium|light|dark|white|black|red|green|blue|lime|orange|yellow|first|last"
    r"|leading|tight|truncate|nowrap|notranslate|panel|entry|more|trigger|controls?|circle|metadata|heading"
)


def role_by_names(names: Iterable[str]) -> Role | None:
    """`product-card__author-name` is an author: the last part of a name counts, and in it the more telling word."""
    for name in names:
        words = _words(name)
        if role := next((role for role in NAMED_ROLES if not set(words).isdisjoint(role.words.split())), None):
            return role
    return None


def role_by_count(texts: Iterable[str]) -> Role | None:
    """«12 отзывов» are reviews, though they stand in the block of the rating."""
    words = [counted_word(text.strip("()")).lower() for text in texts]
    roles = (role for role in NAMED_ROLES if sum(word.startswith(role.counts) for word in words) > len(words) / 2)
    return next(roles, None)


def role_by_kind(kind: Kind) -> Role:
    if kind in (Kind.DATE, Kind.DATETIME):
        return DATE
    return PRICE if kind is Kind.MONEY else NUMBER if kind in NUMERIC_KINDS else TEXT


def plain_name(names: Iterable[str]) -> str:
    """A class such as `card__fuel-type` as «Fuel type»; empty if the names are all about layout."""
    for name in names:
        words = _words(name)
        if words and not any(map(str.isdigit, name)) and not any(map(_EMPTY_WORDS.fullmatch, words[-2:])):
            return " ".join(words[-2:]).capitalize()
    return ""


def unique(names: Iterable[str]) -> Iterator[str]:
    taken: set[str] = set()
    counts = Counter[str]()
    for name in names:
        free = name
        while free.lower() in taken:
            counts[name] += 1
            free = f"{name} {counts[name] + 1}"
        taken.add(free.lower())
        yield free


def _words(name: str) -> list[str]:
    last = name.rpartition("=")[2].strip("_-").partition("--")[0].rpartition("__")[2]
    return [word.lower() for word in _WORD.findall(last)]
