"""The words and phrases that say what an article is about."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from msgspec import Struct

from extraction.language.folding import respelled
from extraction.language.grammar import is_known, is_proper, noun_phrases, part_of_speech
from extraction.language.stopwords import STOP_WORDS
from extraction.language.words import lemma
from extraction.reading.article import HEADINGS, Article

PLACE_WEIGHTS = {"title": 3.0, "heading": 2.0, "description": 1.5, "text": 1.0, "link": 0.5, "emphasis": 0.5}
MOST_CHARACTERS = 100_000
LONGEST_PHRASE = 3
# Frequent in texts on any subject.
EMPTY_WORDS = frozenset(
    """
    say tell make take go come give see know think want use like add need look find include call put keep let seem
    new good last first next two three time year day week month people thing way part number lot
    mr mrs ms well back less
    year-old page home http https www com html
    год время день человек раз слово дело случай вопрос часть число тема образ момент ход результат
    руб тыс млн млрд мм см км кг мл шт рт ст гпа вт квт мин сек мес
    """.split()  # noqa: SIM905
)
_CLAUSE = re.compile(r"[^\W_]+(?:[-'’ ][^\W_]+)*")
_CAPITALISED = re.compile(r"(?<=[a-zа-яё,] )[«\"]?([A-ZА-ЯЁ][^\W\d_]+(?:-[A-ZА-ЯЁ][^\W\d_]+)*)")
_RUSSIAN = re.compile("[а-яё]", re.IGNORECASE)


class Keyword(Struct, frozen=True):
    text: str  # as a dictionary would list it: «искусственное сердце»
    key: str  # its lemmas, for comparing
    weight: float  # 1 for the article's first keyword


def keywords(article: Article, count: int = 10) -> list[Keyword]:
    weights: dict[str, float] = defaultdict(float)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    runs = [(place, run) for place, text in _places(article) for run in _runs(text)]
    pairs = Counter(pair for _, run in runs for pair in pairwise(map(lemma, run)))
    for place, run in runs:
        for candidate in _russian(run, pairs) if _RUSSIAN.search(run[0]) else _other(run):
            key = " ".join(map(lemma, candidate.split()))
            weights[key] += PLACE_WEIGHTS[place]
            spellings[key][candidate] += 1
    # A phrase says more than its words do, but only once it has come again.
    worth = {
        key: weight * (math.sqrt(2 * len(key.split())) if spellings[key].total() > 1 else 0.7) if " " in key else weight
        for key, weight in weights.items()
    }
    best: list[str] = []
    for key in sorted(worth, key=lambda key: -worth[key]):
        if len(best) == count:
            break
        if not any(_repeats(key, other) for other in best):
            best.append(key)
    names = proper_names(article.text)
    return [
        Keyword(_spelled(spellings[key], is_name=key in names), key, round(worth[key] / worth[best[0]], 3))
        for key in best
    ]


def proper_names(text: str) -> dict[str, str]:
    """By lemma, how to write the words that have a capital in the middle of a sentence."""
    return {lemma(word): _shown(word) for word in _CAPITALISED.findall(text[:MOST_CHARACTERS])}


@lru_cache(maxsize=100_000)
def is_keyword(word: str) -> bool:
    """Whether a lemma can name a subject."""
    return _has_meaning(word) and word not in EMPTY_WORDS and part_of_speech(word) in ("", "NOUN")


def _has_meaning(word: str) -> bool:
    return len(word) > 1 and word[0].isalpha() and "0" not in word and word not in STOP_WORDS


def _places(article: Article) -> Iterator[tuple[str, str]]:
    yield "title", article.title
    yield "description", article.description
    left = MOST_CHARACTERS
    for block in article.blocks:
        if left > 0 and block.text != article.title and block.tag != "pre":
            yield "heading" if block.tag in HEADINGS else "text", block.text[:left]
            yield from (("link", link.text) for link in block.links)
            yield from (("emphasis", part) for part in block.emphasis)
            left -= len(block.text)


def _runs(text: str) -> Iterator[list[str]]:
    """Adjacent words of one alphabet, parted by marks and little words."""
    for clause in _CLAUSE.findall(respelled(text)):
        yield from (list(run) for alphabet, run in groupby(clause.split(), key=_alphabet) if alphabet)


@lru_cache(maxsize=100_000)
def _alphabet(word: str) -> str:
    return "" if not _has_meaning(lemma(word)) else "russian" if _RUSSIAN.search(word) else "other"


def _russian(words: list[str], pairs: Counter[tuple[str, str]]) -> Iterator[str]:
    # Grammar is slow, and a phrase that comes once loses to its own noun anyway.
    if any(pairs[pair] > 1 for pair in pairwise(map(lemma, words))):
        for phrase in noun_phrases(words):
            if 1 < phrase.end - phrase.start <= LONGEST_PHRASE:
                yield " ".join(map(_cased_like, phrase.name.split(), words[phrase.start : phrase.end]))
    for word in words:
        if part_of_speech(word) in ("", "NOUN") and lemma(word) not in EMPTY_WORDS and (word[2:] or word.isupper()):
            yield word


def _other(words: list[str]) -> Iterator[str]:
    words = [word.removesuffix("'s").removesuffix("’s") for word in words]
    fit = [is_keyword(lemma(word)) and not word.endswith(("ed", "ly")) for word in words]
    for at, word in enumerate(words):
        if fit[at]:
            yield word
            if at and fit[at - 1]:
                yield f"{words[at - 1]} {word}"


def _shown(word: str) -> str:
    """The lemma of an unknown word or an English name (Wales, Windows) is good for counting, but not for showing."""
    has_lemma = is_known(word) or (word.isascii() and word.islower() and not word.endswith("ing"))
    return _cased_like(lemma(word), word) if has_lemma else word


def _cased_like(word: str, written: str) -> str:
    if written.isupper():
        return written
    return word.title() if written.istitle() else word


def _spelled(written: Counter[str], *, is_name: bool) -> str:
    """Capitals stay only on what is mostly written with them, and not just for opening its sentences."""
    spellings = Counter(text if " " in text else _shown(text) for text in written.elements())
    small = Counter({text: times for text, times in spellings.items() if text.islower()})
    [(text, _)] = (small if small.total() * 4 >= spellings.total() else spellings).most_common(1)
    is_common = text.istitle() and is_known(text) and not is_proper(text) and not is_name
    return text.lower() if is_common else text


def _repeats(key: str, other: str) -> bool:
    words, others = set(key.split()), set(other.split())
    return words <= others or others <= words
