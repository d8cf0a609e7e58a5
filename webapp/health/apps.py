from importlib import import_module

from django.apps import AppConfig


class HealthConfig(AppConfig):
    name = "webapp.health"

    def ready(self) -> None:
        import_module("webapp.health.keeping")
