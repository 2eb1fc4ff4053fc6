from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from corpus.access import fetch, signed_in
from corpus.models import Collection, Role
from evaluation.learning import adopt, findings_of, is_in_use, roll_back, start_lesson
from evaluation.models import Lesson
from kpsite.api.conventions import Input, Page, Paging, page_of
from kpsite.api.jobs import JobOut

router = Router(tags=["Learning"])


class LessonIn(Input):
    gold: str = Field("", description="One of the report choices; by default, the first.")
    split: str = ""


class LessonOut(Schema):
    id: int
    gold: str
    gold_label: str
    split: str
    campaign_id: int | None = Field(description="The campaign whose progress started it.")
    repeats_id: int | None = Field(description="The lesson whose model an upgrade outdated.")
    run_id: int | None = Field(description="The learned ranker's run, if it proved better.")
    created_at: datetime
    job: JobOut | None


class FindingOut(Schema):
    subject: str
    is_better: bool
    verdict: str
    current: float | None = Field(description="The mean of F1@5 and F1@10 of what was in use.")
    learned: float | None = Field(description="The same by cross-validation, after learning.")
    curve: list[tuple[int, float]] = Field(description="Items learned from, and the score.")


class LessonDetail(LessonOut):
    in_use: bool
    findings: list[FindingOut]

    @staticmethod
    def resolve_in_use(lesson: Lesson) -> bool:
        return is_in_use(lesson)

    @staticmethod
    def resolve_findings(lesson: Lesson) -> list[dict[str, Any]]:
        return [vars(each.trial) | {"subject": each.subject} for each in findings_of(lesson)]


@router.get("/collections/{collection_id}/lessons", response=Page[LessonOut])
def list_lessons(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    lessons = fetch(request, Collection, collection_id, Role.VIEWER).lessons
    return page_of(request, paging, lessons.select_related("job"))


@router.post("/collections/{collection_id}/lessons", response={202: LessonOut})
def learn_from_gold(request: HttpRequest, collection_id: int, body: LessonIn) -> Any:
    """For managers. A job learns, and adopts the model only if it beats the one in use."""
    collection = fetch(request, Collection, collection_id, Role.MANAGER)
    return Status(202, start_lesson(collection, user=signed_in(request), **body.dict()))


@router.get("/lessons/{lesson_id}", response=LessonDetail)
def get_lesson(request: HttpRequest, lesson_id: int) -> Any:
    return fetch(request, Lesson.objects.select_related("job"), lesson_id, Role.VIEWER)


@router.post("/lessons/{lesson_id}/adopt", response=LessonDetail)
def adopt_lesson(request: HttpRequest, lesson_id: int) -> Any:
    """For managers."""
    adopt(fetch(request, Lesson, lesson_id, Role.MANAGER), signed_in(request))
    return get_lesson(request, lesson_id)


@router.post("/lessons/{lesson_id}/roll-back", response=LessonDetail)
def roll_back_lesson(request: HttpRequest, lesson_id: int) -> Any:
    """For managers. Restores what was in use before."""
    roll_back(fetch(request, Lesson, lesson_id, Role.MANAGER), signed_in(request))
    return get_lesson(request, lesson_id)
