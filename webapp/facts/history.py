"""Questions about a fact base, for screens, health and alerts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from django.db.models import Count, F, QuerySet

from extraction.values.types import Value
from webapp.bulk import IDS_A_QUERY, chunks
from webapp.facts.keys import key_parameters
from webapp.facts.models import Fact, FactBase, Observation
from webapp.facts.stored import Values
from webapp.projects.models import Project
from webapp.runs.models import Run
from webapp.templatetags.gid import shown

ChangeKind = Literal["new", "changed", "gone"]
AS_READ = ("observation__run_id", "observation__page_id", "observation__row")  # an order that an index gives


class KnownRow(NamedTuple):
    key: int  # the same from run to run, until the project's key or a type is changed
    line: int  # the same without the key's dates
    label: str  # what a person would call it
    values: Values
    observation: Observation  # its `url` and `time`


class Change(NamedTuple):
    kind: ChangeKind
    row: KnownRow  # for a row that is gone, as it was last seen
    old: Values  # only what differs; the new values are the row's

    @property
    def differences(self) -> list[tuple[int, Value, Value]]:
        """A parameter's id, its old value and its new one."""
        return [(parameter, old, self.row.values[parameter]) for parameter, old in self.old.items()]


def latest_rows(project: Project) -> Iterator[KnownRow]:
    """The current row of each key."""
    base = FactBase.of(project)
    facts = with_observations(project.facts.filter(ended=None)).order_by("seen", "pk")
    return (known_row(base, fact) for fact in facts.iterator())


def changes_of(run: Run) -> Iterator[Change]:
    """What the run found new, changed and gone."""
    base = FactBase.of(run.project)
    for kind, facts in changed_facts(run.project.runs.filter(pk=run.pk)).items():
        yield from described(base, kind, with_observations(facts).order_by(*AS_READ).iterator())


def changed_facts(runs: QuerySet[Run]) -> dict[ChangeKind, QuerySet[Fact]]:
    ids = list(runs.values_list("pk", flat=True))
    among = ids if len(ids) <= IDS_A_QUERY else runs  # given the ids themselves, PostgreSQL sees how few rows they have
    revised = Fact.objects.filter(observation__run__in=among, revised=True, void=False)
    return {
        "changed": revised.filter(previous_id__isnull=False),
        "new": revised.filter(previous_id=None),
        "gone": Fact.objects.filter(gone_in__isnull=False, gone_in__in=among),
    }


def described(base: FactBase, kind: ChangeKind, facts: Iterable[Fact]) -> Iterator[Change]:
    """A row that only gained or lost a column has not changed."""
    for some in chunks(facts):
        earlier_ids = [fact.previous_id for fact in some] if kind == "changed" else []
        earlier = Observation.objects.only("packed_values").in_bulk(earlier_ids)
        for fact in some:
            row = known_row(base, fact)
            before = earlier[fact.previous_id].values if fact.previous_id in earlier else {}
            old = {parameter: value for parameter, value in before.items() if row.values.get(parameter, value) != value}
            if old or kind != "changed":
                yield Change(kind, row, old)


def fill_rates(run: Run) -> dict[int, float]:
    """By parameter id: the share of the run's rows that have a value, among the rows whose spec looks for it."""
    base = FactBase.of(run.project)
    bindings = dict(run.parts.values_list("spec_version_id", "spec_version__binding"))
    counts = {f"p{parameter}": Count(base.slot(parameter)) for parameter in base.types}
    groups = Fact.objects.filter(observation__run=run).values(version=F("observation__spec_version_id"))
    filled, sought = Counter[int](), Counter[int]()
    for group in map(dict[str, Any], groups.annotate(rows=Count("pk"), **counts)):
        for parameter in set(bindings.get(group["version"], {}).values()):
            filled[parameter] += group.get(f"p{parameter}", 0)
            sought[parameter] += group["rows"]
    return {parameter: filled[parameter] / rows for parameter, rows in sought.items()}


def with_observations(facts: QuerySet[Fact]) -> QuerySet[Fact]:
    own = ("project", "run", "spec_version", "seen", "url", "title", "packed_values")
    places = ("key", "line", "moment", "previous_id")
    return facts.select_related("observation").only(*places, *(f"observation__{name}" for name in own))


def known_row(base: FactBase, fact: Fact) -> KnownRow:
    observation, values = fact.observation, fact.observation.values
    parts = [values.get(parameter) for parameter in key_parameters(base, observation, values)]
    return KnownRow(fact.key, fact.line, label_of(observation, parts), values, observation)


def label_of(observation: Observation, key_values: list[Value]) -> str:
    return ", ".join(filter(None, map(shown, key_values))) or observation.title or observation.url
