"""After an upgrade, making again what an older summary, model or index made."""

from corpus.models import Collection
from groups.expert_index import refresh_index
from groups.knowledge import NotReady
from groups.members import Scope
from groups.membership import picked_by_rule
from groups.models import Kind, Origin, StoredSegment, StoredSummary
from groups.refresh import ranking_steps, refresh_groups, refresh_peers, summary_recipe
from groups.search.index import INDEX_VERSION


def lacks_rankings(collection: Collection) -> bool:
    """All rankings come of one model, so the directory and a group of each kind speak for all."""
    people, documents = Scope(collection, Kind.PERSON), Scope(collection, Kind.DOCUMENT)
    samples = [(scope, group) for scope in (people, documents) for group in scope.groups()[:1]]
    try:
        return any(ranking_steps(scope, group) for scope, group in [(people, None), *samples])
    except NotReady:
        return True


def catch_up(collection: Collection) -> None:
    summaries = StoredSummary.objects.filter(collection=collection)
    outdated = summaries.exclude(recipe=summary_recipe(collection))
    if summaries.exists() and (outdated.exists() or lacks_rankings(collection)):
        refresh_peers(collection)
    segments = StoredSegment.objects.filter(collection=collection)
    if segments.exclude(version=INDEX_VERSION).exists():
        refresh_index(collection)
    # A search may pick other members than it did.
    for group in collection.groups.filter(origin=Origin.SEARCH, follows_rule=True).defer("themes"):
        if picked_by_rule(Scope(collection, group.kind), group) != set(group.member_ids):
            refresh_groups(collection, group)
