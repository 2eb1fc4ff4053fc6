"""After an upgrade, making again what an older summary, model or index made."""

from corpus.models import Collection
from groups.experts.indexing import refresh_index
from groups.models import Kind, StoredSegment, StoredSummary
from groups.search.segment import INDEX_VERSION
from groups.store.artefacts import NotReady
from groups.store.group_refresh import ranking_steps
from groups.store.refresh import refresh_peers
from groups.store.scope import Scope
from groups.store.summaries import summary_recipe


def lacks_rankings(collection: Collection) -> bool:
    """All rankings come of one model, so the directory and a group of each kind speak for all."""
    people, documents = Scope(collection, Kind.PERSON), Scope(collection, Kind.DOCUMENT)
    samples = [(scope, group) for scope in (people, documents) for group in scope.groups()[:1]]
    try:
        return any(ranking_steps(scope, group) for scope, group in [(people, None), *samples])
    except NotReady:
        return True


def catch_up() -> None:
    for collection in Collection.objects.all():
        summaries = StoredSummary.objects.filter(collection=collection)
        outdated = summaries.exclude(recipe=summary_recipe(collection))
        if summaries.exists() and (outdated.exists() or lacks_rankings(collection)):
            refresh_peers(collection)
        segments = StoredSegment.objects.filter(collection=collection)
        if segments.exclude(version=INDEX_VERSION).exists():
            refresh_index(collection)
