"""How much a reader will want each of some documents, judged from those that they liked and disliked."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import NearestNeighbors
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize

from extraction.messages import GidError, say
from extraction.reading.neighbours import standard
from extraction.reading.terms import Matrix, Space, Terms

THEMES = (8, 20, 60)  # documents are compared by their broad, middling and fine themes at once
SUBJECTS, WEIGHT_OF_SUBJECTS, SUBJECT_STEPS = (10, 24), 0.8, 25
SHARPNESS, WEIGHT_OF_WORDS, DOUBT = 3, 2, 0.5
WEIGHT_OF_DISLIKED = 0.6  # in choosing the words that explain a score
HIDDEN_UNITS, PENALTY, STEPS = 16, 0.7, 30
WEIGHT_OF_BACKGROUND = 0.8  # all unjudged documents together, against all liked ones
EVEN_TRUST = 40  # with so many examples the network counts as much as similarity does
WEIGHT_OF_SECOND_LOOK = 0.5
NEIGHBOURS, WEIGHT_OF_NEIGHBOURS, SPREADING_ROUNDS = 15, 0.85, 10
DOCUMENTS_PER_NEIGHBOUR = 20
MOST_NEIGHBOURS_SOUGHT_AMONG = 3000
EXPLAINING_WORDS = 5


class Relevance(Struct, frozen=True):
    score: float  # from 0 to 1, where 0.5 is the average of all the documents given
    words: tuple[str, ...]  # those that most tie the candidate to the liked documents
    like: int | None  # the place of the liked document that it most resembles


def rank(
    liked: Sequence[Terms], disliked: Sequence[Terms], candidates: Sequence[Terms], background: Sequence[Terms] = ()
) -> list[Relevance]:
    """In the candidates' order. They and the `background`, any other pages, show what an ordinary page is like."""
    if not any(terms.body for terms in liked):
        raise GidError(say("Give at least one liked page that has some text."))
    if not candidates:
        return []
    space = Space([*liked, *disliked, *candidates, *background])
    judged = len(liked) + len(disliked)
    scores = _scores(space, len(liked), judged)
    taste = space.centre(range(len(liked))) - WEIGHT_OF_DISLIKED * space.centre(range(len(liked), judged))
    likeness = (space.body[judged : judged + len(candidates)] @ space.body[: len(liked)].T).toarray()
    return [
        Relevance(round(float(scores[row]), 4), _explaining(space, row, taste), int(alike.argmax()))
        if alike.any()
        else Relevance(0, (), None)
        for row, alike in enumerate(likeness, judged)
    ]


def _scores(space: Space, liked: int, judged: int) -> Matrix:
    themes = space.themes(max(THEMES))
    by_themes = _joined(themes[:, :count] for count in THEMES)
    by_subjects = _joined(np.sqrt(_subjects(space.vectors, count)) for count in SUBJECTS)
    points = normalize(np.hstack([by_themes, WEIGHT_OF_SUBJECTS * by_subjects]))
    ties = _ties(points)
    similarity = _similarity(_likeness(space, points, ties, judged), liked)
    trust = judged / (judged + EVEN_TRUST)
    first = standard(_spread(trust * _network(points, liked, judged) + (1 - trust) * similarity, ties))
    scores: Matrix = expit(first + WEIGHT_OF_SECOND_LOOK * _second_look(space.vectors, first))
    return scores


def _joined(views: Iterable[Matrix]) -> Matrix:
    points: Matrix = normalize(np.hstack([normalize(view - view.mean(axis=0)) for view in views]))
    return points


def _subjects(vectors: csr_array, count: int) -> Matrix:
    """Each document as a mixture. Themes are contrasts, which lose a small subject; here it is a part of its own."""
    factors = NMF(min(count, *vectors.shape), init="nndsvda", max_iter=SUBJECT_STEPS, random_state=0)
    # Stopping early is meant, and the error of a perfect fit, which is not used, may round to below zero.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), np.errstate(invalid="ignore"):
        shares: Matrix = normalize(factors.fit_transform(vectors.astype(np.float32)), "l1")
    return shares


def _second_look(vectors: csr_array, scores: Matrix) -> Matrix:
    """The other documents vote by their scores, which brings in the words that no example happened to have."""
    votes = np.clip(scores, -1, 1)
    votes -= votes.mean()
    mean = np.asarray(vectors.mean(axis=0)).ravel()
    own_weight = 1 - 2 * (vectors @ mean) + mean @ mean
    return standard(vectors @ (vectors.T @ votes) - own_weight * votes)


def _likeness(space: Space, points: Matrix, ties: csr_array, judged: int) -> Matrix:
    """Of each document to each example: by the themes of their neighbourhoods, and by their own words."""
    around = normalize(_spread(points, ties))
    by_themes = around @ around[:judged].T
    ordinary = space.vectors @ np.asarray(space.vectors.mean(axis=0)).ravel()  # a long text is like any other
    by_words = (space.vectors @ space.vectors[:judged].T).toarray()
    by_words += ordinary.mean() - ordinary[:, None] - ordinary[:judged]
    likeness: Matrix = np.exp(SHARPNESS * (by_themes - 1)) + WEIGHT_OF_WORDS * by_words
    return likeness


def _similarity(likeness: Matrix, liked: int) -> Matrix:
    """Kernel ridge regression: examples that are alike share one vote, so a large interest does not drown a small."""
    judged = likeness.shape[1]
    votes = np.linalg.solve(likeness[:judged] + DOUBT * np.eye(judged), np.where(np.arange(judged) < liked, 1.0, -1.0))
    return standard(likeness @ votes)


def _network(points: Matrix, liked: int, judged: int) -> Matrix:
    rows = np.arange(len(points))
    weights = np.where(rows < judged, 1, WEIGHT_OF_BACKGROUND * liked / (len(points) - judged))
    network = MLPClassifier((HIDDEN_UNITS,), solver="lbfgs", alpha=PENALTY, max_iter=STEPS, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is meant
        network.fit(points, rows < liked, sample_weight=weights)
    return standard(network.predict_proba(points)[:, 1])


def _ties(points: Matrix) -> csr_array:
    """Each document's neighbours, with weights that add up to 1. Among few documents, each has only itself."""
    count = min(NEIGHBOURS, len(points) // DOCUMENTS_PER_NEIGHBOUR)
    if not count:
        return csr_array(np.eye(len(points)))
    distances, nearest = NearestNeighbors().fit(points[:MOST_NEIGHBOURS_SOUGHT_AMONG]).kneighbors(points, count + 1)
    closeness = np.maximum(1 - distances**2 / 2, 1e-3) ** 2  # the cosine squared, for vectors of unit length
    rows = np.repeat(np.arange(len(points)), count + 1)
    ties = csr_array((closeness.ravel(), (rows, nearest.ravel())), shape=(len(points), len(points)))
    return csr_array(normalize(ties + ties.T, "l1"))


def _spread(values: Matrix, ties: csr_array) -> Matrix:
    """Documents that are alike get like values, which evens out the accidents of a few examples."""
    spread = values
    for _ in range(SPREADING_ROUNDS):
        spread = (1 - WEIGHT_OF_NEIGHBOURS) * values + WEIGHT_OF_NEIGHBOURS * (ties @ spread)
    return spread


def _explaining(space: Space, row: int, taste: Matrix) -> tuple[str, ...]:
    held = slice(*space.body.indptr[row : row + 2])
    columns = space.body.indices[held]
    return space.best_words(columns, space.body.data[held] * taste[columns], EXPLAINING_WORDS)
