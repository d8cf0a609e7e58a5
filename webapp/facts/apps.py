from importlib import import_module

from django.apps import AppConfig


class FactsConfig(AppConfig):
    name = "webapp.facts"

    def ready(self) -> None:
        import_module("webapp.facts.receivers")
