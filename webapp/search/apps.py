from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SearchConfig(AppConfig):
    name = "webapp.search"

    def ready(self) -> None:
        post_migrate.connect(_install_index, sender=self)


def _install_index(**_: Any) -> None:
    """Not in a migration: the index is lost whenever its table is made anew, as by a restore or a change in SQLite."""
    from webapp.search.engines import install

    install()
