"""What a collection has learned from its gold: a default method, an alpha or a contrast model.

Each outcome is a `Tuning` row. Every earlier one is kept, to go back to.
"""

from collections.abc import Mapping, Sequence

from django.db import transaction

from corpus.models import Collection, User
from corpus.pipeline import changed
from groups.knowledge import ACTIVE_TUNING, Knowledge
from groups.methods.contrast_model import ContrastModel
from groups.methods.table import GroupSettings
from groups.models import Tuning


def save_tuning(
    collection: Collection,
    name: str,
    *,
    method: str = "",
    model: bytes | None = None,
    alpha: float | None = None,
    learned_from: Mapping[str, Sequence[int]] | None = None,
    user: User | None = None,
) -> Tuning:
    return collection.tunings.create(
        name=name[:200],
        method=method and GroupSettings(method=method).method,
        model=model,
        model_version=ContrastModel.from_bytes(model).version if model else "",
        alpha=None if alpha is None else GroupSettings(alpha=float(alpha)).alpha,
        learned_from={kind: sorted(ids) for kind, ids in (learned_from or {}).items()},
        created_by=user,
    )


def active_tuning(collection: Collection) -> Tuning | None:
    return Knowledge(collection).tuning


@transaction.atomic
def activate_tuning(collection: Collection, tuning: Tuning | None) -> None:
    """None goes back to the shipped model and alpha."""
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    collection.tunings.filter(is_active=True).update(is_active=False)
    if tuning:
        collection.tunings.filter(pk=tuning.pk).update(is_active=True)
    changed(collection, ACTIVE_TUNING)
