"""The maximal repeats of a token sequence, as in IEPAD (Chang and Lui, 2001)."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple


class Repeat(NamedTuple):
    length: int
    positions: list[int]


def maximal_repeats(tokens: Sequence[Hashable], *, least_count: int, longest: int) -> Iterator[Repeat]:
    """Runs that occur `least_count` times or more, and that would lose an occurrence by growing at either end.

    This walks the suffix trie down to depth `longest`, so it takes at most `longest` passes over the tokens.
    """
    pending = [Repeat(0, list(range(len(tokens))))]
    while pending:
        length, positions = pending.pop()
        branches: dict[Hashable, list[int]] = defaultdict(list)
        for at in positions:
            if at + length < len(tokens):
                branches[tokens[at + length]].append(at)
        grows_right = any(len(branch) == len(positions) for branch in branches.values())
        grows_left = bool(length) and positions[0] > 0 and len({tokens[at - 1] for at in positions}) == 1
        if length and not grows_right and not grows_left:
            yield Repeat(length, positions)
        if length < longest:
            pending.extend(Repeat(length + 1, branch) for branch in branches.values() if len(branch) >= least_count)
