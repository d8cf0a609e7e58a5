"""Extractive summaries: an article's best sentences, in their own order."""

from collections import Counter
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from typing import Literal, get_args

import numpy as np
from msgspec import Struct
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB

from extraction.language.words import lemmas
from extraction.messages import GidError, say
from extraction.reading.article import Article
from extraction.reading.neighbours import Column, Features, column, standard
from extraction.reading.sentences import Sentences, sentences_of

Method = Literal["luhn", "lsa", "body", "supervised", "ensemble"]

LEAST_EXAMPLES = 3
BEST_SENTENCES = 3  # of each example, those most like its summary are what naive Bayes learns to find
SAME_THING = 0.7  # sentences more alike than this do not both go into a summary
LONGEST_SENTENCE = 1000  # characters; text with no full stops is cut
# The ensemble before any training. Examples move it away from these weights as far as their number justifies.
ENSEMBLE = {
    "luhn": 0.1,
    "lsa": 0.05,
    "body": 0.1,
    "position": 1.0,
    "length": 0.3,
    "frequent words": 0.3,
    "early words": 0.2,
    "like the metadata": 0.2,
}
CAUTION = 50


class SummaryModel(Struct, frozen=True):
    """The weight of each measure of a sentence, in the two methods that learn."""

    supervised: dict[str, float]
    ensemble: dict[str, float]


def summarize(
    article: Article,
    sentences: int = 3,
    method: Method = "ensemble",
    model: SummaryModel | None = None,
    topic_words: AbstractSet[str] = frozenset(),
) -> str:
    """`topic_words` are lemmas that Luhn's method takes as significant, such as the keywords of the page's topic."""
    if method == "supervised" and model is None:
        raise GidError(say("The supervised method needs examples of summaries. Give some, or choose another method."))
    found = sentences_of(article)
    if not found:
        return ""
    text = Sentences(article, found)
    measures = _measures(text, topic_words)
    if model:
        measures["supervised"] = _weighed(measures, model.supervised)
    if method == "ensemble":
        measures[method] = _weighed(measures, model.ensemble if model else ENSEMBLE)
    best = sorted(_best(text, measures[method], sentences))
    gap = " " if found[best[0]].is_complete else " · "  # fragments have no full stops to part them
    return gap.join(_cut(found[at].text) for at in best)


def train_summaries(examples: Iterable[tuple[Article, str]]) -> SummaryModel:
    """From articles with a summary of each, which need not quote it."""
    lessons = [
        _lesson(Sentences(article, found), summary)
        for article, summary in examples
        if len(found := sentences_of(article)) > BEST_SENTENCES and summary.strip()
    ]
    if len(lessons) < LEAST_EXAMPLES:
        raise GidError(
            say("Give at least %(count)s texts of four sentences or more, each with a summary.", count=LEAST_EXAMPLES)
        )
    supervised = _naive_bayes(lessons)
    for measures, _ in lessons:
        measures["supervised"] = _weighed(measures, supervised)
    names = list(lessons[0][0])
    table = _table(lessons, names)
    untrained = np.array([ENSEMBLE.get(name, 0) for name in names])
    wanted = np.concatenate([standard(likeness) for _, likeness in lessons])
    weights = untrained + Ridge(CAUTION).fit(table, wanted - table @ untrained).coef_
    return SummaryModel(supervised, dict(zip(names, weights.tolist(), strict=True)))


def _measures(text: Sentences, topic_words: AbstractSet[str]) -> Features:
    methods = {"luhn": text.luhn(topic_words), "lsa": text.lsa(), "body": text.body()}
    return text.features() | {name: standard(scores) for name, scores in methods.items()}


def _best(text: Sentences, scores: Column, count: int) -> list[int]:
    """A page with no sentences is summed up by its figures, and with none of those, by headings and fragments."""
    complete = [at for at, sentence in enumerate(text.all) if sentence.is_complete]
    figures = [at for at, sentence in enumerate(text.all) if sentence.gives_a_figure]
    best: list[int] = []
    for at in sorted(complete or figures or range(len(scores)), key=lambda at: -scores[at]):
        if len(best) == count:
            break
        if not best or (text.vectors[best] @ text.vectors[[at]].T).max() < SAME_THING:
            best.append(at)
    return best


def _cut(sentence: str) -> str:
    return sentence if len(sentence) <= LONGEST_SENTENCE else sentence[:LONGEST_SENTENCE].rsplit(" ", 1)[0] + "…"


def _lesson(text: Sentences, summary: str) -> tuple[Features, Column]:
    """The sentences' measures, and how many words each shares with the summary."""
    wanted = Counter(lemmas(summary))
    shared = column((Counter(it.lemmas) & wanted).total() / (len(it.lemmas) + wanted.total() + 1) for it in text.all)
    return _measures(text, frozenset()), shared


def _naive_bayes(lessons: list[tuple[Features, Column]]) -> dict[str, float]:
    """With one variance for both kinds of sentence, more of a virtue never hurts, and the log odds are a plain sum."""
    names = [name for name in lessons[0][0] if name not in get_args(Method)]
    is_best = np.concatenate([np.argsort(np.argsort(-likeness)) < BEST_SENTENCES for _, likeness in lessons])
    bayes = GaussianNB(var_smoothing=0.05).fit(_table(lessons, names), is_best)
    weights = (bayes.theta_[1] - bayes.theta_[0]) / bayes.var_.mean(axis=0)
    return dict(zip(names, weights.tolist(), strict=True))


def _weighed(measures: Features, weights: dict[str, float]) -> Column:
    return standard(np.sum([weights.get(name, 0) * values for name, values in measures.items()], axis=0))


def _table(lessons: list[tuple[Features, Column]], names: list[str]) -> Column:
    return np.vstack([np.column_stack([measures[name] for name in names]) for measures, _ in lessons])
