"""Phrases that people have put on their profiles find them. Those that they hid do not."""

from collections import defaultdict
from functools import cache

from django.db.models import Q

from groups.models import Correction
from groups.profiles.corrections import corrections_of
from groups.search.index import Fit
from groups.search.query import Query
from groups.search.terms import terms_in
from groups.store.scope import Scope

# Each set of hidden phrases takes a search of its own. In a long call, most weigh next to nothing.
FAINTEST_HIDDEN = 0.03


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


def hidden_phrases(scope: Scope, fit: Fit) -> dict[tuple[str, ...], list[int]]:
    """The hidden phrases that the query uses, and the people who hid just these."""
    query = fit.query

    @cache
    def tells(phrase: str) -> bool:
        if not (share := query.share_of(phrase)):
            return False
        places = [query.places[term] for term in terms_in(phrase) if term in query.places]
        return max(share, fit.weights[places].sum() / (fit.weights.sum() or 1)) >= FAINTEST_HIDDEN

    rows = Correction.objects.filter(person__collection=scope.collection, hidden=True)
    hiders = {pk for pk, phrase in rows.values_list("person", "phrase") if tells(phrase)}
    people = defaultdict(list)
    for pk, own in corrections_of(hiders).items():
        if phrases := tuple(sorted(filter(tells, own.hidden))):
            people[phrases].append(pk)
    return dict(people)
