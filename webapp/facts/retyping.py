"""A parameter's values are all of its present type: those read as another are read again from their raw text."""

import re
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from extraction.running.joining import all_fields
from extraction.values.amounts import plain_form
from extraction.values.reading import MAX_TYPED_CHARACTERS, read_value
from extraction.values.types import ValueType
from extraction.values.units import find_numbers
from webapp.facts.models import FactBase, Observation
from webapp.facts.stored import Values
from webapp.marking.models import SpecVersion
from webapp.parameters.models import Parameter

ROWS_ASKED_FOR_UNITS = 200
_WRITTEN_BY_US = re.compile(r"-?\d+\.\d+")  # an imported number's text is its value, spelt with a point


def note_types(base: FactBase, parameter_ids: Collection[int]) -> None:
    """Gives each new parameter its slot."""
    if new := set(parameter_ids) - set(base.types):
        base.types |= {it.pk: it.type for it in Parameter.objects.filter(project_id=base.project_id, pk__in=new)}
        base.save(update_fields=["types"])


def has_bare_numbers(parameter: Parameter) -> bool:
    """Its latest texts state no unit, so a new unit only gives the same numbers another caption."""
    latest = parameter.project.observations.order_by("-pk").values_list("traces", flat=True)[:ROWS_ASKED_FOR_UNITS]
    texts = {text for traces in latest if parameter.pk in traces for text in traces[parameter.pk].texts}
    units = {it.unit for text in texts for it in find_numbers(plain_form(text[:MAX_TYPED_CHARACTERS]))}
    return units == {""}


class Retyper:
    def __init__(self, base: FactBase, versions: Mapping[int, SpecVersion]) -> None:
        self._wanted, self._versions = base.types, versions
        self._read_as = {pk: _field_types(version) for pk, version in versions.items()}
        self._formats: dict[tuple[int, int], ValueType] = {}

    def bring_in_line(self, observation: Observation, values: Values, *, again: Collection[int] = ()) -> None:
        """Changes `values` and the reasons in the observation. `again` are parameters to read anew in any case."""
        version_id = observation.spec_version_id or 0
        read_as = self._read_as.get(version_id, {})
        for parameter in values.keys() & self._wanted.keys():
            wanted = self._wanted[parameter]
            if parameter in again or not _is_alike(read_as.get(parameter, wanted), wanted):
                trace = observation.traces[parameter]
                type_ = self._format(version_id, parameter)
                if not version_id and all(map(_WRITTEN_BY_US.fullmatch, trace.texts)):
                    type_ = replace(type_, decimal_mark=".")
                values[parameter], reason = read_value(trace.texts, type_, observation.time)
                observation.traces[parameter] = replace(trace, reason=reason)

    def _format(self, version_id: int, parameter: int) -> ValueType:
        """How the site writes such values: its spec knows, or the later one that was fitted to the new type."""
        if (version_id, parameter) not in self._formats:
            wanted, known = self._wanted[parameter], [self._read_as.get(version_id, {})]
            if version := self._versions.get(version_id):
                known += map(_field_types, SpecVersion.objects.filter(page_class=version.page_class_id or 0)[:1])
            fitting = (it[parameter] for it in known if parameter in it and _is_alike(it[parameter], wanted))
            self._formats[version_id, parameter] = next(fitting, wanted)
        return self._formats[version_id, parameter]


def _is_alike(one: ValueType, other: ValueType) -> bool:
    return one.kind is other.kind and one.unit == other.unit


def _field_types(version: SpecVersion) -> dict[int, ValueType]:
    return {version.binding[it.name]: it.type for it in all_fields(version.spec) if it.name in version.binding}
