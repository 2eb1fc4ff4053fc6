from django.apps import AppConfig
from django.core.signals import request_finished


class GroupsConfig(AppConfig):
    name = "groups"

    def ready(self) -> None:
        from corpus import events
        from groups import departments
        from groups.experts import indexing
        from groups.store import memory, refresh

        events.documents_analysed.subscribe(refresh.refresh_peers)
        events.people_changed.subscribe(refresh.on_people_changed)
        events.people_changed.subscribe(departments.on_people_changed)
        events.people_changed.subscribe(indexing.on_people_changed)
        request_finished.connect(memory.let_go)
