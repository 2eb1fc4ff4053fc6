from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from common.human_work import dependant_rules
        from evaluation.dependants import dependants_of

        dependant_rules.append(dependants_of)
