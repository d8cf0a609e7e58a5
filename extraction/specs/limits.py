"""The time limit on XPaths that came from users.

Nothing can interrupt libxml2 from Python. So work that may be costly is first tried in a forked copy of this
process, which the kernel ends when its time is up. Ordinary paths on ordinary pages skip the trial.
"""

import os
import re
import signal
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TypeVar

from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.specs.paths import compiled
from extraction.specs.syntax import LITERAL

CPU_SECONDS = 3.0  # for a page, and again for each megabyte of it
MAX_CPU_SECONDS = 30.0
# A plain path may still be quadratic in the page, which is harmless only up to some size.
TRUSTED_TAGS = 20_000
TRUSTED_PATHS = 100
TRUSTED_SWEEPS = 4  # in one path

_SWEEP = re.compile(r"//|descendant|ancestor|following|preceding|\|")
_OPEN_SWEEP = re.compile(r"(?:following|preceding)(?:::|-sibling::(?![\w*-]+(?:\(\))?\[\d+\]))|namespace::")
_WIDE_IN_PREDICATE = re.compile(r"//|(?<![\w\])*.])/|\b(?:and|or|div|mod)/|\.\.|parent::|ancestor|descendant|\bid\(")
_ANCESTOR_TEST = re.compile(r"\(ancestor::\w+(?:\[[^./\[\]]*@[^./\[\]]*\])?\)")  # by attribute alone

T = TypeVar("T")


def limited(xpaths: Iterable[str], page: Page, work: Callable[[], T]) -> T:
    """The result of `work`, which evaluates `xpaths` on the page; a GidError if that takes too long."""
    paths = list(xpaths)
    small = len(page.markup) < TRUSTED_TAGS or page.markup.count("<") < TRUSTED_TAGS
    if not (small and len(paths) <= TRUSTED_PATHS and all(map(is_plain, paths))):
        _ = page.root  # parsed once, for both processes
        if not _ends_in_time(work, _seconds_for(page)):
            raise _too_costly(page)
    return work()


def in_time(items: Iterable[T], page: Page) -> Iterator[T]:
    """The items, until the work done on them is over the limit: a cheap path is costly if each row repeats it."""
    deadline = time.thread_time() + _seconds_for(page)
    for item in items:
        if time.thread_time() > deadline:
            raise _too_costly(page)
        yield item


@lru_cache(maxsize=4096)
def is_plain(xpath: str) -> bool:
    """Whether no sweep over the page is repeated for each node of another."""
    code = "".join(LITERAL.sub("''", xpath).split())
    if len(code) > 500 or len(_SWEEP.findall(code)) > TRUSTED_SWEEPS or _OPEN_SWEEP.search(code):
        return False
    return not _WIDE_IN_PREDICATE.search(_ANCESTOR_TEST.sub("", _predicates(code)))


def _predicates(code: str) -> str:
    depth, inside = 0, []
    for char in code:
        depth += char == "["
        if depth:
            inside.append(char)
        depth -= char == "]"
    return "".join(inside)


def _seconds_for(page: Page) -> float:
    return min(CPU_SECONDS * (1 + len(page.markup) / 2**20), MAX_CPU_SECONDS)


def _too_costly(page: Page) -> GidError:
    seconds = round(_seconds_for(page))
    return GidError(say("An XPath took over %(seconds)s s on this page. Make it simpler.", seconds=seconds))


def _ends_in_time(work: Callable[[], object], limit: float) -> bool:
    with warnings.catch_warnings():
        # Python warns that a lock may be held at the fork; the child's clock ends it even then.
        warnings.simplefilter("ignore", DeprecationWarning)
        child = os.fork()
    if child == 0:
        try:
            for timer, alarm, seconds in (
                (signal.ITIMER_PROF, signal.SIGPROF, limit),
                (signal.ITIMER_REAL, signal.SIGALRM, limit * 10),
            ):
                signal.signal(alarm, signal.SIG_DFL)
                signal.setitimer(timer, seconds)
            compiled.cache_clear()  # each compiled path has a lock, which another thread may have held
            work()
        finally:
            os._exit(0)  # a fault is raised by the real run
    return not os.WIFSIGNALED(os.waitpid(child, 0)[1])
