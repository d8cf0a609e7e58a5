"""What a run has learned about skipping the browser.

A page may be taken on trust when the browser has agreed with plain HTTP on each of its claims: that pages of its
shape need no script, and that its shape may lack each field that it lacks. One disagreement distrusts the shape.
"""

import random
from collections.abc import Sequence
from typing import Self

import msgspec

SMALL_RUN = 200  # pages; a smaller run always renders
AGREEMENTS_NEEDED = 3
SPOT_CHECKS = 2  # the nth page of a shape is checked with the chance SPOT_CHECKS / n
LACK_CHECKS = 1  # and likewise the nth that lacks a field
RAREST_SPOT_CHECK = 1 / 1000
MAX_CLAIMS = 500  # keeps the knowledge small; pages with further claims are rendered


class Claim(msgspec.Struct, array_like=True):
    agreed: int = 0
    seen: int = 0


class Knowledge(msgspec.Struct, omit_defaults=True):
    """One run's knowledge of one spec. It is small, so that jobs can store it and hand it on."""

    visits: int = 0
    claims: dict[str, Claim] = {}
    distrusted: set[str] = set()  # shapes
    unchecked: dict[str, str] = {}  # by shape: the last address taken on trust since the browser last agreed

    def merge(self, other: Self) -> None:
        """Takes in what another worker has learned. Doing it twice changes nothing, and distrust is never lost."""
        self.visits = max(self.visits, other.visits)
        self.distrusted |= other.distrusted
        for key, theirs in other.claims.items():
            ours = self.claims.setdefault(key, Claim())
            ours.agreed, ours.seen = max(ours.agreed, theirs.agreed), max(ours.seen, theirs.seen)
        self.unchecked = other.unchecked | self.unchecked

    def claims_of(self, shape: str, lacking: Sequence[str]) -> list[Claim]:
        """Counts one more page with these claims."""
        claims = []
        for key in (shape, *(f"{shape} {name}" for name in lacking)):
            claim = self.claims.get(key) or Claim()
            claim.seen += 1
            claims.append(claim)
            if len(self.claims) < MAX_CLAIMS:
                self.claims[key] = claim
        return claims

    def note_check(self, shape: str, claims: Sequence[Claim], *, agreed: bool) -> None:
        self.unchecked.pop(shape, None)
        if not agreed:
            self.distrusted.add(shape)
        for claim in claims:
            claim.agreed += agreed


def is_proven(claims: Sequence[Claim]) -> bool:
    return all(claim.agreed >= AGREEMENTS_NEEDED for claim in claims)


def is_due_for_check(claims: Sequence[Claim]) -> bool:
    """By chance, not by count: every tenth page of a site may be the odd one."""
    shape, *lacks = claims
    return random.random() < max(RAREST_SPOT_CHECK, SPOT_CHECKS / shape.seen, *(LACK_CHECKS / it.seen for it in lacks))
