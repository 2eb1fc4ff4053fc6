"""What a comparison's address asks for, and what its form offers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count
from django.http import HttpRequest
from django.utils.http import urlencode

from corpus.errors import InputError
from groups.models import Group, Kind
from groups.store.peer_sets import PeerSet, peer_set
from groups.store.scope import Scope

MOST_COLUMNS = 4
WITHOUT_A_GROUP = {"everyone": "Everyone else", "nearest": "Nearest peers"}


class Slot(NamedTuple):
    label: str
    chosen: str


def usual_kind(scope: Scope) -> str:
    """Documents, unless the collection's groups are all of people."""
    kinds = set(scope.collection.groups.values_list("kind", flat=True).order_by().distinct())
    return Kind.PERSON if kinds == {Kind.PERSON} else Kind.DOCUMENT


@dataclass(frozen=True)
class Choices:
    scope: Scope
    member: Any
    groups: list[str]
    """Groups' ids, or the names of the peers that need no group."""

    @classmethod
    def of(cls, request: HttpRequest) -> "Choices":
        kind = request.GET.get("kind") or usual_kind(Scope.of(request, Kind.DOCUMENT))
        scope = Scope.of(request, kind)
        member = scope.member(request.GET["member"]) if request.GET.get("member") else None
        groups = list(dict.fromkeys(filter(None, request.GET.getlist("group"))))
        if len(groups) > MOST_COLUMNS:
            raise InputError(f"Compare at most {MOST_COLUMNS} groups at once.")
        return cls(scope, member, groups)

    @property
    def query(self) -> str:
        """What the other comparisons take over from this one."""
        member = [self.member.pk] if self.member else []
        return urlencode({"kind": self.scope.kind, "member": member, "group": self.groups}, True)

    def peer_sets(self) -> list[PeerSet]:
        choices = [name if name in WITHOUT_A_GROUP else f"group:{name}" for name in self.groups]
        return [peer_set(self.scope, choice, self.member and self.member.pk) for choice in choices]

    @cached_property
    def own_groups(self) -> list[Group]:
        """The member's, broadest first."""
        if not self.member:
            return []
        own = self.scope.groups().filter(pk__in=self.member.memberships.values("group"))
        sized = own.only("name", "collection").annotate(size=Count("members"))
        return list(sized.filter(size__gt=1).order_by("-size", "name"))

    def suggested(self) -> list[str]:
        """The member's broadest peers and its narrowest: that is where lists differ most."""
        own = [str(group.pk) for group in self.own_groups]
        return [own[0], own[-1]] if len(own) > 1 else ["everyone", *(own or ["nearest"])]

    @cached_property
    def options(self) -> list[tuple[str, list[tuple[str, str]]]]:
        own = {str(group.pk): group.name for group in self.own_groups}
        every = ((str(pk), name) for pk, name in self.scope.groups().values_list("pk", "name"))
        sections = {
            "A member of": list(own.items()),
            "Other groups" if own else "Groups": [each for each in every if each[0] not in own],
            "No group": list(WITHOUT_A_GROUP.items()) if self.member else [],
        }
        return [(heading, options) for heading, options in sections.items() if options]

    def slots(self, *labels: str) -> list[Slot]:
        return list(map(Slot, labels, [*self.groups, *[""] * len(labels)]))
