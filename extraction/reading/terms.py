"""Documents as counts of lemmas, and as the vectors that topics and relevance are learned on."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from extraction.language.words import lemmas
from extraction.reading.article import HEADINGS, Article
from extraction.reading.keywords import is_keyword, proper_names
from extraction.reading.layout import NUMBER

Matrix = NDArray[np.float64]

TITLE_WORDS, OPENING_WORDS = 14, 50
PIECE_LETTERS = 4
FEW_DOCUMENTS = 20  # among more, a word of one document alone is noise
UNSEEN_DOCUMENTS = 5  # taken to lack every word, so that among a few documents a word that they all share still counts
POWER_OF_RARITY = 0.7  # the rarest words tell of one story, not of its subject


class Terms(Struct, frozen=True):
    """Store it with the page: finding the lemmas is the slow part of retraining."""

    body: dict[str, int]
    opening: dict[str, int]  # the title and the first words, which stand for a summary
    title: dict[str, int]  # filled up from the text, where a title is short or missing
    headings: dict[str, int]
    names: dict[str, str] = {}  # by lemma, how a name is written: «США» for «сша»


def terms_of(article: Article) -> Terms:
    title = _lemmas(article.title)
    body = title + _lemmas(article.text) + _lemmas(article.margins)
    headings = title + _lemmas("\n".join(block.text for block in article.blocks if block.tag in HEADINGS))
    return Terms(
        body=dict(Counter(body)),
        opening=dict(Counter(body[:OPENING_WORDS])),
        title=dict(Counter(body[:TITLE_WORDS])),
        headings=dict(Counter(headings)),
        names=proper_names(article.text),
    )


def _lemmas(text: str) -> list[str]:
    # Little words and the shapes of numbers stay: they tell a price list from a review.
    return lemmas(NUMBER.sub(lambda number: "0" * len(number[0]), text))


def _title_pieces(terms: Terms) -> Counter[str]:
    """Two titles seldom share a word, but often a root."""
    padded = (f" {word} ".ljust(PIECE_LETTERS) for word in terms.title)
    return Counter(word[at : at + PIECE_LETTERS] for word in padded for at in range(len(word) - PIECE_LETTERS + 1))


# What a document is compared by besides its body, each with its weight against the body's.
PARTS: tuple[tuple[Callable[[Terms], Mapping[str, int]], float], ...] = (
    (lambda terms: terms.opening, 0.55),
    (_title_pieces, 0.65),
    (lambda terms: terms.headings, 0.4),
    (lambda terms: dict.fromkeys(terms.names, 1), 0.6),  # who and where: neighbouring subjects differ most in these
)


class Space:
    """TF-IDF vectors of unit length, a row a document."""

    def __init__(self, documents: Sequence[Terms]) -> None:
        least = 1 if len(documents) <= FEW_DOCUMENTS else 2
        self.documents = documents
        self.body, self.words = tf_idf([terms.body for terms in documents], least)
        parts = [tf_idf([part(terms) for terms in documents], least)[0] * weight for part, weight in PARTS]
        self.vectors = normalize(hstack([self.body, *parts], "csr"))

    def themes(self, count: int) -> Matrix:
        """The documents' coordinates along their strongest latent themes, the strongest first."""
        vectors = self.vectors.astype(np.float32)  # twice as quick
        shares, strengths, _ = randomized_svd(vectors, min(count, *vectors.shape), n_iter=7, random_state=0)
        found: Matrix = shares * strengths
        return found

    def centre(self, rows: Sequence[int]) -> Matrix:
        found: Matrix = self.body[list(rows)].sum(axis=0) / max(len(rows), 1)
        return found

    def keywords(self, rows: Sequence[int], count: int) -> tuple[str, ...]:
        """The words that most set these documents apart from the others."""
        others = sorted(set(range(self.body.shape[0])) - set(rows))
        return self.best_words(np.arange(len(self.words)), self.centre(rows) - self.centre(others), count)

    def best_words(self, columns: NDArray[np.intp], weights: Matrix, count: int) -> tuple[str, ...]:
        best = (self.words[columns[at]] for at in np.argsort(-weights, kind="stable") if weights[at] > 0)
        return tuple(self._names.get(word, word) for word in islice(filter(is_keyword, best), count))

    @cached_property
    def _names(self) -> dict[str, str]:
        """The words that most of their documents write as names."""
        having = dict(zip(self.words, np.bincount(self.body.indices).tolist(), strict=False))
        written = Counter(pair for terms in self.documents for pair in terms.names.items())
        return {word: name for (word, name), times in written.items() if times * 2 >= having.get(word, 0)}


def tf_idf(counts: Sequence[Mapping[str, float]], least_documents: int = 1) -> tuple[csr_array, list[str]]:
    """The documents' unit vectors, and the word of each column."""
    words = sorted({""}.union(*counts))  # the empty word gives a column even to documents that have no words
    table = _table(counts, words)
    documents = np.bincount(table.indices, minlength=table.shape[1])
    kept = np.flatnonzero((documents >= least_documents) | (documents == 0))
    rarity = np.log((len(counts) + UNSEEN_DOCUMENTS) / np.maximum(documents, 1)) ** POWER_OF_RARITY
    table.data = np.sqrt(table.data) * rarity[table.indices]
    return csr_array(normalize(table[:, kept])), [words[at] for at in kept]


def _table(counts: Sequence[Mapping[str, float]], words: list[str]) -> csr_array:
    """DictVectorizer takes four times as long. The SVM takes only 32-bit indices."""
    column_of = {word: at for at, word in enumerate(words)}
    columns = np.fromiter(map(column_of.__getitem__, chain.from_iterable(counts)), np.int32)
    values = np.fromiter(chain.from_iterable(it.values() for it in counts), np.float64)
    row_starts = np.cumsum([0, *map(len, counts)], dtype=np.int32)
    return csr_array((values, columns, row_starts), shape=(len(counts), len(words))).sorted_indices()
