from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.blinding import documents_being_annotated
        from corpus.access import blinding_rules

        blinding_rules.append(documents_being_annotated)
