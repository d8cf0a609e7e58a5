"""The rules for cleaning a site, which all the projects of a workspace share."""

from collections.abc import Collection, Sequence

from django.db import transaction
from msgspec.structs import replace

from accounts.models import Workspace
from extraction.messages import GidError
from extraction.pages.page import Page, site_of
from extraction.reading.junk import without_junk
from extraction.reading.rules import SiteRules
from extraction.reading.template import MOST_PAGES
from webapp.pages.models import ProjectPage
from webapp.projects.models import Project
from webapp.reading.models import Document, Documents, SiteCleaning
from webapp.snapshots.store import load_page


def site_key(entry: ProjectPage) -> str:
    url = entry.url or (entry.snapshot.url if entry.snapshot else "")
    return site_of(url)[:300] or f"class {entry.page_class_id}"


def rules_of(workspace_id: int, site: str) -> SiteRules:
    cleaning = SiteCleaning.objects.filter(workspace=workspace_id, site=site).first()
    return cleaning.rules if cleaning else SiteRules()


def refine(workspace_id: int, site: str) -> None:
    """Study the site again if it has more pages than last time."""
    from extraction.reading.proposing import learn_rules

    cleaning, _ = SiteCleaning.objects.get_or_create(workspace_id=workspace_id, site=site)
    stored = _documents(cleaning)
    samples = [it.snapshot for it in stored.select_related("snapshot")[:MOST_PAGES] if it.snapshot]
    if len(samples) <= max(cleaning.studied, 1):
        return
    try:
        learned = learn_rules([load_page(snapshot) for snapshot in samples], cleaning.rules)
    except GidError:  # the pages are copies of one another, so generic cleaning serves
        learned = SiteRules()
    proposed = replace(learned, blocks=tuple(block for block in learned.blocks if not block.by_user))
    with transaction.atomic():
        SiteCleaning.objects.filter(pk=cleaning.pk).update(proposed=proposed, studied=len(samples))
        stored.read_again()


@transaction.atomic
def flip(document: Document, block_id: str) -> None:
    cleaning = _locked(document)
    _decide(cleaning, cleaning.rules.flipped(block_id))


@transaction.atomic
def confirm(document: Document, block_ids: Collection[str]) -> None:
    cleaning = _locked(document)
    blocks = (replace(block, by_user=True) if block.id in block_ids else block for block in cleaning.rules.blocks)
    _decide(cleaning, SiteRules(tuple(blocks)))


@transaction.atomic
def forget_decisions(document: Document) -> None:
    cleaning = _locked(document)
    cleaning.studied = 0
    _decide(cleaning, SiteRules())


def carry_rules(project: Project, target: Workspace) -> None:
    """Before the project moves. What the target has already decided about a block stays."""
    for old in project.workspace.cleanings.filter(site__in=project.documents.values("site")):
        new, _ = target.cleanings.get_or_create(site=old.site)
        # A sample may quote a page of a project that stays behind.
        carried = (replace(block, sample="") for block in old.decided)
        new.decided, new.studied = list({block.id: block for block in (*carried, *new.decided)}.values()), 0
        new.save()
    project.documents.exclude(snapshot=None).read_again()


def pages_without_junk(project: Project, entries: Sequence[ProjectPage]) -> list[Page]:
    """Only what a person called junk goes: a price or a table can look like junk to a model of articles."""
    cleanings = project.workspace.cleanings.filter(site__in={site_key(entry) for entry in entries})
    rules = {cleaning.site: cleaning.rules for cleaning in cleanings}
    return [without_junk(load_page(it.snapshot), rules.get(site_key(it), SiteRules())) for it in entries if it.snapshot]


def _documents(cleaning: SiteCleaning) -> Documents:
    return Document.objects.filter(project__workspace=cleaning.workspace_id, site=cleaning.site).exclude(snapshot=None)


def _locked(document: Document) -> SiteCleaning:
    rows = SiteCleaning.objects.select_for_update()
    return rows.get_or_create(workspace_id=document.project.workspace_id, site=document.site)[0]


def _decide(cleaning: SiteCleaning, rules: SiteRules) -> None:
    cleaning.decided = [block for block in rules.blocks if block.by_user]
    cleaning.save(update_fields=["decided", "studied"])
    _documents(cleaning).read_again()
