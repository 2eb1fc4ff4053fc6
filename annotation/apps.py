from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.blinding import documents_being_annotated
        from annotation.dependants import dependants_of
        from corpus.access import blinding_rules
        from corpus.human_work import dependant_rules

        blinding_rules.append(documents_being_annotated)
        dependant_rules.append(dependants_of)
