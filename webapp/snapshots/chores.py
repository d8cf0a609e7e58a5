from webapp.clock import every
from webapp.queues import wake_once
from webapp.snapshots.retention import tidy_store


@every(3600)
def queue_tidying() -> None:
    wake_once("runs", tidy_store, timeout=3600)
