from django.dispatch import Signal

# Sent in a worker, with `project`, once all of the project's documents have been read.
all_read = Signal()
