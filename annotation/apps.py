from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.blindness import documents_being_annotated
        from annotation.dependants import dependants_of
        from common.human_work import dependant_rules
        from corpus.access import blinding_rules

        blinding_rules.append(documents_being_annotated)
        dependant_rules.append(dependants_of)
