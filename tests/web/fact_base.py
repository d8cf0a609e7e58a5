"""A project whose runs are made up, so that a test says only what each run saw."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256

from extraction.fetching.errors import status_error
from extraction.specs.format import FORMAT, Field, Rows, Spec
from extraction.values.reading import read_value
from extraction.values.types import Kind, ValueType
from webapp.facts.recording import FactCell, PageRows, record_rows
from webapp.facts.selection import Selection
from webapp.marking.versions import save_version
from webapp.runs.models import Run
from webapp.runs.signals import run_finished

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
TEXT, NUMBER, DATE = ValueType(), ValueType(Kind.DECIMAL, decimal_mark=","), ValueType(Kind.DATE)


class Collector:
    """`fields` are types by name. With `in_row`, the spec is of a list and those fields are its rows' own."""

    def __init__(self, project, fields, in_row=()):
        self.project, self.types = project, fields
        self.parameters = {
            name: project.parameters.get_or_create(name=name, kind=type_.kind.value, unit=type_.unit)[0]
            for name, type_ in fields.items()
        }
        own = tuple(Field(name, type=type_, in_row=name in in_row) for name, type_ in fields.items())
        spec = Spec(FORMAT, own, Rows("//tr") if in_row else None)
        page_class = project.classes.create(name="pages", signature=())
        binding = {name: it.pk for name, it in self.parameters.items()}
        self.version = save_version(page_class, spec, binding, base_id=None, author=None)

    def start(self):
        run = self.project.runs.create(number=self.project.runs.count() + 1, previous=self.project.runs.first())
        run.parts.create(spec_version=self.version)
        return run

    def page_rows(self, run, url, rows, at):
        reason, rows = (status_error(rows).message, []) if isinstance(rows, int) else (None, rows)
        key, state = sha256(url.encode()).hexdigest(), "extracted" if rows else "failed" if reason else "empty"
        first = run.pages.get(url=url.partition("?page")[0]).pk if "?page" in url else None
        page = run.pages.create(part=run.parts.get(), url=url, key=key, state=state, reason=reason, first_id=first)
        run.tally(state, 1)
        cells = [
            {
                name: FactCell([text] if text else [], *read_value([text], type_, at), None, [])
                for (name, type_), text in zip(self.types.items(), row, strict=False)
            }
            for row in rows
        ]
        return PageRows(page, self.version, cells, at, "http", url.rpartition("/")[2].title())

    def run(self, pages, *, hour=None):
        """`pages` are rows of raw texts by address, or the status that a page fails with.

        An address with `?page` continues a list. Runs are an hour apart unless `hour` says otherwise.
        """
        run = self.start()
        at = START + timedelta(hours=run.number - 1 if hour is None else hour)
        record_rows(run, [self.page_rows(run, url, rows, at) for url, rows in pages.items()])
        run.state, run.finished_at = Run.State.FINISHED, at + timedelta(minutes=1)
        run.announced, run.row_count = True, run.observations.count()
        run.save()
        run_finished.send(Run, run=run)
        return run

    def column(self, name):
        return f"p{self.parameters[name].pk}"

    def rows(self, **asked):
        """The table without its three columns of origin."""
        return [tuple(row[:-3]) for row in Selection(self.project, asked).table().rows]
