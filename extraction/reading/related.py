"""Documents that belong together: by shared keywords, or because they tell the same story."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice, pairwise

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from extraction.language.stopwords import STOP_WORDS
from extraction.reading.keywords import Keyword
from extraction.reading.terms import Terms, tf_idf

LEAST_RELATED = 0.05
SAME_STORY = 0.3
STORY_LASTS = timedelta(days=3)
ROWS_AT_ONCE = 256


class Relation(Struct, frozen=True):
    other: int  # its place among the documents given
    strength: float  # from 0 to 1
    shared: tuple[str, ...]  # the keywords in common


def related(documents: Sequence[Sequence[Keyword]], count: int = 5) -> list[list[Relation]]:
    """For each document, those that share the most telling keywords with it, the closest first."""
    if not documents:
        return []
    vectors, _ = tf_idf([{keyword.key: 1 + 3 * keyword.weight for keyword in found} for found in documents])
    keys = [{keyword.key for keyword in found} for found in documents]
    return [
        [
            Relation(other, round(likeness, 3), tuple(it.text for it in found if it.key in keys[other]))
            for other, likeness in islice(alike, count)
        ]
        for found, alike in zip(documents, _alike(vectors, LEAST_RELATED), strict=True)
    ]


def stories(documents: Sequence[Terms], published: Sequence[datetime]) -> list[list[int]]:
    """Every document's place, in groups that tell one story, each from its earliest article on."""
    if not documents:
        return []
    order = sorted(range(len(documents)), key=lambda at: published[at])
    vectors, _ = tf_idf([_telling_words(documents[at]) for at in order])
    # An article is compared with each story's first, so that stories do not drift into one another.
    groups: dict[int, list[int]] = {}
    for row, alike in enumerate(_alike(vectors, SAME_STORY)):
        since = published[order[row]] - STORY_LASTS
        first = next((other for other, _ in alike if other in groups and published[order[other]] >= since), row)
        groups.setdefault(first, []).append(order[row])
    return list(groups.values())


def _telling_words(terms: Terms) -> dict[str, int]:
    return {
        word: times + 2 * terms.opening.get(word, 0)
        for word, times in terms.body.items()
        if word not in STOP_WORDS and not word.isdigit()
    }


def _alike(vectors: csr_array, least: float) -> Iterator[Iterator[tuple[int, float]]]:
    """For each row, the other rows that are at least so like it, the closest first."""
    columns = vectors.T.tocsr()
    for start in range(0, vectors.shape[0], ROWS_AT_ONCE):
        block = vectors[start : start + ROWS_AT_ONCE] @ columns
        for row, (begin, end) in enumerate(pairwise(block.indptr), start):
            others, likeness = block.indices[begin:end], block.data[begin:end]
            close = np.flatnonzero((likeness >= least) & (others != row))
            close = close[np.argsort(-likeness[close], kind="stable")]
            yield zip(others[close].tolist(), likeness[close].tolist(), strict=True)
