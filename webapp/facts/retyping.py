"""A parameter's values are all of its present type: those read as another are read again from their raw text."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from extraction.running.joining import all_fields
from extraction.values.reading import read_value
from extraction.values.types import ValueType
from webapp.facts.models import FactBase, Observation
from webapp.facts.stored import Values
from webapp.marking.models import SpecVersion
from webapp.parameters.models import Parameter


def note_types(base: FactBase, parameter_ids: Collection[int]) -> None:
    """Gives each new parameter its slot."""
    if new := set(parameter_ids) - set(base.types):
        base.types |= {it.pk: it.type for it in Parameter.objects.filter(project_id=base.project_id, pk__in=new)}
        base.save(update_fields=["types"])


class Retyper:
    def __init__(self, base: FactBase, versions: Mapping[int, SpecVersion]) -> None:
        self._wanted = base.types
        self._read_as = {pk: _field_types(version) for pk, version in versions.items()}

    def bring_in_line(self, observation: Observation, values: Values, *, again: Collection[int] = ()) -> None:
        """Changes `values` and the reasons in the observation. `again` are parameters to read anew in any case."""
        read_as = self._read_as.get(observation.spec_version_id or 0, {})
        for parameter in values:
            wanted = self._wanted.get(parameter)
            own = read_as.get(parameter, wanted)
            if own and wanted and (parameter in again or own.kind is not wanted.kind or own.unit != wanted.unit):
                trace = observation.traces[parameter]
                type_ = replace(own, kind=wanted.kind, unit=wanted.unit)
                values[parameter], reason = read_value(trace.texts, type_, observation.time)
                observation.traces[parameter] = replace(trace, reason=reason)


def _field_types(version: SpecVersion) -> dict[int, ValueType]:
    return {version.binding[it.name]: it.type for it in all_fields(version.spec) if it.name in version.binding}
