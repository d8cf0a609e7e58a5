from importlib import import_module

from django.apps import AppConfig


class FeedsConfig(AppConfig):
    name = "webapp.feeds"

    def ready(self) -> None:
        import_module("webapp.feeds.receivers")
