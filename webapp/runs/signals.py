"""Connect with `@receiver(run_finished)` in an app's `receivers.py`, and take `run` and `**kwargs`."""

from django.dispatch import Signal

# Sent in a worker when a run has finished or has been cancelled. It is sent again after a retry of the run's failures,
# and if the worker dies on the way, so a receiver must do nothing twice. The project's next run waits for it.
run_finished = Signal()
