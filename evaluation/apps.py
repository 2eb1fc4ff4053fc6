from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from annotation.events import item_finished
        from evaluation.lessons.starting import on_item_finished

        item_finished.subscribe(on_item_finished)
