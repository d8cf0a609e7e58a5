"""An article's sentences, and how much each says by several measures."""

import re
from collections import Counter
from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from extraction.language.words import content_lemmas, lemmas, sentences
from extraction.reading.article import HEADINGS, Article, Block
from extraction.reading.neighbours import Column, Features, column, standard

MOST_SENTENCES = 1000  # a summary is drawn from the beginning of a longer text
LONG_SENTENCE = 45  # words
LUHN_GAP = 4  # other words allowed between two significant ones
LUHN_SHARE = 0.1  # of the text's distinct lemmas are significant
LSA_THEMES = 3
BODY_LIKENESS = 0.12
TYPE_SIZES = {"h1": 1.0, "h2": 0.75, "h3": 0.5, "h4": 0.25}
LABEL, FIGURE = re.compile(r"[^\d.!?:|]{2,40}:?"), re.compile(r"\W?\d.{0,20}")
VALUE = re.compile(r"(?:[^|:]+[|:] )?[^\w|:]*\d[\d\s.,]*(?:[^\W\d]{1,4}[ ./]{1,2}){1,3}")
CLOSERS = "\"'»”’)]"


@dataclass(frozen=True)
class Sentence:
    text: str
    block: Block
    block_number: int
    opens_block: bool

    @cached_property
    def lemmas(self) -> list[str]:
        return lemmas(self.text)

    @property
    def is_emphasised(self) -> bool:
        return any(part in self.text or self.text in part for part in self.block.emphasis)

    @property
    def is_complete(self) -> bool:
        """Not a heading, a caption, a teaser that is cut short, or a value that ends in an abbreviation: «36 мес.»."""
        bare = self.text.rstrip(CLOSERS)
        is_closed = bare.endswith((".", "!", "?")) and not bare.endswith("...")
        return is_closed and self.block.tag not in HEADINGS and not VALUE.fullmatch(bare)

    @property
    def gives_a_figure(self) -> bool:
        label, _, value = self.text.replace(" | ", ": ").partition(": ")
        return bool(LABEL.fullmatch(label) and FIGURE.fullmatch(value))


class Sentences:
    def __init__(self, article: Article, found: list[Sentence]) -> None:
        self.article = article
        self.all = found
        self.content = [content_lemmas(sentence.text) for sentence in self.all]
        self.counts = Counter(lemma for found in self.content for lemma in found)
        # The empty term keeps the vocabulary from being empty.
        self._vectorizer = TfidfVectorizer(analyzer=list, vocabulary=["", *self.counts], norm=None, sublinear_tf=True)
        self.tf_isf = csr_array(self._vectorizer.fit_transform(self.content))
        self.vectors = normalize(self.tf_isf)

    def luhn(self, topic_words: AbstractSet[str]) -> Column:
        """The densest run of significant words in each sentence."""
        frequent = self.counts.most_common(max(5, int(len(self.counts) * LUHN_SHARE)))
        significant = {lemma for lemma, count in frequent if count > 1} | topic_words
        return column(_densest_run(sentence.lemmas, significant) for sentence in self.all)

    def lsa(self) -> Column:
        """Each sentence's weight in the text's main latent themes."""
        shares, strengths, _ = randomized_svd(self.vectors, min(LSA_THEMES, *self.vectors.shape), random_state=0)
        found: Column = np.linalg.norm(shares * strengths, axis=1)
        return found

    def body(self) -> Column:
        """Likeness to the body: the best-connected block together with the blocks that resemble it."""
        block_of = np.unique([sentence.block_number for sentence in self.all], return_inverse=True)[1]
        membership = csr_array((np.ones(len(block_of)), (block_of, np.arange(len(block_of)))))
        blocks = normalize(membership @ self.tf_isf)
        likeness = (blocks @ blocks.T).toarray()
        ties = likeness > BODY_LIKENESS
        in_body = ties[np.argmax((likeness * ties).sum(axis=1))][block_of]
        found: Column = self.vectors @ (in_body @ self.vectors) * np.where(in_body, 1, 0.5)
        return found

    def features(self) -> Features:
        """What the supervised method learns from."""
        place = np.arange(len(self.all))
        sizes = column(len(sentence.lemmas) for sentence in self.all)
        title = self.article.title or self.all[0].text
        return {
            "position": 3 / (3 + place),
            "opens its block": column(sentence.opens_block for sentence in self.all),
            "length": standard(np.minimum(sizes, LONG_SENTENCE)),
            "tf-isf": standard(self.tf_isf.sum(axis=1) / np.maximum(sizes, 1)),
            "like the title": standard(self._likeness_to(content_lemmas(title))),
            "like the text": standard(self._likeness_to(list(self.counts.elements()))),
            "like the metadata": standard(self._likeness_to(content_lemmas(self.article.description))),
            "frequent words": standard(self._recurrence(np.ones(len(place)))),
            "early words": standard(self._recurrence(3 / (3 + place))),
            "emphasised": column(sentence.is_emphasised for sentence in self.all),
            "font size": column(TYPE_SIZES.get(sentence.block.tag, 0) for sentence in self.all),
        }

    def _likeness_to(self, words: list[str]) -> Column:
        found: Column = self.vectors @ normalize(self._vectorizer.transform([words])).toarray()[0]
        return found

    def _recurrence(self, worth: Column) -> Column:
        """How much each sentence's words come again, given what it is worth to come in each of the sentences."""
        has = self.tf_isf.sign()
        again = np.log(np.maximum(worth @ has, 1))
        found: Column = has @ again / column(len(sentence.lemmas) + 30 for sentence in self.all)
        return found


def sentences_of(article: Article) -> list[Sentence]:
    found: dict[str, Sentence] = {}
    for number, block in enumerate(_with_values_joined(article.blocks)):
        texts: list[str] = []
        for text in sentences(block.text):
            if texts and texts[-1].endswith(";"):
                texts[-1] += f" {text}"
            else:
                texts.append(text)
        for at, text in enumerate(texts):
            found.setdefault(text, Sentence(text, block, number, opens_block=at == 0))
        if len(found) >= MOST_SENTENCES:
            break
    return list(found.values())[:MOST_SENTENCES]


def _with_values_joined(blocks: Sequence[Block]) -> list[Block]:
    """A label and the figure below it say something only together."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if last and last.tag not in HEADINGS and LABEL.fullmatch(last.text) and FIGURE.fullmatch(block.text):
            joined[-1] = Block(f"{last.text.rstrip(':')}: {block.text}", last.tag)
        else:
            joined.append(block)
    return joined


def _densest_run(words: list[str], significant: AbstractSet[str]) -> float:
    best, run = 0.0, list[int]()
    for at, word in enumerate(words):
        if word in significant:
            if run and at - run[-1] > LUHN_GAP + 1:
                run = []
            run.append(at)
            best = max(best, len(run) ** 2 / (at - run[0] + 1))
    return best
