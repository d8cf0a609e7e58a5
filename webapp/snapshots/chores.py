from webapp.clock import every
from webapp.queues import is_alive, wake
from webapp.snapshots.retention import tidy_store

JOB_ID = "tidy-store"


@every(3600)
def queue_tidying() -> None:
    if not is_alive("runs", JOB_ID):
        wake("runs", tidy_store, job_id=JOB_ID, timeout=3600)
