from django.apps import AppConfig
from django.core.signals import request_finished


class GroupsConfig(AppConfig):
    name = "groups"

    def ready(self) -> None:
        from groups import knowledge

        request_finished.connect(knowledge.let_go)
