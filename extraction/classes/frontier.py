"""Addresses still to try for a class, with the shapes that have paid off first."""

import heapq
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from extraction.classes.addresses import LIKELY, Addresses, Shape

PRIOR_WEIGHT = 2  # how many fetches the look of an address is worth
GIVE_UP_AFTER = 3  # fruitless fetches in a row, for a shape that has never paid


@dataclass(eq=False)
class Lead:
    """The addresses of one shape, and what came of those tried."""

    likeness: float
    urls: deque[str] = field(default_factory=deque)
    tried: int = 0
    members: int = 0
    lists: int = 0  # pages that were no members but linked to likely ones
    fruitless_in_a_row: int = 0

    @property
    def promise(self) -> float:
        # A list is worth opening, but only once the likely addresses in hand are used up.
        return (self.members + self.lists * LIKELY / 2 + self.likeness * PRIOR_WEIGHT) / (self.tried + PRIOR_WEIGHT)

    @property
    def is_spent(self) -> bool:
        return self.fruitless_in_a_row >= GIVE_UP_AFTER * (1 + self.members + self.lists)

    def record(self, *, member: bool, new_links: bool) -> None:
        self.tried += 1
        self.members += member
        self.lists += new_links and not member
        self.fruitless_in_a_row = 0 if member or new_links else self.fruitless_in_a_row + 1


class Frontier:
    def __init__(self, members: Iterable[str]) -> None:
        self._addresses = Addresses(members)
        self._leads: dict[Shape, Lead] = {}
        self._heap: list[tuple[float, int, Lead]] = []
        self._offered: set[Lead] = set()  # in the heap, or taken and not yet put back
        self._pushes = 0

    def add(self, urls: Iterable[str]) -> bool:
        """Whether any of them is likely to be a member."""
        likely = False
        for url in urls:
            shape = self._addresses.shape(url)
            lead = self._leads.setdefault(shape, Lead(shape.likeness))
            lead.urls.append(url)
            self._offer(lead)
            likely = likely or lead.promise >= LIKELY
        return likely

    @property
    def is_promising(self) -> bool:
        return bool(self._heap) and -self._heap[0][0] >= LIKELY

    def take(self) -> Lead | None:
        """The best lead. Once its results are recorded, `put_back` ranks it anew."""
        return heapq.heappop(self._heap)[2] if self._heap else None

    def put_back(self, lead: Lead) -> None:
        self._offered.discard(lead)
        self._offer(lead)

    def _offer(self, lead: Lead) -> None:
        if lead.urls and not lead.is_spent and lead not in self._offered:
            self._offered.add(lead)
            self._pushes += 1
            heapq.heappush(self._heap, (-lead.promise, self._pushes, lead))
