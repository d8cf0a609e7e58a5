"""Proposing the domain model from a project's pages."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from extraction.domain.model import Proposal, build_model
from extraction.language.folding import folded
from extraction.language.words import content_lemmas
from extraction.messages import say
from extraction.values.types import Kind
from webapp.marking.lists import is_data_list
from webapp.pages.models import ProjectPage
from webapp.parameters.models import MAX_NAME, MAX_UNIT, Parameter
from webapp.projects.models import Project
from webapp.reading.site_rules import pages_without_junk
from webapp.snapshots.store import load_page
from webapp.tasks.models import Task

PAGES_READ = 30
TICKED = 8
TICKED_SHARE_OF_BEST = 0.4
TICKED_SHARE_OF_PAGES = 0.3
ASKED_SHARE_OF_BEST = 0.25


def propose_parameters(task: Task) -> None:
    project = task.project
    entries = list(project.pages.filter(kept=True, snapshot__isnull=False).select_related("snapshot")[:500])
    is_fresh = not project.parameters.filter(touched=True).exists()
    proposed = propose_from(task, _each_class_in_turn(entries)[:PAGES_READ], tick=is_fresh)
    outdated = project.parameters.filter(touched=False).exclude(pk__in=[parameter.pk for parameter in proposed])
    # Once the user has worked on the model, a tick that they left standing is their decision too.
    (outdated if is_fresh else outdated.filter(accepted=False)).delete()


def propose_from(task: Task, entries: Sequence[ProjectPage], *, tick: bool) -> list[Parameter]:
    """What the user has decided on keeps its name, type and tick, and only gains evidence."""
    task.report(say("Reading the pages for parameters…"))
    entries = [it for it in entries if it.snapshot and not is_data_list(load_page(it.snapshot))]
    proposals = build_model(task.project.query, pages_without_junk(task.project, entries))
    # However long a list of properties is, nobody wants it without the price.
    price = next((it for it in proposals if it.type.kind == Kind.MONEY), None)
    parameters: dict[int, Parameter] = {}
    with transaction.atomic():
        known = by_spelling(task.project)
        # The columns of items' pages follow those of their list.
        first = max((it.position for it in known.values()), default=0) if entries and entries[0].is_item else 0
        for place, proposal in enumerate(proposals):
            name = proposal.name[:MAX_NAME]
            parameter = known.setdefault(folded(name), Parameter(project=task.project, name=name, accepted=False))
            if parameter.pk in parameters:
                continue
            if not parameter.touched:
                is_asked_for = _is_asked_for(proposal, proposals[0], task.project.query)
                is_best = is_asked_for or ((place < TICKED or proposal is price) and _is_strong(proposal, proposals[0]))
                parameter.accepted, parameter.variants = is_best if tick else parameter.accepted, proposal.variants
                parameter.position = first + (0 if is_asked_for or _names_the_page(proposal, entries) else place + 1)
            _take_evidence(parameter, proposal, entries)
            parameter.save()
            parameters[parameter.pk] = parameter
    return list(parameters.values())


def by_spelling(project: Project) -> dict[str, Parameter]:
    """Each parameter under its folded name, and under the labels that the user left merged into it."""
    parameters = list(project.parameters.all())
    variants = {folded(variant): it for it in parameters if it.touched for variant in it.variants}
    return variants | {folded(it.name): it for it in parameters}


def _is_strong(proposal: Proposal, best: Proposal) -> bool:
    is_usual = len(proposal.pages) >= TICKED_SHARE_OF_PAGES * len(best.pages)
    return is_usual and proposal.score >= TICKED_SHARE_OF_BEST * best.score


def _is_asked_for(proposal: Proposal, best: Proposal, query: str) -> bool:
    """A label that repeats the query ranks low, but a table of «курсы валют» is no use without «курс»."""
    words = set(content_lemmas(proposal.name))
    return bool(words) and words <= set(content_lemmas(query)) and proposal.score >= ASKED_SHARE_OF_BEST * best.score


def _names_the_page(proposal: Proposal, entries: Sequence[ProjectPage]) -> bool:
    """A table reads best with that column first."""
    examples = proposal.examples if proposal.type.kind == Kind.TEXT else []
    return any(entry.title.startswith(example) for entry in entries for example in examples)


def _take_evidence(parameter: Parameter, proposal: Proposal, entries: Sequence[ProjectPage]) -> None:
    parameter.examples, parameter.sites = proposal.examples, proposal.sites
    parameter.page_ids = [entries[place].pk for place in proposal.pages]
    if not parameter.type_is_settled:
        parameter.kind, parameter.unit = proposal.type.kind, proposal.type.unit[:MAX_UNIT]


def _each_class_in_turn(entries: list[ProjectPage]) -> list[ProjectPage]:
    """So that one large class does not crowd out the other sites."""
    seen: Counter[tuple[int | None, bool]] = Counter()
    turns = {}
    for entry in entries:
        turns[entry.pk] = seen[entry.page_class_id, entry.is_item]
        seen[entry.page_class_id, entry.is_item] += 1
    return sorted(entries, key=lambda entry: turns[entry.pk])
