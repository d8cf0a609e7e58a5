import gc
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.utils.module_loading import autodiscover_modules

from extraction.cli import OBJECTS_BETWEEN_COLLECTIONS
from extraction.language.words import lemma


class Command(BaseCommand):
    help = "Be a django-rq worker for the named queues, the first of them first."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queues", nargs="+", choices=list(settings.RQ_QUEUES))

    def handle(self, *args: object, **options: Any) -> None:
        # Each job is a fork, so what is loaded here is loaded once and not for every job.
        autodiscover_modules("jobs")
        lemma("словари")
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        call_command("rqworker", *options["queues"], verbosity=0, worker_class="webapp.launch.worker.TiedWorker")
