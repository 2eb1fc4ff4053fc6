from django.apps import AppConfig


class ExtractionConfig(AppConfig):
    name = "extraction"

    def ready(self) -> None:
        from corpus import events
        from extraction import search
        from extraction.refresh import on_document_typed, on_documents_changed, refresh

        events.documents_changed.subscribe(search.on_documents_changed)
        events.documents_changed.subscribe(on_documents_changed)
        events.document_typed.subscribe(on_document_typed)
        events.stop_phrases_changed.subscribe(refresh)
