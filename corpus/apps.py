from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        from corpus import events
        from corpus.people import refresh

        events.documents_changed.subscribe(refresh.on_documents_changed)
