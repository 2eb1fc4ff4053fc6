"""Finding a member by what a reader types."""

from typing import Any

from django.db.models import Case, QuerySet, When

from corpus.people.finding import people_named
from extraction.search import in_title, is_title, search_documents, search_titles
from groups.models import Group
from groups.store.scope import Scope

# A picker shows a few of the best matches, and counts no further than this ahead.
MEMBERS_COUNTED = 100


def members_matching(
    scope: Scope, query: str, group: Group | None = None, *, typing: bool = True
) -> QuerySet[Any]:
    """People by name. Documents by title first, and then, but not for the public, by their text.

    Unless someone is `typing` it, a query finds documents by whole words only.
    """
    members, query = scope.members(group), query.strip()
    if scope.of_people:
        return (people_named(members, query) if query else members).order_by("sort_name", "pk")
    if not query:
        return members.order_by(*(["label"] if group else []), "pk")
    found = (search_titles if scope.public else search_documents)(members, query, typing=typing)
    closest = (is_title(query), in_title(query), in_title(query, typing=typing))
    ranks = (When(test, then=rank) for rank, test in enumerate(closest) if test)
    return found.order_by(Case(*ranks, default=len(closest)), "label", "pk")
