from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from annotation.judgements import item_finished
        from common.human_work import dependant_rules
        from corpus.events import models_checked
        from evaluation.dependants import dependants_of
        from evaluation.refresh import on_item_finished, on_models_checked

        item_finished.subscribe(on_item_finished)
        models_checked.subscribe(on_models_checked)
        dependant_rules.append(dependants_of)
