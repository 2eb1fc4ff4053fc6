from django.apps import AppConfig


class GroupsConfig(AppConfig):
    name = "groups"

    def ready(self) -> None:
        from corpus import events
        from groups.store import refresh

        events.documents_analysed.subscribe(refresh.refresh_peers)
        events.people_changed.subscribe(refresh.on_people_changed)
