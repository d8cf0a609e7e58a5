import time

from django.core.management import BaseCommand
from django.utils.module_loading import autodiscover_modules

from webapp.clock import do_due_chores


class Command(BaseCommand):
    help = "Start scheduled runs, and queue again the work that a crash dropped. Runs until it is interrupted."
    requires_system_checks = []

    def handle(self, *args: object, **options: object) -> None:
        autodiscover_modules("chores")
        while True:
            do_due_chores()
            time.sleep(0.5)
