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
    shares: Column = _sums(covered, (ends - sizes, ends)) / np.maximum(sizes, 1)
    return shares


class Neighbours:
    """In every sum here a line counts by its words."""

    def __init__(self, layout: Layout) -> None:
        self.sizes = column(len(line.words) + 0.1 for line in layout.lines)
        self.before = np.concatenate([[0], np.cumsum(self.sizes)])
        at = np.arange(len(self.sizes))
        self._spans = {name: self._boxes_adding(words, layout) for name, words in SURROUNDINGS.items()}
        self._spans["above"] = np.maximum(at - ADJACENT_LINES, 0), at
        self._spans["below"] = at + 1, np.minimum(at + 1 + ADJACENT_LINES, len(at))
        self._kinds = np.unique([line.box.place + line.tag for line in layout.lines], return_inverse=True)[1]

    def mean(self, values: Column, among: Column) -> float:
        return float((values * among) @ self.sizes) / max(float(among @ self.sizes), 1e-6)

    def averages(self, name: str, values: Column) -> Features:
        """The measure around each line, and in the lines that are marked up alike."""
        weighted = values * self.sizes
        alike = np.bincount(self._kinds, weighted) / np.bincount(self._kinds, self.sizes)
        return {f"{name} alike": alike[self._kinds]} | {
            f"{name} {where}": _sums(weighted, span) / np.maximum(_sums(self.sizes, span), 0.1)
            for where, span in self._spans.items()
        }

    def shares(self, name: str, values: Column) -> Features:
        """How much of the page's total lies before each line, around it, and in the lines that are marked up alike."""
        parts = values * self.sizes / max(float(values @ self.sizes), 1)
        passed = np.cumsum(parts) - parts / 2
        return {
            f"{name} passed": passed,
            f"{name} on both sides": np.sqrt(np.clip(passed * (1 - passed), 0, 1)) * 2,
            f"{name} share around": _sums(parts, self._spans["around"]),
            f"{name} share far": _sums(parts, self._spans["far"]),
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


def _sums(values: Column, span: Span) -> Column:
    running = np.concatenate([[0], np.cumsum(values)])
    sums: Column = running[span[1]] - running[span[0]]
    return sums
