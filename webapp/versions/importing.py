"""A spec from outside the project, a file or the library, becomes a class's next version."""

import re

from django.db import transaction
from msgspec.structs import replace

from accounts.models import User
from extraction.classes.signature import same_class, similarity
from extraction.messages import GidError, Message, say
from extraction.pages.page import Page
from extraction.repair.memory import MAX_PAGES, remember
from extraction.specs.apply import apply_spec
from extraction.specs.files import check_spec, load_spec
from extraction.specs.format import Spec
from extraction.specs.syntax import LITERAL
from webapp.marking.deriving import EVIDENCE_PAGES, as_parameter
from webapp.marking.jobs import start_sampling_items
from webapp.marking.models import SpecVersion
from webapp.marking.versions import save_version, teaching_of
from webapp.pages.classing import parsed_pages
from webapp.pages.models import PageClass
from webapp.pages.reopening import start_opening_again
from webapp.parameters.editing import accept_named
from webapp.parameters.models import MAX_UNIT, Parameter
from webapp.projects.models import Project
from webapp.versions.levels import levels, with_each_field


def import_spec(project: Project, data: bytes, author: User, page_class: PageClass | None = None) -> SpecVersion:
    """With no class, it goes to the one that its signature matches."""
    spec = load_spec(data)
    return adopt(page_class or _class_for(project, spec), spec, author, say("Imported from a file."))


def adopt(page_class: PageClass, spec: Spec, author: User, note: Message) -> SpecVersion:
    """Each field fills the parameter of its name, which is made if the project lacks it."""
    check_foreign(spec)
    pages = parsed_pages(page_class, MAX_PAGES)
    if not spec.steps and not any(apply_spec(spec, page) for page in pages):
        raise GidError(
            say("This spec finds nothing on the pages of “%(name)s”. Choose another class.", name=page_class)
        )
    spec = remember(replace(spec, signature=page_class.signature), pages)
    with transaction.atomic():
        parameters = _parameters(page_class.project, spec)
        typed = with_each_field(spec, lambda it: as_parameter(it, parameters[it.name], spec, pages))
        binding = {name: parameter.pk for name, parameter in parameters.items()}
        teaching = teaching_of(typed, binding)
        # The annotator is to show the spec as it came, not with Gid's guesses at the other parameters.
        teaching.page.looked_for = list(
            page_class.project.parameters.filter(accepted=True).values_list("pk", flat=True)
        )
        base_id = page_class.spec_version_id
        version = save_version(page_class, typed, binding, base_id=base_id, author=author, note=note, teaching=teaching)
        _open_what_it_reads(page_class, typed, pages)
    return version


def check_foreign(spec: Spec) -> None:
    """It will run with the project's sign-ins, so it may carry no secret in and none out."""
    check_spec(spec)
    if not any(level.fields for level in levels(spec)):
        raise GidError(say("This spec has no fields."))
    if len(levels(spec)) > 2:
        raise GidError(say("The site follows item pages one level deep. Run this spec with gid extract."))
    for level in levels(spec):
        if any(step.action == "type" and "password" in step.xpath.lower() for step in level.steps):
            raise GidError(say("A spec holds no secrets. Add the site's cookies in the project's settings instead."))
        if any(_builds_text(part.xpath) for part in (level.item and level.item.link, level.paging) if part):
            raise GidError(say("This spec builds addresses of its own, which could send a page's text elsewhere."))


def _builds_text(xpath: str) -> bool:
    """Two functions can mix a page's text into a literal. In a predicate they only choose among elements."""
    code = LITERAL.sub("", xpath)
    calls = re.finditer(r"(concat|translate)\s*\(", code)
    return any(code.count("[", 0, it.start()) == code.count("]", 0, it.start()) for it in calls)


def _class_for(project: Project, spec: Spec) -> PageClass:
    classes = list(project.classes.all())
    if not classes:
        raise GidError(say("Add the pages that this spec is for first."))
    best = max(classes, key=lambda it: similarity(it.signature, spec.signature))
    if len(classes) > 1 and not (spec.signature and same_class(best.signature, spec.signature)):
        raise GidError(say("No class of this project looks like the spec's pages. Choose one yourself."))
    return best


def _parameters(project: Project, spec: Spec) -> dict[str, Parameter]:
    parameters = {}
    for level in levels(spec):
        taken = set()
        for field in level.fields:
            parameter = parameters[field.name] = accept_named(project, field.name)
            if parameter.pk in taken:
                raise GidError(say("Two fields are named “%(name)s”. Rename one.", name=field.name))
            taken.add(parameter.pk)
            if not parameter.type_is_settled:
                parameter.kind, parameter.unit = field.type.kind, field.type.unit.replace("\0", "")[:MAX_UNIT]
                parameter.type_is_settled = True
                parameter.save()
    return parameters


def _open_what_it_reads(page_class: PageClass, spec: Spec, pages: list[Page]) -> None:
    """So that the annotator can show, and the user correct, all of it."""
    if spec.steps:
        start_opening_again(page_class.project, page_class.stored_pages()[:EVIDENCE_PAGES], spec.steps)
    if spec.item and pages:
        start_sampling_items(page_class, spec, spec.item.link, pages[0])
