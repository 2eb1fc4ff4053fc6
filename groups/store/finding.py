"""Finding a member by what a reader types."""

from typing import Any

from django.db.models import Case, Q, QuerySet, When

from corpus.people.finding import people_named
from corpus.search import MOST_WORDS, QUOTES, search_documents
from groups.models import Group
from groups.store.scope import Scope

# A picker shows a few of the best matches, and counts no further than this ahead.
MEMBERS_COUNTED = 100


def members_matching(scope: Scope, query: str, group: Group | None = None) -> QuerySet[Any]:
    """People by name. Documents by title first, and then, but not for the public, by their text."""
    members = scope.members(group)
    if scope.of_people:
        return (people_named(members, query) if query else members).order_by("sort_name", "pk")
    if not query:
        return members.order_by(*(["label"] if group else []), "pk")
    words = [word.strip(QUOTES) for word in query.split()[:MOST_WORDS]]
    in_title = Q(*(Q(label__icontains=word) for word in words))
    found = members.filter(in_title) if scope.public else search_documents(members, query)  # type: ignore[arg-type]
    closeness = Case(When(label__iexact=query, then=0), When(in_title, then=1), default=2)
    return found.order_by(closeness, "label", "pk")
