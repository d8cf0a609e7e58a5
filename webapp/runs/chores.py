from django.db import transaction
from django.db.models.functions import Now
from django_rq import get_queue

from webapp.clock import every
from webapp.runs.models import Run, Shift
from webapp.runs.staffing import LONGEST_SILENCE, dismiss, hire, show_life


@every(1)
def revive_runs() -> None:
    """Frees the pages of workers that died, and queues again the jobs that Redis lost."""
    silent = Shift.objects.filter(seen_at__lt=Now() - LONGEST_SILENCE)
    for shift in silent.all():
        if not shift.begun and get_queue(shift.queue).get_job_position(shift.job_id) is not None:
            show_life(shift)
            continue
        with transaction.atomic():
            run = Run.locked(shift.run_id)
            if silent.filter(pk=shift.pk).exists():
                dismiss(shift, crashed=True)
                if run.needs_worker:
                    hire(run)
