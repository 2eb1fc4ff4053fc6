from django.apps import AppConfig


class GroupsConfig(AppConfig):
    name = "groups"

    def ready(self) -> None:
        from corpus import events
        from groups import departments
        from groups.experts import indexing
        from groups.store import refresh

        events.documents_analysed.subscribe(refresh.refresh_peers)
        events.people_changed.subscribe(refresh.on_people_changed)
        events.people_changed.subscribe(departments.on_people_changed)
        events.people_changed.subscribe(indexing.on_people_changed)
