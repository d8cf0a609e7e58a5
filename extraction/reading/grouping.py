"""Topics found with no labels: documents grouped by their words, and named by them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize

from extraction.reading.terms import Matrix, Space, Terms

MOST_TOPICS = 12
THEMES = 6  # only the broadest: finer ones split a subject into single stories
KEYWORDS = 10
WORDS_IN_NAME = 3
SILHOUETTE_SAMPLE = 1000


class Topic(Struct, frozen=True):
    name: str
    keywords: tuple[str, ...]
    members: tuple[int, ...]  # places among the documents given


def group_topics(documents: Sequence[Terms]) -> list[Topic]:
    """The largest first. A document with no words is in none of them."""
    worded = [at for at, terms in enumerate(documents) if terms.body]
    if not worded:
        return []
    space = Space([documents[at] for at in worded])
    groups = _groups(space.themes(min(THEMES, max(2, len(worded) // 2))))
    topics: dict[str, Topic] = {}
    for group, _ in Counter(groups).most_common():
        rows = [row for row, found in enumerate(groups) if found == group]
        keywords = space.keywords(rows, KEYWORDS)
        name = ", ".join(keywords[:WORDS_IN_NAME])
        if not name or name in topics:
            name = f"{name} {len(topics) + 1}".strip()
        topics[name] = Topic(name, keywords, tuple(worded[row] for row in rows))
    return list(topics.values())


def _groups(themes: Matrix) -> list[int]:
    """The number of groups is the one that parts the documents most cleanly."""
    points = normalize(themes).round(6)
    most = min(MOST_TOPICS, len(np.unique(points, axis=0)), len(points) - 1, round(len(points) ** 0.5) + 1)
    tries = [KMeans(count, n_init=3, random_state=0).fit_predict(points) for count in range(2, most + 1)]
    if not tries:
        return [0] * len(points)
    best = max(
        tries, key=lambda groups: silhouette_score(points, groups, sample_size=SILHOUETTE_SAMPLE, random_state=0)
    )
    return [int(group) for group in best]
