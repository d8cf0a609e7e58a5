"""Pages into classes."""

from collections.abc import Iterable, Sequence

from extraction.classes.signature import same_class


def group(signatures: Iterable[Sequence[int]]) -> list[int]:
    """A class number for each signature. Classes are numbered from 0 in the order of their first pages."""
    leaders: list[Sequence[int]] = []
    numbers = []
    for signature in signatures:
        number = next((at for at, leader in enumerate(leaders) if same_class(leader, signature)), len(leaders))
        if number == len(leaders):
            leaders.append(signature)
        numbers.append(number)
    return numbers
