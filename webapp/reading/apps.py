from importlib import import_module

from django.apps import AppConfig


class ReadingConfig(AppConfig):
    name = "webapp.reading"

    def ready(self) -> None:
        import_module("webapp.reading.receivers")
