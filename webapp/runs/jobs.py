"""A job is one shift at a run: it holds one browser, works for about a minute, and hands over."""

from django.db import OperationalError
from django.db.models.functions import Now

from extraction.messages import GidError
from webapp.faults import OWN_FAULT
from webapp.runs.announcing import announce, is_early
from webapp.runs.closing import give_up_pending, leave
from webapp.runs.control import pause_run
from webapp.runs.disk import disk_full, is_disk_full
from webapp.runs.models import Run, Shift
from webapp.runs.staffing import DismissedError, heartbeat
from webapp.runs.working import Work

SLOW_IMPORTS = ("extraction.fetching.browser.rendering", "webapp.urls")  # the addresses are for the links in notices


def work_shift(shift_id: int) -> None:
    waiting = Shift.objects.filter(pk=shift_id, begun=False)
    shift = waiting.select_related("run__project").first()
    if shift is None or is_early(shift.run) or not waiting.update(begun=True, seen_at=Now()):
        return
    try:
        with heartbeat(shift):
            _serve(shift)
    except (DismissedError, Run.DoesNotExist):  # paused, cancelled or deleted meanwhile
        return
    except GidError as error:
        pause_run(shift.run, error.message)
    except OperationalError as error:
        if not is_disk_full(error):
            raise  # the database is away for a while, and the chore will revive the run as after any crash
        pause_run(shift.run, disk_full())
    except Exception:
        pause_run(shift.run, OWN_FAULT)
        raise


def _serve(shift: Shift) -> None:
    if shift.run.state == Run.State.CANCELLING:
        give_up_pending(shift)
    has_ended_it = Work(shift).go() if shift.run.state == Run.State.RUNNING else leave(shift)
    if has_ended_it:
        announce(shift)
