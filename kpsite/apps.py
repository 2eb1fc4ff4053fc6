from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "kpsite"

    def ready(self) -> None:
        # Tasks are sent through the Celery app, which `kpsite/__init__.py` must not import.
        import_module("kpsite.celery")
