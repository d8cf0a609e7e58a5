"""The one place where a field's paths are chosen."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from extraction.learning.anchors import Anchor
from extraction.learning.candidates import Candidate, candidates_from, filtered
from extraction.learning.evidence import SMOOTHING, Evidence, list_likeness
from extraction.learning.features import Features, score
from extraction.learning.lessons import Lesson, Verdict
from extraction.learning.scopes import Hits, Scope

MAX_LAYOUTS = 5
SOURCE_LESSONS = 3  # candidates are made from so many, and checked against all
FINALISTS = 250  # only they are tried on the unmarked pages
FINALISTS_OF_A_PLACE = 60
FINALISTS_OF_AN_ANCHOR = 6


class Trial(NamedTuple):
    candidate: Candidate
    many: bool
    found: tuple[Hits, ...]  # in each lesson's scope
    verdicts: tuple[Verdict, ...]
    features: Features


class Choice(NamedTuple):
    candidates: list[Candidate]  # one for each layout
    many: bool
    score: float
    failed: list[Lesson]


def choose(name: str, lessons: Sequence[Lesson], others: Sequence[Scope]) -> Choice:
    """The best path, then the best for the marked pages on which it finds nothing, and so on."""
    evidence = Evidence(others)
    many = any(len(lesson.wanted) > 1 for lesson in lessons)
    left, chosen, failed = list(lessons), list[Trial](), list[Lesson]()
    while any(lesson.wanted for lesson in left) and len(chosen) < MAX_LAYOUTS:
        best = max(trials(name, left, evidence, many=many), key=lambda it: score(it.features), default=None)
        if best is None:
            break
        chosen.append(best)
        many = best.many
        failed += [lesson for lesson, it in zip(left, best.verdicts, strict=True) if it is Verdict.WRONG]
        left = [lesson for lesson, hits in zip(left, best.found, strict=True) if not hits]
    failed += [lesson for lesson in left if lesson.wanted]
    return Choice([it.candidate for it in chosen], many, score(chosen[0].features) if chosen else -math.inf, failed)


def trials(name: str, lessons: Sequence[Lesson], evidence: Evidence, *, many: bool) -> Iterator[Trial]:
    sources = sorted((it for it in lessons if it.wanted), key=lambda it: len(it.wanted) == 1)[:SOURCE_LESSONS]
    made = [candidate for lesson in sources for candidate in candidates_from(lesson, name)]
    candidates = list({(it.way[:3], it.taking.path): it for it in reversed(made)}.values())[::-1]
    judge = _Judge(lessons, evidence, many)
    taught = list(filter(None, map(judge.on_marked, candidates)))
    # A union can spell out any list place by place, so it proves nothing: one route with a filter may be better.
    has_right = any(set(it.verdicts) == {Verdict.RIGHT} and len(it.candidate.way.routes) == 1 for it in taught)
    if any(lesson.excluded for lesson in lessons) or not has_right:
        taught += filter(None, map(judge.on_marked, filtered(candidates, lessons)))
    best = -math.inf
    for hope, trial in _finalists(taught, evidence.others):
        # The other pages can add only so much, and trying a path on them is most of the work.
        if hope + _growth_at_best(trial) > best:
            for result in judge.on_others(trial):
                best = max(best, score(result.features))
                yield result


def _finalists(trials: list[Trial], others: Sequence[Scope]) -> list[tuple[float, Trial]]:
    """The most promising, each with the score that it has at best. No one anchor or place takes all the room."""

    @cache
    def presence(anchor: Anchor | None) -> Features:
        """A path can find a value only where its anchor is."""
        found = [anchor is None or bool(scope.index.anchored(anchor)) for scope in others]
        return (("found", sum(found) / (len(found) + SMOOTHING)),)

    kept, taken = [], Counter[object]()
    hopes = [(score(it.features + presence(it.candidate.way.anchor)), it) for it in trials]
    for hope, trial in sorted(hopes, key=lambda it: -it[0]):
        place = tuple(hits[:1] for hits in trial.found)
        approach = (place, trial.candidate.way.anchor, trial.candidate.taking)
        if taken[place] < FINALISTS_OF_A_PLACE and taken[approach] < FINALISTS_OF_AN_ANCHOR:
            taken.update((place, approach))
            kept.append((hope, trial))
    return kept[:FINALISTS]


def _growth_at_best(trial: Trial) -> float:
    if trial.many or any(len(hits) > 1 for hits in trial.found):
        return 0
    likeness = max(list_likeness(hits[0].element) for hits in trial.found if hits)
    return max(score((("several", 1), ("several_alike", 1), ("several_listed", likeness))), 0)


class _Judge:
    def __init__(self, lessons: Sequence[Lesson], evidence: Evidence, many: bool) -> None:
        self._lessons, self._evidence, self._many = lessons, evidence, many
        self._verdicts: dict[tuple[Hits, ...], tuple[tuple[Verdict, ...], Features]] = {}

    def on_marked(self, candidate: Candidate) -> Trial | None:
        found = tuple(candidate.hits(lesson.scope) for lesson in self._lessons)
        if found not in self._verdicts:
            self._verdicts[found] = self._judge(found)
        verdicts, features = self._verdicts[found]
        return Trial(candidate, self._many, found, verdicts, candidate.features + features) if features else None

    def on_others(self, trial: Trial) -> Iterator[Trial]:
        evidence = self._evidence
        marked = tuple(
            (lesson.scope, self._taken(hits))
            for lesson, hits, verdict in zip(self._lessons, trial.found, trial.verdicts, strict=True)
            if lesson.wanted and verdict is Verdict.RIGHT
        )
        usual = evidence.usual(marked)
        found = [trial.candidate.hits(scope) for scope in evidence.others]
        yield trial._replace(features=trial.features + evidence.features(usual, found, many=trial.many))
        is_exact = all(len(hits) <= 1 for hits in trial.found)
        if not trial.many and is_exact and any(len({hit.text for hit in hits}) > 1 for hits in found):
            features = evidence.features(usual, found, many=True) + evidence.growth(found, len(marked))
            yield trial._replace(many=True, features=trial.features + features)

    def _taken(self, hits: Hits) -> Hits:
        return hits if self._many else hits[:1]

    def _judge(self, found: tuple[Hits, ...]) -> tuple[tuple[Verdict, ...], Features]:
        """No features where no marked value is got right."""
        pairs = list(zip(self._lessons, found, strict=True))
        verdicts = tuple(lesson.verdict(self._taken(hits)) for lesson, hits in pairs)
        right = [pair for pair, it in zip(pairs, verdicts, strict=True) if pair[0].wanted and it is Verdict.RIGHT]
        if not right:
            return verdicts, ()
        features: Features = (
            ("taught", len(right) / sum(bool(lesson.wanted) for lesson in self._lessons)),
            ("mistaken", verdicts.count(Verdict.WRONG)),
        )
        return verdicts, features + tuple(
            (name, amount / len(right)) for lesson, hits in right for name, amount in self._excess(lesson, hits)
        )

    def _excess(self, lesson: Lesson, hits: Hits) -> Features:
        """Of the hits beyond those that were marked."""
        growth = math.log(max(len(hits) / len(lesson.wanted), 1))
        if not self._many:
            return (("surplus", min(growth, 2)),)
        if lesson.is_complete or lesson.problem:
            return (("repeated", growth > 0),)
        clicked = tuple(hit for hit in hits if any(it.is_met_by(hit) for it in lesson.wanted))
        return ("widened", min(growth, 3)), ("motley", math.sqrt(self._evidence.unlikeness(hits, clicked)))
