"""Connect with `@receiver(repair_made)`, and take `repair` and `**kwargs`."""

from django.dispatch import Signal

# Sent once a repair, in a worker. Its `summary`, `needs_user` and `get_absolute_url()` are what to tell the owner.
repair_made = Signal()
