"""Connect with `@receiver(history_rebuilt)`, and take `project` and `**kwargs`."""

from django.dispatch import Signal

# Sent in a worker. The rows of runs that ended during the rebuild have only now taken their places in history.
history_rebuilt = Signal()
