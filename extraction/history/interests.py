"""A reader's pages as interests that last, and the queries that would find more of each."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from extraction.reading.grouping import group_topics
from extraction.reading.keywords import Keyword, is_keyword
from extraction.reading.terms import Matrix, Terms, tf_idf

MOST_INTERESTS = 20
SAME_INTEREST = 0.06  # the mean likeness of two groups' pages
ENOUGH_TO_GROUP = 12  # fewer new pages are placed one by one
PAGES_COMPARED = 8  # of each known interest: telling nouns from other words is slow
SAME_TEXT = 0.95
SAME_SUBJECT = 0.035  # a page that is less like every example only shares a chance word with them
WEIGHT_OF_DISLIKED = 0.5
WEIGHT_OF_A_MENTION = 0.5  # what several pages name in passing says more than one page's title
KEYWORDS, QUERIES = 8, 3

Pages = Sequence[Sequence[Keyword]]


def placed(interests: Sequence[Sequence[Terms]], pages: Sequence[Terms]) -> list[int]:
    """The number of each page's interest. Numbers past those given are new interests; known pages never move."""
    interests = [known[:PAGES_COMPARED] for known in interests]
    vectors, _ = tf_idf([_subjects(terms) for terms in [*pages, *(terms for known in interests for terms in known)]])
    rows = iter(range(len(pages), vectors.shape[0]))
    groups = [[next(rows) for _ in known] for known in interests]
    places = [0] * len(pages)
    for members in _batches(pages):
        likeness = vectors @ _centre(vectors, members)
        closeness = [likeness[group].mean() if group else 0 for group in groups]
        if max(closeness, default=0) < SAME_INTEREST and len(groups) < MOST_INTERESTS:
            groups.append([])
            closeness.append(1)
        place = int(np.argmax(closeness))
        groups[place] += members
        for member in members:
            places[member] = place
    return places


def leading_keywords(liked: Pages, disliked: Pages) -> list[Keyword]:
    """Those that weigh most over all the pages, with no word said twice."""
    weights: dict[str, float] = {}
    spellings: dict[str, Keyword] = {}
    for pages, sign in ((liked, 1), (disliked, -WEIGHT_OF_DISLIKED)):
        for keyword in (keyword for page in pages for keyword in page):
            weights[keyword.key] = weights.get(keyword.key, 0) + sign * (WEIGHT_OF_A_MENTION + keyword.weight)
            spellings.setdefault(keyword.key, keyword)
    best: list[Keyword] = []
    said: set[str] = set()
    for key in sorted(weights, key=lambda key: -weights[key]):
        if weights[key] > 0 and said.isdisjoint(key.split()) and len(best) < KEYWORDS:
            best.append(spellings[key])
            said.update(key.split())
    return best


def queries_for(liked: Pages, disliked: Pages, latest: Pages = (), typed: str = "") -> list[str]:
    """First the query that the reader `typed` to find these pages. The `latest` page to be liked gets one too.

    Each other is two keywords that met on a page: one alone is too wide, and more would find only that page again.
    """
    leads = leading_keywords(liked, disliked)
    queries = [typed] if typed else []
    used: set[str] = set()
    for lead in [*leads[:1], *leading_keywords(latest, disliked)[:1], *leads[1:]]:
        if len(queries) == QUERIES or lead.key in used:
            continue
        company = leading_keywords([page for page in liked if any(it.key == lead.key for it in page)], disliked)
        partners = [it for it in company if it.key not in used and set(it.key.split()).isdisjoint(lead.key.split())]
        if partners or not queries:
            pair = [lead, *partners[:1]]
            used.update(it.key for it in pair)
            queries.append(" ".join(it.text for it in pair))
    return list(dict.fromkeys(queries))


def on_subject(liked: Sequence[Terms], pages: Sequence[Terms]) -> list[bool]:
    """A ranking is relative, so among a few poor hits it would still put one first."""
    vectors, _ = tf_idf([_subjects(terms) for terms in [*liked, *pages]])
    likeness = (vectors[len(liked) :] @ vectors[: len(liked)].T).toarray()
    return [bool(row.max() >= SAME_SUBJECT) for row in likeness]


def copies(known: Sequence[Terms], pages: Sequence[Terms]) -> list[bool]:
    """For each page, whether it has the text of a known one, or of one before it."""
    if not pages:
        return []
    vectors, _ = tf_idf([terms.body for terms in [*known, *pages]])
    likeness = (vectors[len(known) :] @ vectors.T).toarray()
    return [bool((row[:at] >= SAME_TEXT).any()) for at, row in enumerate(likeness, len(known))]


def _batches(pages: Sequence[Terms]) -> list[list[int]]:
    if len(pages) < ENOUGH_TO_GROUP:
        return [[at] for at in range(len(pages))]
    return [list(topic.members) for topic in group_topics(pages)]


def _subjects(terms: Terms) -> Counter[str]:
    return Counter({word: times for word, times in terms.body.items() if is_keyword(word)})


def _centre(vectors: csr_array, rows: list[int]) -> Matrix:
    centre: Matrix = vectors[rows].sum(axis=0) / len(rows)
    return centre
