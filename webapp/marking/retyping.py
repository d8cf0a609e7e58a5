"""A parameter's new type or unit reaches every spec that fills it."""

from msgspec.structs import replace

from accounts.models import User
from extraction.messages import say
from extraction.running.joining import all_fields
from extraction.specs.format import Spec
from webapp.marking.deriving import EVIDENCE_PAGES, as_parameter
from webapp.marking.models import SpecVersion
from webapp.marking.versions import save_version
from webapp.pages.classing import parsed_pages
from webapp.pages.models import PageClass
from webapp.parameters.models import Parameter


def retype_specs(parameter: Parameter, author: User) -> None:
    for page_class in parameter.project.classes.select_related("spec_version"):
        if (version := page_class.spec_version) and parameter.pk in version.binding.values():
            _retype(page_class, version, parameter, author)


def unit_in_labels(parameter: Parameter) -> str:
    """What the parameter's bare numbers will be converted from, once its specs have its present type."""
    for page_class in parameter.project.classes.select_related("spec_version"):
        if (version := page_class.spec_version) and (names := _field_names(version, parameter)):
            fields = all_fields(_retyped(version.spec, names, parameter, page_class, items=False))
            if unit := next((it.type.bare_unit for it in fields if it.name in names), ""):
                return unit
    return ""


def in_present_types(page_class: PageClass, version: SpecVersion, author: User) -> SpecVersion:
    """For an old version that has become the class's own again: the changes of type since then are made once more."""
    types = {version.binding.get(it.name): it.type for it in all_fields(version.spec)}
    for parameter in page_class.project.parameters.filter(pk__in=version.binding.values()):
        own = types.get(parameter.pk, parameter.type)
        if (own.kind, own.unit) != (parameter.kind, parameter.unit):
            version = _retype(page_class, version, parameter, author)
    return version


def _retype(page_class: PageClass, old: SpecVersion, parameter: Parameter, author: User) -> SpecVersion:
    spec = _retyped(old.spec, _field_names(old, parameter), parameter, page_class, items=False)
    note = say("The type of “%(name)s” changed.", name=parameter)
    new = save_version(page_class, spec, old.binding, base_id=old.pk, author=author, note=note, teaching=old.teaching)
    page_class.drafts.filter(base=old).update(base=new)  # nothing that a draft holds is outdated by this
    return new


def _field_names(version: SpecVersion, parameter: Parameter) -> set[str]:
    return {name for name, parameter_id in version.binding.items() if parameter_id == parameter.pk}


def _retyped(spec: Spec, names: set[str], parameter: Parameter, page_class: PageClass, *, items: bool) -> Spec:
    pages = parsed_pages(page_class, EVIDENCE_PAGES, items=items)
    fields = tuple(as_parameter(it, parameter, spec, pages) if it.name in names else it for it in spec.fields)
    item = spec.item and replace(spec.item, spec=_retyped(spec.item.spec, names, parameter, page_class, items=True))
    return replace(spec, fields=fields, item=item)
