from django.db import transaction

from accounts.models import User
from extraction.messages import GidError, say
from webapp.repairs.jobs import redo_without
from webapp.repairs.models import Repair
from webapp.tasks.jobs import start_task
from webapp.versions.history import restore


def can_undo(repair: Repair) -> bool:
    current = repair.page_class.spec_version
    return repair.changed_spec and current is not None and current.spec == repair.after.spec


@transaction.atomic
def undo(repair: Repair, user: User) -> None:
    if not can_undo(repair):
        raise GidError(say("A newer version has been saved since. Look at it first."))
    restore(repair.before, user, base_id=repair.page_class.spec_version_id, note=say("The repair was undone."))
    start_task(repair.project, say("Undoing the repair…"), redo_without, "runs", version_id=repair.after_id)
