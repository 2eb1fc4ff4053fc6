from typing import Any

from django.http import HttpRequest
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from corpus.access import fetch, signed_in
from corpus.models import Collection, Role
from groups.forms import HierarchyForm
from groups.knowledge import Knowledge
from groups.views.hierarchy import inputs_of, retrain
from kpsite.api.errors import cleaned
from kpsite.api.jobs import JobOut

router = Router(tags=["Hierarchies"])


class TrainingIn(Schema):
    drop_topics: bool = Field(False, description="Take the pairs from the collection again.")
    drop_vectors: bool = Field(False, description="Learn the vectors from the collection again.")
    seed: int | None = None


class HierarchyOut(Schema):
    topics_name: str
    vectors_name: str
    seed: int
    notice: str = Field(description="Why the last training gave no model.")
    held_out_auc: float | None = Field(description="Null until hScore has a network.")
    job: JobOut | None


@router.get("/collections/{collection_id}/hierarchy", response=HierarchyOut)
def get_hierarchy(request: HttpRequest, collection_id: int) -> Any:
    """For managers. What hScore learns from, and how well it has learned."""
    inputs = inputs_of(fetch(request, Collection, collection_id, Role.MANAGER))
    model = Knowledge(inputs.collection).hierarchy
    auc = model.report.held_out_auc if model and model.report else None
    return vars(inputs) | {"job": inputs.job, "held_out_auc": auc}


@router.post("/collections/{collection_id}/hierarchy", response={202: HierarchyOut})
def learn_hierarchy(
    request: HttpRequest,
    collection_id: int,
    body: Form[TrainingIn],
    topics: File[UploadedFile | None] = None,
    vectors: File[UploadedFile | None] = None,
) -> Any:
    """For managers. `topics` is a table of contents, a parent-child table or a SKOS file, and
    `vectors` a GloVe or word2vec text file. What is not sent stays as it was.
    """
    inputs = inputs_of(fetch(request, Collection, collection_id, Role.MANAGER))
    files = {"topics": topics, "vectors": vectors}
    sent = {"seed": inputs.seed} | body.dict(exclude_none=True)
    retrain(inputs, cleaned(HierarchyForm(inputs, data=sent, files=files)), signed_in(request))
    return Status(202, get_hierarchy(request, collection_id))
