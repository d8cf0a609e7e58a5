"""One spec version tried on a sample of a run's pages. Nothing is written here."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from extraction.classes.signature import same_class, signature
from extraction.pages.page import Page
from extraction.records.paging import find_paging
from extraction.records.steps import spread
from extraction.repair.drift import drifted_fields
from extraction.repair.memory import MAX_PAGES, remember
from extraction.repair.repair import Verdict, repair
from extraction.running.reading import next_url
from extraction.specs.apply import apply_spec
from extraction.specs.format import Field, Spec
from webapp.marking.lists import item_link, item_urls
from webapp.marking.models import SpecVersion
from webapp.pages.classing import parsed_pages
from webapp.repairs.models import Finding, Repair
from webapp.runs.models import RunPage, RunPart
from webapp.snapshots.store import load_page
from webapp.versions.levels import levels, with_level

Sample = dict[RunPage, Page]


@dataclass
class Mended:
    spec: Spec
    samples: list[Sample] = field(default_factory=list)  # by depth
    findings: list[Finding] = field(default_factory=list)

    @property
    def depths(self) -> set[int]:
        """Of the pages that have changed."""
        return {it.depth for it in self.findings}


def mend(part: RunPart) -> Mended:
    version = part.spec_version
    mended = Mended(version.spec)
    for depth, level in enumerate(levels(version.spec)):
        mended.samples.append(_sample(part, depth))
        if pages := list(mended.samples[depth].values()):
            new, verdicts = _mended_level(level, _watched(version, depth, pages[0]), pages)
            mended.spec = with_level(mended.spec, depth, new)
            mended.findings += [
                Finding(version.binding[name], depth, it.state != "unsure", it.before, it.after)
                for name, it in verdicts.items()
            ]
    return mended


def _sample(part: RunPart, depth: int) -> Sample:
    """Pages that loaded well, but not the empty one at which a list's paging ends."""
    loaded = part.run.pages.filter(part=part, depth=depth, state__in=(RunPage.State.EXTRACTED, RunPage.State.EMPTY))
    usable = loaded.exclude(url="").exclude(snapshot=None).exclude(state=RunPage.State.EMPTY, first_id__isnull=False)
    ids = spread(list(usable.values_list("pk", flat=True)), MAX_PAGES)
    taken = RunPage.objects.filter(pk__in=ids).select_related("snapshot")
    return {it: load_page(it.snapshot) for it in taken if it.snapshot}


def _left_alone(version: SpecVersion, depth: int, page: Page) -> set[str]:
    """The fields whose repair the user has undone, for as long as they and the site's design stay as they were."""
    names = set()
    for undone in Repair.objects.filter(page_class=version.page_class_id, state=Repair.State.UNDONE):
        if depth in undone.signatures and same_class(undone.signatures[depth], signature(page)):
            ids = {it.parameter_id for it in undone.findings}
            then = [it.paths for it in levels(undone.before.spec)[depth].fields]
            now = levels(version.spec)[depth].fields
            names |= {it.name for it in now if version.binding[it.name] in ids and it.paths in then}
    return names


def _watched(version: SpecVersion, depth: int, page: Page) -> Spec:
    """Only a field with a memory is ever suspected. One that came with none gets it from the annotator's pages."""
    level, left_alone = levels(version.spec)[depth], _left_alone(version, depth, page)
    fields = level.fields
    if version.page_class and not all(it.memory for it in fields):
        recalled = remember(level, parsed_pages(version.page_class, MAX_PAGES, items=depth > 0)).fields
        fields = tuple(it if it.memory else other for it, other in zip(fields, recalled, strict=True))
    return replace(level, fields=tuple(replace(it, memory=None) if it.name in left_alone else it for it in fields))


def _mended_level(old: Spec, watched: Spec, pages: list[Page]) -> tuple[Spec, dict[str, Verdict]]:
    if not drifted_fields(watched, pages):
        return old, {}
    repaired = repair(watched, pages)
    fields, verdicts = [], {}
    for was, now in zip(old.fields, repaired.spec.fields, strict=True):
        is_same = now.paths == was.paths and not (now.in_row and repaired.spec.rows != old.rows)
        is_harmless = not now.paths and _finds_nothing(was, repaired.spec, pages)
        fields.append(was if is_same or is_harmless else now)
        if now.memory and not (is_same and now.paths):
            verdicts[now.name] = repaired.verdicts[now.name]
    if all(it.state == "unsure" for it in verdicts.values()):
        return replace(old, fields=tuple(fields)), verdicts
    return _with_links_mended(replace(repaired.spec, fields=tuple(fields)), pages[0]), verdicts


def _finds_nothing(lost: Field, spec: Spec, pages: list[Page]) -> bool:
    """Then its paths do no harm, and work again by themselves if the site was only down for a while."""
    return not any(apply_spec(replace(spec, fields=(lost,)), page) for page in pages)


def _with_links_mended(spec: Spec, page: Page) -> Spec:
    """A redesign that moved the values may have moved the items' links and the next page's too."""
    if spec.item and not item_urls(spec, spec.item.link, page) and (link := item_link(spec, page, None)):
        spec = replace(spec, item=replace(spec.item, link=link))
    is_lost = spec.paging and spec.paging.by == "link" and not next_url(spec, page)
    if spec.paging and is_lost and (paging := find_paging(page)):
        spec = replace(spec, paging=replace(paging, max_pages=spec.paging.max_pages))
    return spec
