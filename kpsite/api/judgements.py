"""A person's decisions on phrases: reviewing a document alone, or annotating in a campaign."""

from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest
from ninja import Field, Query, Router, Schema

from annotation.blindness import visible_items
from annotation.claims import next_annotation, show_suggestions
from annotation.judgements import own_annotations, record, review_of, sheet_of
from annotation.labels.sheet import KINDS, SheetCommand
from annotation.models import Annotation, Campaign, Stage
from annotation.views.workbench import fetch_own
from corpus.access import access_of, fetch, is_blinded, signed_in
from corpus.models import Document, Role
from kpsite.api.conventions import NO_CONTENT, Input, Page, Paging, page_of

router = Router(tags=["Judgements"])

ActionKind: Any = Literal[KINDS]
MOST_ACTIONS = 500


class ActionIn(Input):
    kind: ActionKind
    phrase: str = ""
    other: str = Field("", description="The new wording, the phrase to join, or a flag's comment.")
    id: str | None = Field(None, description="An action sent twice with one id is applied once.")


class ActionsIn(Input):
    actions: list[ActionIn] = Field(min_length=1, max_length=MOST_ACTIONS)

    def commands(self) -> list[SheetCommand]:
        return [SheetCommand.from_dict(action.dict(exclude_none=True)) for action in self.actions]


class RowOut(Schema):
    phrase: str
    verdict: Literal["accepted", "rejected", ""]
    added: bool
    replaces: str
    joined_to: str


class AnnotationOut(Schema):
    id: int
    label: str
    document_ids: list[int] = Field(description="The texts that the item is about.")
    stage: Stage
    comment: str
    phrases: list[RowOut] = Field(description="Suggestions and added phrases, with your verdicts.")
    keyphrases: list[list[str]] = Field(description="What you accepted, each with its variants.")
    refusals: list[str] = Field(description="Why any action was refused. The others were applied.")


class JudgementOut(Schema):
    phrase: str
    accepted: bool
    replaces: str
    joined_to: str


class WorkOut(Schema):
    id: int
    item_id: int
    label: str = Field(validation_alias="item.label")
    document_id: int | None = Field(validation_alias="item.document_id")
    person_id: int | None = Field(validation_alias="item.person_id")
    annotator: str
    stage: Stage
    judgements: list[JudgementOut]


def shown(annotation: Annotation, commands: list[SheetCommand] | None = None) -> dict[str, Any]:
    refusals = record(annotation, commands) if commands else []
    sheet, item = sheet_of(annotation), annotation.item
    return vars(annotation) | {
        "label": item.label,
        "document_ids": item.documents.values_list("pk", flat=True),
        "phrases": sheet.rows(),
        "keyphrases": sheet.keyphrases(),
        "refusals": refusals,
    }


def reviewable(request: HttpRequest, document_id: int) -> Document:
    document = fetch(request, Document.objects.listed(), document_id, Role.ANNOTATOR)
    if is_blinded(request.user, document):
        raise PermissionDenied("You annotate this document in an open campaign. Judge it there.")
    return document


@router.get("/documents/{document_id}/review", response=AnnotationOut)
def get_review(request: HttpRequest, document_id: int) -> Any:
    """Your own review of a document, outside any campaign."""
    items = reviewable(request, document_id).items.reviewed_alone()
    if not (review := own_annotations(signed_in(request)).filter(item__in=items).first()):
        raise Http404
    return shown(review)


@router.post("/documents/{document_id}/review", response=AnnotationOut)
def review_document(request: HttpRequest, document_id: int, body: ActionsIn) -> Any:
    """For annotators. After the action `finish`, the review counts as the gold `reviewed`."""
    document, commands = reviewable(request, document_id), body.commands()
    return shown(review_of(document, signed_in(request)), commands)


@router.post("/campaigns/{campaign_id}/next", response={200: AnnotationOut, 204: None})
def claim_next_item(request: HttpRequest, campaign_id: int) -> Any:
    """What you left unfinished, or else a new item. The answer is empty when none is left."""
    campaign = fetch(request, Campaign, campaign_id, Role.ANNOTATOR)
    annotation = next_annotation(campaign, signed_in(request))
    return shown(annotation) if annotation else NO_CONTENT


@router.get("/annotations/{annotation_id}", response=AnnotationOut)
def get_annotation(request: HttpRequest, annotation_id: int) -> Any:
    """Only your own."""
    show_suggestions(annotation := fetch_own(request, annotation_id))
    return shown(annotation)


@router.post("/annotations/{annotation_id}/actions", response=AnnotationOut)
def annotate(request: HttpRequest, annotation_id: int, body: ActionsIn) -> Any:
    return shown(fetch_own(request, annotation_id), body.commands())


@router.get("/campaigns/{campaign_id}/annotations", response=Page[WorkOut])
def list_annotations(request: HttpRequest, campaign_id: int, paging: Query[Paging]) -> Any:
    """Your own. Curators also get everyone's finished ones, for items that they do not annotate."""
    campaign, user = fetch(request, Campaign, campaign_id, Role.ANNOTATOR), signed_in(request)
    visible = Q(user=user)
    if access_of(request).curate:
        visible |= Q(item__in=visible_items(campaign, user), stage=Stage.FINISHED)
    found = Annotation.objects.filter(visible, item__campaign=campaign).order_by("pk")
    return page_of(request, paging, found.select_related("item").prefetch_related("judgements"))
