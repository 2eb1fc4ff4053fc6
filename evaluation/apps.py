from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from annotation.events import item_finished
        from corpus.events import models_checked
        from corpus.human_work import dependant_rules
        from evaluation.dependants import dependants_of
        from evaluation.lessons.starting import on_item_finished
        from evaluation.lessons.upgrading import on_models_checked

        item_finished.subscribe(on_item_finished)
        models_checked.subscribe(on_models_checked)
        dependant_rules.append(dependants_of)
