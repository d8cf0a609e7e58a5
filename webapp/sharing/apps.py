from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "webapp.sharing"

    def ready(self) -> None:
        from webapp.sharing import leaving  # noqa: F401 - it connects a receiver
