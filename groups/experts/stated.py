"""Phrases that people have put on their own profiles. These find them too."""

from collections import defaultdict

from django.db.models import Q

from groups.models import Correction
from groups.profiles.corrections import corrections_of
from groups.search.query import Query
from groups.store.scope import Scope


def stated_phrases(scope: Scope, query: Query) -> dict[int, list[str]]:
    """By person, the pinned, added and reworded phrases that the query uses."""
    own = Correction.objects.filter(person__collection=scope.collection, hidden=False)
    rows = own.filter(Q(pinned=True) | ~Q(wording="")).values_list("person", "phrase", "wording")
    used = [
        (pk, phrase, new or phrase) for pk, phrase, new in rows if query.share_of(new or phrase)
    ]
    corrections, stated = corrections_of({pk for pk, _, _ in used}), defaultdict(list)
    for pk, phrase, shown in used:
        if pk in corrections and corrections[pk].wording(phrase) == shown:
            stated[pk].append(shown)
    return dict(stated)
