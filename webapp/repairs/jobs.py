from contextlib import suppress

from django.db import transaction

from extraction.classes.signature import signature
from extraction.messages import say
from webapp.activity.recording import record
from webapp.marking.models import SpecVersion
from webapp.marking.versions import StaleVersionError, save_version
from webapp.pages.models import PageClass
from webapp.repairs.changed_pages import show_changed_pages
from webapp.repairs.mending import Mended, mend
from webapp.repairs.models import Repair
from webapp.repairs.redoing import read_again, withdraw_rows
from webapp.repairs.signals import repair_made
from webapp.runs.models import Run, RunPage, RunPart
from webapp.tasks.models import Task


def check_run(task: Task, run_id: int) -> None:
    run = task.project.runs.filter(pk=run_id).first()
    if run is None:
        return
    mended = {part: mend(part) for part in run.parts.select_related("spec_version")}
    broken = [part for part, it in mended.items() if it.spec != part.spec_version.spec]
    with transaction.atomic():
        repairs = [made for part, it in mended.items() if (made := _settle(run, part.spec_version, it))]
        if broken:
            withdraw_rows(run, broken)
            has_missed = any(_missed_pages(run, part, mended[part]) for part in broken)
            rerun = read_again(run, fetch=has_missed and run.state != Run.State.CANCELLED)
            Repair.objects.filter(pk__in=[it.pk for it in repairs]).update(rerun=rerun)
        for repair in repairs:  # in the same transaction, so that no repair goes untold
            repair_made.send_robust(Repair, repair=repair)


def redo_without(task: Task, version_id: int) -> None:
    """After an undo, the facts are to be as if there had been no repair."""
    run = task.project.runs.filter(finished_at__isnull=False).first()
    if run and (parts := list(run.parts.filter(spec_version=version_id))):
        with transaction.atomic():
            withdraw_rows(run, parts)
            read_again(run)


def _settle(run: Run, version: SpecVersion, mended: Mended) -> Repair | None:
    """None if there is nothing new to tell, or if somebody has saved a newer version meanwhile."""
    page_class = run.project.classes.filter(spec_version=version).first()
    if page_class is None:
        return None
    if not mended.findings:
        _drop_passed_questions(page_class, mended)
        return None
    asked = page_class.repairs.filter(after=version).exclude(state=Repair.State.PASSED)
    unsure = {it.parameter_id for it in mended.findings}
    if mended.spec == version.spec and any(unsure <= it.unsure for it in asked):
        return None
    with suppress(StaleVersionError):
        return _make_repair(run, page_class, version, mended)
    return None


def _make_repair(run: Run, page_class: PageClass, version: SpecVersion, mended: Mended) -> Repair:
    after = version
    if mended.spec != version.spec:
        note = say("Repaired by Gid after run %(number)s.", number=run.number)
        after = save_version(page_class, mended.spec, version.binding, base_id=version.pk, author=None, note=note)
    page_class.repairs.open().filter(before=version, after=version).update(state=Repair.State.CLOSED)
    repair = page_class.repairs.create(
        project=run.project,
        run=run,
        before=version,
        after=after,
        findings=mended.findings,
        signatures={depth: signature(next(iter(mended.samples[depth].values()))) for depth in mended.depths},
    )
    for depth in mended.depths:
        show_changed_pages(page_class, depth, mended.samples[depth])
    record(run.project.workspace, None, repair.summary, run.project)
    return repair


def _drop_passed_questions(page_class: PageClass, mended: Mended) -> None:
    """The spec works again as it is: the site showed something else only for a while."""
    current = page_class.spec_version_id
    for question in page_class.repairs.filter(before=current, after=current).exclude(state=Repair.State.PASSED):
        if all(mended.samples[depth] for depth in question.signatures):
            question.state = Repair.State.PASSED
            question.save(update_fields=["state"])
            for depth in question.signatures:
                show_changed_pages(page_class, depth, mended.samples[depth])


def _missed_pages(run: Run, part: RunPart, mended: Mended) -> bool:
    """A broken list leads nowhere, so its next pages and items were never stored. They are fetched, but only once."""
    old, new = part.spec_version.spec, mended.spec
    if 0 not in mended.depths or not (old.item or old.paging) or run.project.repairs.filter(rerun=run).exists():
        return False
    was_empty = any(page.state == RunPage.State.EMPTY for page in mended.samples[0])
    return was_empty or (old.paging, old.item and old.item.link) != (new.paging, new.item and new.item.link)
