"""Times taken, and their table."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import click
import psutil

GROWTH = 10
NOISE = 1.2  # two timings of the same work differ by as much
ORDINARY_SECONDS, QUICK_SECONDS = 0.1, 0.05
REST_SECONDS, IDLE_SHARE = 0.2, 0.25

Interface = Literal["command", "site", "API"]


class Feature(NamedTuple):
    name: str
    interface: Interface


class Timing(NamedTuple):
    size: str
    seconds: float
    limit: float | None = None


@dataclass
class Stopwatch:
    """The times at one size."""

    factor: float
    clock: Callable[[], float]
    timings: dict[Feature, Timing] = field(default_factory=dict)

    def sized(self, usual: int, least: int = 1) -> int:
        return max(round(usual * self.factor), least)

    @contextmanager
    def timing(self, name: str, interface: Interface, size: str, limit: float | None = None) -> Iterator[None]:
        began = self.clock()
        yield
        self.note(Feature(name, interface), Timing(size, self.clock() - began, limit))

    def note(self, feature: Feature, timing: Timing) -> None:
        self.timings[feature] = timing
        click.echo(f"{feature.name}, {feature.interface}, {timing.size}: {_shown(timing.seconds)}", err=True)


def expect(what: str, found: object, wanted: object) -> None:
    """The time of a wrong answer is worth nothing."""
    if found != wanted:
        raise click.ClickException(f"{what}: got {found}, expected {wanted}.")


def children_cpu() -> float:
    """Of every process that this one has started, living or ended."""
    own = psutil.Process()
    seconds: float = sum(own.cpu_times()[2:4])
    for child in own.children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(child.cpu_times()[:4])
    return seconds


def rest() -> None:
    """Until the site's processes are idle, so that what one step left going is not timed with the next."""
    while True:
        before = children_cpu()
        time.sleep(REST_SECONDS)
        if children_cpu() - before < REST_SECONDS * IDLE_SHARE:
            return


CLOCKS = {"wall": time.perf_counter, "cpu": children_cpu}


def table(usual: Mapping[Feature, Timing], large: Mapping[Feature, Timing]) -> Iterator[str]:
    """An interface's quick pages share one row, which has the times of the slowest."""
    yield "| Feature | Interface | Usual size | Large size | Usual time | Large time | Ratio | Flag |"
    yield "|---|---|---|---|--:|--:|--:|---|"
    quick: defaultdict[Interface, list[Feature]] = defaultdict(list)
    for feature in (it for it in usual if it in large):
        first, second = usual[feature], large[feature]
        if first.limit == ORDINARY_SECONDS and max(first.seconds, second.seconds) < QUICK_SECONDS:
            quick[feature.interface].append(feature)
        else:
            yield _row(feature, first, second)
    for interface, pages in quick.items():
        first, second = (Timing("", max(times[it].seconds for it in pages)) for times in (usual, large))
        yield _row(Feature(f"GET, the slowest of {len(pages)} others", interface), first, second)


def _row(feature: Feature, first: Timing, second: Timing) -> str:
    ratio = second.seconds / max(first.seconds, 0.001)
    flags = ["grows faster than its input"] if ratio > GROWTH * NOISE else []
    if first.limit and max(first.seconds, second.seconds) > first.limit:
        flags.append(f"over {_shown(first.limit)}")
    times = _shown(first.seconds), _shown(second.seconds), f"{ratio:.1f}"
    return f"| {' | '.join((*feature, first.size, second.size, *times, '; '.join(flags)))} |"


def _shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
