"""Lost fields found again on one page: every candidate is weighed, and so is "none of them"."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from math import exp, log
from typing import NamedTuple

from extraction.repair.candidates import Candidates
from extraction.repair.evidence import Features, evidence
from extraction.repair.survey import Group
from extraction.repair.weights import WEIGHTS
from extraction.specs.format import Field

SURE = 0.55  # the chance above which a guess is acted on
SURE_LIST = 0.65  # a list has more ways to be nearly right, and no neighbouring columns to check it
_SAME_ROWS = 2.0  # added to the log-odds
_NEGLIGIBLE = -12.0


class Guess(NamedTuple):
    group: Group
    chance: float  # that these texts are the field's values


Scored = list[tuple[Group, float]]


def scored(field: Field, candidates: Candidates, current: Group) -> Scored:
    """`current` is what the old paths find."""
    # The more often a field was absent, the likelier "none of them" is.
    presence = log(field.memory.filled / field.memory.pages) if field.memory else 0
    options = (
        (group, presence + sum(WEIGHTS[name] * value for name, value in features.items()))
        for group, features in described(field, candidates, current)
    )
    return [(group, score) for group, score in options if score > _NEGLIGIBLE]


def described(field: Field, candidates: Candidates, current: Group) -> Iterator[tuple[Group, Features]]:
    if field.memory is None:
        return
    groups = {place(group): group for group in candidates.of(field, field.memory.look)}
    if current:
        groups[place(current)] = current
    for group in groups.values():
        features = evidence(field, field.memory, group, candidates.look(group), candidates.survey)
        yield group, {**features, "candidate": 1, "old_path": group is current}


def chance_of(texts: tuple[str, ...], options: Scored) -> float:
    return _chances(options).get(texts, 0)


def assign(options: Mapping[str, Scored], taken: Sequence[Group], columns: Container[str]) -> dict[str, Guess]:
    """The surest field chooses first, and no two fields get the same place. `columns` are fields of the same rows."""
    left, places = dict(options), {place(group) for group in taken}
    guesses: dict[str, Guess] = {}
    while True:
        left = {name: [it for it in scores if place(it[0]) not in places] for name, scores in left.items()}
        best = {name: _best_guess(scores) for name, scores in left.items() if scores}
        if not best:
            return guesses
        name = max(best, key=lambda name: best[name].chance)
        guess = best[name]
        del left[name]
        if guess.chance >= SURE:
            places.add(place(guess.group))
            if name in columns and not any(other in columns for other in guesses):
                left |= {other: beside(guess.group, left[other]) for other in left if other in columns}
        guesses[name] = guess


def _chances(options: Scored) -> dict[tuple[str, ...], float]:
    """Candidates that say the same add up their chances; "none of them" scores zero."""
    top = max([0, *(score for _, score in options)])
    odds: dict[tuple[str, ...], float] = defaultdict(float)
    for group, score in options:
        odds[texts_of(group)] += exp(score - top)
    total = sum(odds.values()) + exp(-top)
    return {texts: odd / total for texts, odd in odds.items()}


def _best_guess(options: Scored) -> Guess:
    chances = _chances(options)
    texts = max(chances, key=chances.__getitem__)
    group, _ = max((option for option in options if texts_of(option[0]) == texts), key=lambda option: option[1])
    return Guess(group, chances[texts])


def beside(column: Group, options: Scored) -> Scored:
    """The candidates that run through the same rows. One value in each row is evidence in itself."""
    row = (column[-1].start - column[0].start) / max(len(column) - 1, 1)
    start, end = column[0].start - 2 * row, column[-1].end + 2 * row
    return [
        (group, score + _SAME_ROWS * (len(group) == len(column)))
        for group, score in options
        if start <= group[0].start <= column[-1].end and column[0].start <= group[-1].end <= end
    ]


def texts_of(group: Group) -> tuple[str, ...]:
    return tuple(spot.text for spot in group)


def place(group: Group) -> tuple[tuple[int, int, str], ...]:
    return tuple((spot.start, spot.end, spot.attribute and spot.text) for spot in group)
