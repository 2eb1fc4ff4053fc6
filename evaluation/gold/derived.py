"""Gold for members in groups where nobody has annotated any: the supplied keyphrases that fit."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.engine.gold_item import GoldItem, PeerList
from extraction.text.keys import phrase_key
from groups.methods.base import RARE_SHARE
from groups.models import Group
from groups.store.members import own_papers, stream_members
from groups.store.peer_sets import group_peers
from groups.store.scope import Scope


def derived_items(scope: Scope, group: Group) -> Iterator[GoldItem]:
    """A member's supplied keyphrases that its own text uses, and few of its peers' texts do."""
    ids = list(scope.ids(group))
    labels, peers = scope.labels(scope.ids(group)), group_peers(scope, group).peers
    peer_list = PeerList(group.pk, group.name, scope.kind, tuple(ids))
    supplied = _supplied(scope, group)
    for member in stream_members(scope, [pk for pk in ids if pk in supplied]):
        if not member.has_text or not peers.count_without(member):
            continue
        pk = int(member.id)
        phrases = {phrase_key(phrase, member.language): phrase for phrase in supplied[pk]}
        keys = list(filter(None, phrases))
        using, count = peers.using(keys, without=member)
        telling = (member.occurrences(keys) > 0) & (using <= RARE_SHARE * count)
        if telling.any():
            yield GoldItem(
                label=labels[pk],
                keyphrases=[
                    [phrases[key]] for key, kept in zip(keys, telling, strict=True) if kept
                ],
                texts={},
                language=member.language,
                document_id=None if scope.of_people else pk,
                person_id=pk if scope.of_people else None,
                peers=peer_list,
            )


def _supplied(scope: Scope, group: Group) -> dict[int, list[str]]:
    if scope.of_people:
        rows = own_papers(scope.ids(group)).values_list("person", "document__keyphrases")
    else:
        rows = scope.members(group).values_list("pk", "keyphrases")
    found: dict[int, list[str]] = defaultdict(list)
    for pk, phrases in rows.order_by("pk"):
        if phrases:
            found[pk] += phrases
    return found
