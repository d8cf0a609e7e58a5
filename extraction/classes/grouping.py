"""Pages into classes, in time that grows with the number of pages and not with its square."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from extraction.classes.signature import SAME_CLASS, Signature, similarity

NEAR_COPY = 0.8  # a page this like an earlier one shows nothing new of its class
KEYS = 24  # pages of one class all but surely share one of their first hashes
KEPT_PER_KEY = 16
COMPARED = 8


def group(signatures: Iterable[Sequence[int]]) -> list[int]:
    """A class number for each signature. Classes are numbered from 0 in the order of their first pages.

    A class is what `same_class` chains together, so pages with different optional blocks meet through fuller ones.
    """
    exemplars = _Exemplars()
    placed = [exemplars.place(tuple(signature)) for signature in signatures]
    numbers: dict[int, int] = {}
    return [numbers.setdefault(exemplars.leader(exemplar), len(numbers)) for exemplar in placed]


class _Exemplars:
    """The pages that differed from all before them, joined into classes by union and find."""

    def __init__(self) -> None:
        self._signatures: list[Signature] = []
        self._parents: list[int] = []
        self._by_key: defaultdict[int, list[int]] = defaultdict(list)
        self._placed: dict[Signature, int] = {}

    def place(self, signature: Signature) -> int:
        if signature not in self._placed:
            self._placed[signature] = self._place_new(signature)
        return self._placed[signature]

    def leader(self, exemplar: int) -> int:
        while (parent := self._parents[exemplar]) != exemplar:
            self._parents[exemplar] = self._parents[parent]
            exemplar = parent
        return exemplar

    def _place_new(self, signature: Signature) -> int:
        alike = []
        sharing = Counter(other for key in signature[:KEYS] for other in self._by_key.get(key, ()))
        for other, _ in sharing.most_common(COMPARED):
            score = similarity(signature, self._signatures[other])
            if score >= NEAR_COPY:
                return other
            if score >= SAME_CLASS:
                alike.append(other)
        new = len(self._signatures)
        self._signatures.append(signature)
        self._parents.append(new)
        for key in signature[:KEYS]:
            self._by_key[key] = [*self._by_key[key][1 - KEPT_PER_KEY :], new]
        for other in alike:
            self._parents[self.leader(other)] = new
        return new
