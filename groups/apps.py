from django.apps import AppConfig
from django.core.signals import request_finished


class GroupsConfig(AppConfig):
    name = "groups"

    def ready(self) -> None:
        from corpus import events
        from groups import expert_index, knowledge, origins, refresh

        events.documents_analysed.subscribe(refresh.refresh_peers)
        events.people_changed.subscribe(refresh.on_people_changed)
        events.people_changed.subscribe(origins.sync_departments)
        events.people_changed.subscribe(expert_index.on_people_changed)
        request_finished.connect(knowledge.let_go)
