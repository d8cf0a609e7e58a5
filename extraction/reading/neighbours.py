"""Measures of a page's lines as columns of numbers, and what they come to around each line."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from extraction.reading.layout import Layout, shingles

Column = NDArray[np.float64]
Features = dict[str, Column]
Span = tuple[NDArray[np.intp], NDArray[np.intp]]  # for each line, where a run of lines starts and ends

# A line is judged with the smallest boxes around it that add at least so many words.
SURROUNDINGS = {"near": 5, "around": 60, "far": 400}
ADJACENT_LINES = 3


def column(values: Iterable[float]) -> Column:
    return np.fromiter(values, dtype=np.float64)


def running(values: Column) -> Column:
    """The total before each line, and at last the total of all."""
    return np.concatenate([[0], np.cumsum(values)])


def standard(values: Column) -> Column:
    """In standard deviations from the mean, so that unlike measures can be added."""
    scaled: Column = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)
    return scaled


def coverage(layout: Layout, known_words: list[str]) -> Column:
    """The share of each line's words that are among the known words too, in the same run of four."""
    known = set(shingles(known_words))
    words = [word for line in layout.lines for word in line.words]
    covered = np.zeros(len(words))
    for at, shingle in enumerate(shingles(words)):
        if shingle in known:
            covered[at : at + len(shingle)] = 1
    sizes = np.array([len(line.words) for line in layout.lines])
    ends = np.cumsum(sizes)
    shares: Column = _sums(running(covered), (ends - sizes, ends)) / np.maximum(sizes, 1)
    return shares


def group_means(values: Column, groups: NDArray[np.intp], sizes: Column) -> Column:
    """For each line, the mean over its group."""
    means: Column = np.bincount(groups, values * sizes)[groups] / np.bincount(groups, sizes)[groups]
    return means


class Neighbours:
    """In every sum here a line counts by its words."""

    def __init__(self, layout: Layout) -> None:
        self.sizes = column(len(line.words) + 0.1 for line in layout.lines)
        self.before = running(self.sizes)
        at = np.arange(len(self.sizes))
        self._spans = {name: self._boxes_adding(words, layout) for name, words in SURROUNDINGS.items()}
        self._spans["above"] = np.maximum(at - ADJACENT_LINES, 0), at
        self._spans["below"] = at + 1, np.minimum(at + 1 + ADJACENT_LINES, len(at))
        self._span_sizes = {where: np.maximum(_sums(self.before, span), 0.1) for where, span in self._spans.items()}
        self._kinds = np.unique([line.kind for line in layout.lines], return_inverse=True)[1]

    def mean(self, values: Column, among: Column) -> float:
        return float((values * among) @ self.sizes) / max(float(among @ self.sizes), 1e-6)

    def alike(self, values: Column) -> Column:
        """The measure in the lines that are marked up alike."""
        return group_means(values, self._kinds, self.sizes)

    def averages(self, name: str, values: Column) -> Features:
        totals = running(values * self.sizes)
        return {f"{name} alike": self.alike(values)} | {
            f"{name} {where}": _sums(totals, span) / self._span_sizes[where] for where, span in self._spans.items()
        }

    def shares(self, name: str, values: Column) -> Features:
        """How much of the page's total lies before each line, around it, and in the lines that are marked up alike."""
        parts = values * self.sizes / max(float(values @ self.sizes), 1)
        totals = running(parts)
        passed = totals[1:] - parts / 2
        return {
            f"{name} passed": passed,
            f"{name} on both sides": np.sqrt(np.clip(passed * (1 - passed), 0, 1)) * 2,
            f"{name} share around": _sums(totals, self._spans["around"]),
            f"{name} share far": _sums(totals, self._spans["far"]),
            f"{name} share alike": np.sqrt(np.bincount(self._kinds, parts))[self._kinds],
        }

    def _boxes_adding(self, words: int, layout: Layout) -> Span:
        before, spans = self.before.tolist(), []
        for line, size in zip(layout.lines, self.sizes.tolist(), strict=True):
            box = line.box
            while box.parent and before[box.end] - before[box.start] < size + words:
                box = box.parent
            spans.append((box.start, box.end))
        starts, ends = np.array(spans).T
        return starts, ends


def _sums(totals: Column, span: Span) -> Column:
    sums: Column = totals[span[1]] - totals[span[0]]
    return sums
