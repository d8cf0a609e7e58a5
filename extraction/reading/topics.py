"""Documents sorted into the user's topics, by a classifier that also learns from those still unsorted."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from extraction.messages import GidError, say
from extraction.reading.grouping import KEYWORDS
from extraction.reading.terms import Matrix, Space, Terms

Classifier = Literal["svm", "bayes"]
Flags = NDArray[np.bool_]  # a row a document, a column a topic

THEMES, WEIGHT_OF_THEMES = 50, 0.5
FOLDS = 4
BAYES_MUST_WIN_BY = 0.03  # less than this, on a few examples, is luck
# Round by round, these shares of each topic's surest documents join the examples, each counting for less than one.
SELF_TAUGHT = (0.2, 0.4, 0.6, 0.8)
WEIGHT_OF_GUESS = 0.3
# A user gives each topic about as many examples, so only the unsorted documents tell which topics are common.
LEAN_TO_COMMON = 0.3


class Quality(Struct, frozen=True):
    """Measured on examples that were held out in turn."""

    precision: float
    recall: float
    f1: float


class TopicReport(Struct, frozen=True):
    name: str
    examples: int
    keywords: tuple[str, ...]
    quality: Quality | None  # one example is too few to measure


class Sorting(Struct, frozen=True):
    topics: tuple[tuple[str, ...], ...]  # of each document, the likeliest first; none for a document with no words
    classifier: Classifier
    reports: tuple[TopicReport, ...]


def sort_topics(documents: Sequence[Terms], labels: Sequence[Sequence[str]]) -> Sorting:
    """`labels` has each document's topics as the user gave them. The documents that have none are sorted."""
    names = sorted({name for given in labels for name in given})
    truth = np.array([[name in given for name in names] for given in labels], dtype=bool)
    known = np.flatnonzero([bool(given) for given in labels])
    if len(names) < 2 or truth[known].all(axis=0).any():
        raise GidError(say("Give examples of at least two topics, and for each topic a page that is not about it."))
    unknown = np.flatnonzero([not given and bool(terms.body) for terms, given in zip(documents, labels, strict=True)])
    space = Space(documents)
    themes = csr_array(normalize(space.themes(THEMES)) * WEIGHT_OF_THEMES)
    tables: dict[Classifier, csr_array] = {
        "svm": normalize(hstack([space.vectors, themes], "csr")),
        "bayes": space.vectors,
    }
    measured = {name: _validated(name, table[known], truth[known]) for name, table in tables.items()}
    f1 = {name: np.mean([quality.f1 for quality in qualities]) for name, qualities in measured.items()}
    best: Classifier = "bayes" if f1["bayes"] > f1["svm"] + BAYES_MUST_WIN_BY else "svm"
    topics = [tuple(given) for given in labels]
    scores = _self_taught(best, tables[best], truth, known, unknown)
    for row, row_scores, flags in zip(unknown, scores, _decided(scores), strict=True):
        topics[row] = tuple(names[at] for at in np.argsort(-row_scores) if flags[at])
    reports = (
        TopicReport(
            name,
            examples,
            space.keywords([row for row, found in enumerate(topics) if name in found], KEYWORDS),
            quality if examples > 1 else None,
        )
        for name, examples, quality in zip(names, truth.sum(axis=0).tolist(), measured[best], strict=True)
    )
    return Sorting(tuple(topics), best, tuple(reports))


def _self_taught(
    classifier: Classifier, table: csr_array, truth: Flags, known: NDArray[np.intp], unknown: NDArray[np.intp]
) -> Matrix:
    if not len(unknown):
        return np.zeros((0, truth.shape[1]))
    scores = _scores(classifier, table[known], truth[known], np.ones(len(known)), table[unknown])
    for share in SELF_TAUGHT:
        surest = _surest(scores, share)
        weights = np.r_[np.ones(len(known)), np.full(len(surest), WEIGHT_OF_GUESS)]
        taught = np.vstack([truth[known], _decided(scores[surest])])
        scores = _scores(classifier, table[np.r_[known, unknown[surest]]], taught, weights, table[unknown])
    leaning: Matrix = scores + LEAN_TO_COMMON * (scores.mean(axis=0) - scores.mean())
    return leaning


def _surest(scores: Matrix, share: float) -> NDArray[np.intp]:
    ordered = np.sort(scores, axis=1)
    by_margin = np.argsort(ordered[:, -2] - ordered[:, -1])
    topic = scores.argmax(axis=1)[by_margin]
    return np.concatenate([by_margin[topic == it][: int(share * np.sum(topic == it))] for it in np.unique(topic)])


def _validated(classifier: Classifier, table: csr_array, truth: Flags) -> list[Quality]:
    fold = np.argsort(np.argsort(truth.argmax(axis=1), kind="stable")) % FOLDS  # each topic spread over the folds
    found = np.zeros_like(truth)
    for held_out in (fold == number for number in np.unique(fold)):
        rest = ~held_out
        found[held_out] = _decided(_scores(classifier, table[rest], truth[rest], np.ones(rest.sum()), table[held_out]))
    precision, recall, f1, _ = precision_recall_fscore_support(truth, found, zero_division=0)
    return [Quality(*figures) for figures in np.column_stack([precision, recall, f1]).round(3).tolist()]


def _decided(scores: Matrix) -> Flags:
    """The likeliest topic, and every other whose own classifier says yes."""
    flags: Flags = (scores > 0) | (np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None])
    return flags


def _scores(classifier: Classifier, table: csr_array, truth: Flags, weights: Matrix, asked: csr_array) -> Matrix:
    """Each topic has a classifier of its own, so that a document can have several."""
    columns = []
    for has_topic in truth.T:
        if has_topic.all() or not has_topic.any():
            columns.append(np.full(asked.shape[0], 1.0 if has_topic.any() else -np.inf))
            continue
        balance = np.where(has_topic, len(truth) / truth.shape[1] / has_topic.sum(), 1)
        columns.append(_LEARNERS[classifier](table, has_topic, weights * balance, asked))
    return np.column_stack(columns)


def _svm(table: csr_array, has_topic: Flags, weights: Matrix, asked: csr_array) -> Matrix:
    model = LinearSVC(dual=True, tol=0.01, random_state=0).fit(table, has_topic, sample_weight=weights)
    scores: Matrix = model.decision_function(asked)
    return scores


def _bayes(table: csr_array, has_topic: Flags, weights: Matrix, asked: csr_array) -> Matrix:
    odds = MultinomialNB(alpha=0.1).fit(table, has_topic, sample_weight=weights).predict_joint_log_proba(asked)
    scores: Matrix = odds[:, 1] - odds[:, 0]
    return scores


_LEARNERS = {"svm": _svm, "bayes": _bayes}
