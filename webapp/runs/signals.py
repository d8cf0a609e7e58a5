"""Connect with `@receiver(run_finished)` in a module that workers load, and take `run` and `**kwargs`."""

from django.dispatch import Signal

# Sent once a run, in a worker, when it has finished or has been cancelled. A receiver's fault is only logged.
run_finished = Signal()
# Sent in its place when a run that had ended ends again, after a retry of its failures.
run_retried = Signal()
