"""What stored output was made with, and so which documents need it made again.

Stop phrases are no part of a recipe: `extraction.stop_phrases` outdates the texts that hold them.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from common.errors import InputError
from corpus.models import Collection, Document
from corpus.readers.record import Record
from extraction import methods
from extraction.methods import DEFAULT_METHOD, Settings, get_method
from extraction.models import Run
from extraction.ranker.analysis import ANALYSIS_VERSION
from extraction.text.document import ParsedDocument

# A batch takes about a second, whether it holds abstracts or full papers.
CHARACTERS_A_BATCH = 800_000
LARGEST_BATCH = 200


def recipe_of(*ingredients: object) -> str:
    return hashlib.blake2b(json.dumps(ingredients).encode(), digest_size=16).hexdigest()


def analysis_recipe() -> str:
    # The empty list stands where stop phrases once did, so that stored analyses stay current.
    return recipe_of(ANALYSIS_VERSION, [])


def stop_phrases_of(collection: Collection) -> tuple[str, ...]:
    return Settings.from_dict({"stop_phrases": collection.stop_phrases}).stop_phrases


def settings_of(run: Run, **changes: object) -> Settings:
    return Settings.from_dict(
        run.settings | {"stop_phrases": run.collection.stop_phrases} | changes
    )


@dataclass(frozen=True)
class Extractor:
    extract: Callable[[Record | ParsedDocument], methods.Result]
    recipe: str


def extractor_of(run: Run, **changes: object) -> Extractor:
    """The run's method, ready to use. `changes` override its settings, as in `top=50`."""
    return _extractor(run.pk, run.created_at, run.method, settings_of(run, **changes))


@lru_cache(maxsize=8)
def _extractor(run_id: int, created_at: object, name: str, settings: Settings) -> Extractor:
    # A model is fitted once and never changes. The time of creation guards against a reused id.
    stored = Run.objects.values_list("model", flat=True).get(pk=run_id)
    method, model = get_method(name), bytes(stored) if stored else None
    made = method.provenance(settings, model)
    # By name, and only those that the method reads, so that a new setting outdates nothing else.
    read = sorted(pair for pair in made.settings.items() if pair[0] != "stop_phrases")
    return Extractor(method.extractor(settings, model), recipe_of(made.model_version, read))


def can_run(run: Run) -> bool:
    """Only a learned ranker's model is tied to a version. Other methods are left unloaded."""
    try:
        if run.method == DEFAULT_METHOD and not run.is_automatic:
            extractor_of(run)
    except InputError:
        return False
    return True


def lacking(documents: QuerySet[Document], output: QuerySet, recipe: str) -> QuerySet[Document]:
    current = output.filter(document=OuterRef("pk"), digest=OuterRef("digest"), recipe=recipe)
    return documents.exclude(Exists(current)).order_by("pk")


def batch_size_for(documents: QuerySet[Document]) -> int:
    lengths = [len(document.text) for document in documents[:20]]
    return max(1, min(LARGEST_BATCH, CHARACTERS_A_BATCH * len(lengths) // max(1, sum(lengths))))


@contextmanager
def unchanged(documents: Sequence[Document]) -> Iterator[set[int]]:
    """A transaction, with the ids of those documents that were not edited or deleted meanwhile."""
    digests = {document.pk: document.digest for document in documents}
    with transaction.atomic():
        locked = Document.objects.select_for_update(no_key=True).filter(pk__in=digests)
        now = locked.order_by("pk").values_list("pk", "digest")
        yield {pk for pk, digest in now if digests[pk] == digest}
