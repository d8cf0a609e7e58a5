"""The facts that a user asks for: which view of history, filtered how, in what order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import cast
from urllib.parse import unquote

from django.db import connection
from django.db.models import F, OrderBy, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from extraction.exports import Column, Table
from extraction.exports.table import Row
from extraction.messages import GidError, Message, say
from extraction.values.types import Kind, ValueType
from webapp.facts.filters import ORDERED_KINDS, condition, span
from webapp.facts.models import Fact, FactBase, Observation
from webapp.facts.stored import milliseconds, moment_at, sort_key, unpacked
from webapp.parameters.models import Parameter
from webapp.projects.models import Project

VIEWS = NOW, AS_OF, HISTORY = "now", "at", "history"
TIME = ValueType(Kind.DATETIME)
ROWS_A_FETCH = 2000
RECENT_FACTS = 10_000


@dataclass
class Heading:
    """A column of the table, with what the user asked of it."""

    name: str  # in an address: `source`, `seen`, or `p` and a parameter's id
    label: str
    type: ValueType
    parameter: Parameter | None = None
    filter: str = ""
    problem: Message | None = None  # why the filter cannot be read


class Selection:
    """`asked` holds `view`, `at`, `sort` (a heading's name, after a minus to descend) and a filter by each name."""

    def __init__(self, project: Project, asked: Mapping[str, str]) -> None:
        self.base = FactBase.of(project)
        self.parameters = self.base.columns()
        self.headings = [
            Heading("source", _("Page"), ValueType()),
            *(Heading(f"p{it.pk}", it.name, it.type, it) for it in self.parameters),
            Heading("seen", _("Collected at"), TIME),
        ]
        self.view = asked["view"] if asked.get("view") in VIEWS else NOW
        self.at = _end_of(asked.get("at", "")) if self.view == AS_OF else None
        known = {sign + it.name for it in self.headings for sign in ("", "-")}
        self.sort = asked["sort"] if asked.get("sort") in known else ""
        self._slots = {f"p{it.pk}": self.base.slot(it.pk) for it in self.parameters}
        self.facts = Fact.objects.alias(**self._slots)
        for heading in sorted(self.headings, key=lambda it: it.type.kind not in ORDERED_KINDS):  # cheap tests first
            heading.filter = asked.get(heading.name, "").strip()
            if heading.filter:
                self._apply(heading)
        in_view = self._in_view().alias(**self._slots)
        # Tests are made in the order given, and nearly every fact passes that of history.
        self.facts = self.facts & in_view if self.view == HISTORY else in_view & self.facts

    def _in_view(self) -> QuerySet[Fact]:
        facts = Fact.objects.filter(project=self.base.project)
        if self.at:
            return facts.filter(Q(ended=None) | Q(ended__gt=milliseconds(self.at)), seen__lte=milliseconds(self.at))
        if self.view == NOW:
            return facts.filter(ended=None)
        history = facts.filter(void=False)
        return history.filter(revised=True) if self.base.keeps == FactBase.Keeps.REVISIONS else history

    def _apply(self, heading: Heading) -> None:
        text = heading.filter
        if heading.name == "source":  # its sort key begins with the host
            text = unquote(text.split("://")[-1].removeprefix("www."))
        try:
            key_of = milliseconds if heading.name == "seen" else sort_key
            self.facts = self.facts.filter(condition(heading.name, text, heading.type, key_of))
        except GidError as error:
            heading.problem, self.facts = error.message, self.facts.none()

    @property
    def is_filtered(self) -> bool:
        return any(it.filter for it in self.headings)

    @property
    def _order(self) -> list[str]:
        if self.sort or self.view == HISTORY:
            return [self.sort or "-seen"]
        # Pages are fetched in any order, but a sheet that reads a data link counts on its rows' places.
        return ["-moment", "source"] if self.base.has_dated_key else ["source"]

    def _ordered(self) -> QuerySet[Fact]:
        return self.facts.order_by(*map(_blanks_last, self._order), "pk")

    def observations(self, start: int, count: int) -> list[Observation]:
        ids = self._ids(slice(start, start + count))
        found = Observation.objects.defer("traces").in_bulk(ids)
        return [found[pk] for pk in ids if pk in found]

    def _ids(self, part: slice) -> list[int]:
        facts, leading = self._ordered(), self._order[0]
        is_indexed = leading == "seen" or (leading == "-seen" and (not self.is_filtered or self.headings[-1].filter))
        if not is_indexed and (bound := self._bound(leading, part.stop)):
            facts = Fact.objects.alias(**self._slots).filter(bound) & facts  # as the first test, it spares the others
        elif not is_indexed and leading == "-seen":  # rare rows are found sooner by a scan than by reading backwards
            facts = facts.order_by((F("seen") + 0).desc(), "pk")
        return list(facts.values_list("pk", flat=True)[part])

    def _bound(self, order: str, count: int) -> Q | None:
        """The first rows of all come no later than the first of the recent ones, so the rest need not be sorted."""
        times = Fact.objects.filter(project=self.base.project).order_by("-seen").values_list("seen", flat=True)
        if (edge := times[RECENT_FACTS:].first()) is None:
            return None
        name = order.removeprefix("-")
        last = self._ordered().filter(seen__gte=edge).values_list(F(name), flat=True)[count - 1 :].first()
        return None if last is None else Q((f"{name}__{'lte' if name == order else 'gte'}", last))

    def source_of(self, observation: Observation) -> str:
        return observation.url or self._uploads.get(observation.origin, "")

    @cached_property
    def _uploads(self) -> dict[str, str]:
        """By an uploaded page's key: the address that it says it was saved from, or else its file's name."""
        uploaded = self.base.project.pages.filter(url="").values_list("key", "snapshot__url", "snippet")
        return {key: url or name for key, url, name in uploaded}

    def require_sound(self) -> None:
        """A screen shows these troubles beside its rows, but a file or a script would get wrong rows and no warning."""
        if self.base.stale:  # rows of the old order and of the new would be mixed
            raise GidError(say("The history is being put in order. Try again in a minute."))
        for heading in self.headings:
            if heading.problem:
                raise GidError(heading.problem)

    def table(self) -> Table:
        """For an export. It is read as one query, so a run that is going does not disturb it."""
        self.require_sound()
        own = [Column(it.name, it.type) for it in self.parameters]
        return Table([*own, *source_columns()] if own else [], self._rows())

    def _rows(self) -> Iterator[Row]:
        ids, zone = [it.pk for it in self.parameters], timezone.get_current_timezone()
        local_time = lru_cache(1024)(lambda second: moment_at(second * 1000).astimezone(zone))
        if connection.vendor == "sqlite":  # mapped, the whole database would come to count as this process's memory
            connection.cursor().execute("PRAGMA mmap_size=0")
        columns = [f"observation__{name}" for name in ("packed_values", "title", "url", "origin")]
        uploads = self._uploads
        for values, title, url, origin, seen in self._ordered().values_list(*columns, "seen").iterator(ROWS_A_FETCH):
            yield [*map(unpacked(values).get, ids), title or None, url or uploads.get(origin), local_time(seen // 1000)]


def source_columns() -> list[Column]:
    """Every export ends with these, and an import knows them again."""
    return [Column(_("Page")), Column(_("Source"), ValueType(Kind.URL)), Column(_("Collected at"), TIME)]


def _blanks_last(order: str) -> OrderBy:
    name = order.removeprefix("-")
    nulls_last = True if name.startswith("p") else None  # None lets an index give the order
    return OrderBy(F(name), descending=name != order, nulls_last=nulls_last)


def _end_of(text: str) -> datetime:
    return cast(datetime, span(text, TIME)[1]) if text.strip() else timezone.now()
