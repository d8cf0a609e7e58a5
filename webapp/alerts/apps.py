from importlib import import_module

from django.apps import AppConfig


class AlertsConfig(AppConfig):
    name = "webapp.alerts"

    def ready(self) -> None:
        import_module("webapp.alerts.receivers")
