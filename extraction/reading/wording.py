"""Measures of how each line of a page is worded, whatever its markup."""

import re
from collections import Counter

import numpy as np

from extraction.reading.layout import Line, shingles
from extraction.reading.neighbours import Features, column

SENTENCE_END = re.compile(r"[.!?…。][\"'»”)]?$")
SMALL_PRINT = re.compile(
    r"©|cookie|privacy|rights reserved|subscribe|newsletter|sign (?:up|in)|log in|follow us|read more|click here"
    r"|javascript|affiliate|права защищены|конфиденциальн|подпис(?:ыв|ат|к)|подпиш|читайте|читать дал|войти"
)
ADVERT_NOTICE = re.compile(
    r"^(?:реклама|на правах рекламы|advertisement|sponsored)(?:$|[.:·•])|\berid\b", re.IGNORECASE
)
PRICE = re.compile(r"[$€£₽]\s?\d|\d\s?(?:[$€£₽]|руб)")
DATE = re.compile(r"\b20\d\d\b|\bago\b|\bназад\b|\d:\d\d")
LABEL_AND_VALUE = re.compile(r"[^:|.]{2,30}[:|] \S")
FOOTNOTE_MARK = re.compile(r"[*†‡^¹²³]|\[\d{1,2}\]|\d{1,2} ?[A-ZА-Я][a-zа-я]")
# Who speaks, and to what end: a review says "I", a shop "we", and neither is how an article or a table is written.
VOICES = {
    "I": "i my me я мой моя мои мне меня",
    "we": "we our us мы наш наша наши нашем нашего нашей наших нас нам",
    "you": "you your вы ваш ваша ваши вашего вашей вас вам",
    "terms": "terms conditions apply subject eligible valid offer trademark trademarks vary warranty applicable "
    "required условия условиями оферта офертой действует соглашение согласие гарантия отличаться",
    "selling": "shipping delivery cart order stock returns free save buy shop "
    "доставка доставки корзина корзину заказ заказать наличии возврат бесплатно скидка купить магазин",
    "calling": "click contact email sign subscribe join download learn view see more "
    "нажмите свяжитесь напишите подпишитесь присоединяйтесь скачать узнать смотреть показать подробнее",
}
WORDS_TO_A_FULL_VOICE = 12  # one word of the list in so many
_VOICE_OF_WORD = {word: voice for voice, words in VOICES.items() for word in words.split()}


def wording(lines: list[Line]) -> Features:
    return _shapes(lines) | _voices(lines) | _copies(lines)


def _shapes(lines: list[Line]) -> Features:
    texts = [line.text for line in lines]
    sizes = column(len(line.words) for line in lines)
    return {
        "length": np.log1p(np.minimum(sizes, 100)) / 4,
        "short": column(sizes < 4),
        "huge": column(sizes > 200),
        "sentence": column(bool(SENTENCE_END.search(text[-2:])) for text in texts) * (sizes > 4),
        "cut short": column(text.endswith(("...", "…", "…]")) for text in texts),
        "introduces": column(text.endswith(":") for text in texts),
        "asks": column(text.endswith("?") for text in texts),
        "exclaims": column(text.endswith("!") for text in texts),
        "footnote": column(bool(FOOTNOTE_MARK.match(text)) for text in texts) * (sizes > 10),
        "label and value": column(bool(LABEL_AND_VALUE.match(text)) for text in texts),
        "price": column(bool(PRICE.search(text)) for text in texts),
        "date": column(len(line.words) < 15 and bool(DATE.search(line.text)) for line in lines),
        "digits": column(sum(map(str.isdigit, line.words)) for line in lines) / np.maximum(sizes, 1),
        "capitals": column(sum(map(str.istitle, text.split())) for text in texts) / np.maximum(sizes, 1),
        "all capitals": column(map(str.isupper, texts)),
        "advert's notice": column(bool(ADVERT_NOTICE.search(text)) for text in texts),
        "small print": column(len(line.words) < 60 and bool(SMALL_PRINT.search(line.text.lower())) for line in lines),
    }


def _voices(lines: list[Line]) -> Features:
    found = {voice: np.zeros(len(lines)) for voice in VOICES}
    for at, line in enumerate(lines):
        for voice in filter(None, map(_VOICE_OF_WORD.get, line.words)):
            found[voice][at] += WORDS_TO_A_FULL_VOICE / (len(line.words) + 5)
    return {voice: np.minimum(strength, 1) for voice, strength in found.items()}


def _copies(lines: list[Line]) -> Features:
    """A line may come again whole, or in part: as a teaser, or cut otherwise for another size of screen."""
    _, first, same, copies = np.unique(
        [line.fingerprint for line in lines], return_index=True, return_inverse=True, return_counts=True
    )
    phrases = [set(shingles(line.words)) for line in lines]
    seen: Counter[tuple[str, ...]] = Counter()
    said_above = np.zeros(len(lines))
    for at, own in enumerate(phrases):
        said_above[at] = len(seen.keys() & own) / max(len(own), 1)
        seen.update(own)
    twice = {phrase for phrase, count in seen.items() if count > 1}
    return {
        "copied": column(copies[same] > 1),
        "copied often": column(copies[same] > 2),
        "seen above": column(first[same] < np.arange(len(lines))),
        "said above": said_above,
        "said elsewhere": column(len(own & twice) / max(len(own), 1) for own in phrases),
    }
