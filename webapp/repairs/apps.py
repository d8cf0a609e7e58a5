from importlib import import_module

from django.apps import AppConfig


class RepairsConfig(AppConfig):
    name = "webapp.repairs"

    def ready(self) -> None:
        import_module("webapp.repairs.receivers")
