"""A small made-up magazine."""

from zlib import crc32

from extraction.pages.page import Page
from webapp.pages.classing import admit
from webapp.pages.models import ProjectPage

NOTICE = "Все права защищены, перепечатка запрещена."
_SPACE = (
    "Астрономы навели телескоп на {0} в далёкой галактике. Орбита, по которой {0} обходит звезду, удивила учёных. "
    "Телескоп следил за звездой {1} ночей подряд. Астрономы ждут, что галактика покажет ещё один {0}. "
    "Новый телескоп обсерватории уточнит орбиту через {1} недель."
)
_COOKING = (
    "Повар замесил тесто на {0} из муки и масла. Рецепт велит держать {0} в духовке до румяной корочки. "
    "Тесто отдыхает {1} минут под полотенцем. Начинка у повара простая, и {0} выходит сочным. "
    "Цена муки за {1} недель не изменилась, так что рецепт остаётся дешёвым."
)
_COUNTS = ("пять", "семь", "девять", "десять")
SPACE = [
    (f"Найден далёкий {it}", _SPACE.format(it, count))
    for it, count in zip(("астероид", "спутник", "пульсар", "карлик"), _COUNTS, strict=True)
]
COOKING = [
    (f"Печём домашний {it}", _COOKING.format(it, count))
    for it, count in zip(("пирог", "рулет", "калач", "кекс"), _COUNTS, strict=True)
]


def article(title, text, more=""):
    return (
        f"<title>{title}</title><meta name='description' content='{title}. {text[:50]}'>"
        "<nav class='menu'><a href='/'>Главная</a> <a href='/weather'>Погода</a> <a href='/about'>О нас</a></nav>"
        f"<article><h1>{title}</h1><div class='text'><p>{text}</p></div>{more}</article>"
        f"<footer class='footer'>{NOTICE}</footer>"
    )


def shelve(project, *pages):
    """Stores pages as if they had been fetched. Each is markup, or the arguments of `article`."""
    entries = []
    for markup in (it if isinstance(it, str) else article(*it) for it in pages):
        url = f"http://magazine.test/{crc32(markup.encode())}"
        entries.append(ProjectPage.at(project, url))
        admit(entries[-1], Page(markup, url))
    return entries
