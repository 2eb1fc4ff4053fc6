"""The forms. Each way of making groups has one, whose `make` returns an address or a question."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from corpus.access import signed_in
from corpus.imports.uploads import as_sources
from groups.changes import added_by_hand, create_group, name_key
from groups.members import Scope
from groups.models import LONGEST_NAME, Group, GroupMember, Hierarchy
from groups.origins import (
    MOST_NEAREST,
    group_from_nearest,
    group_from_search,
    group_from_tag,
    groups_from_table,
    in_short,
    start_clustering,
)
from groups.peer_sets import NEAREST_PEERS
from groups.phrases.themes import MOST_CLUSTERS

SUGGESTED_TAGS = 500
MEMBERS_NAMED = 20
SHOWS_MATCHES = {
    "autofocus": True,
    "autocomplete": "off",
    "hx-get": "",
    "hx-trigger": "input delay:300ms",
    "hx-target": "#matches",
    "hx-swap": "outerHTML",
    "hx-sync": "this:replace",
}


def _optional_name(default: str) -> forms.CharField:
    return forms.CharField(
        max_length=LONGEST_NAME, required=False, help_text=f"Leave it empty to use {default}."
    )


class RenameForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)


class Way(forms.Form):
    label: ClassVar[str]
    lead: ClassVar[str]
    action: ClassVar[str] = "Make the group"

    def __init__(self, asker: HttpRequest, scope: Scope, **options: Any) -> None:
        super().__init__(label_suffix="", **options)
        self.request, self.scope, self.user = asker, scope, signed_in(asker)
        self.collection = scope.collection

    def make(self, **values: Any) -> str | HttpResponse:
        raise NotImplementedError


class ByPicking(Way):
    label = "Pick"
    lead = "Name the group, then search for its members and add them."
    action = "Go on to the members"
    name = forms.CharField(max_length=LONGEST_NAME)

    def make(self, **values: Any) -> str:
        group = create_group(self.collection, values["name"], self.scope.kind, user=self.user)
        return reverse("group_members", args=[group.pk])


class FromTag(Way):
    label = "Tag"
    lead = "All documents with a tag, or their authors. The group follows later imports."
    tag = forms.CharField(widget=forms.TextInput({"list": "tags", "autocomplete": "off"}))
    name = _optional_name("the tag")

    @property
    def tags(self) -> Any:
        counted = self.collection.tags.values("name").annotate(documents=Count("name"))
        return counted.order_by("-documents", "name")[:SUGGESTED_TAGS]

    def make(self, **values: Any) -> str:
        chosen = values["name"], self.scope.kind, values["tag"]
        return group_from_tag(self.collection, *chosen, user=self.user).get_absolute_url()


class FromSearch(Way):
    label = "Search"
    lead = "All documents that hold every word, or their authors. The group follows later imports."
    words = forms.CharField(
        max_length=500,
        help_text='Whole words, singular or plural. Quotes keep them together: "machine learning".',
        widget=forms.TextInput(SHOWS_MATCHES),
    )
    name = _optional_name("the words")

    def make(self, **values: Any) -> str:
        chosen = values["name"], self.scope.kind, values["words"]
        return group_from_search(self.collection, *chosen, user=self.user).get_absolute_url()


class FromTable(Way):
    label = "Table"
    lead = "Many groups at once. Upload the table again later to bring them up to date."
    action = "Make the groups"
    table = forms.FileField(
        help_text="A CSV, TSV or Excel file with the columns “group” and “member”. A member is a "
        "document's id, DOI or title, or a person's name or ORCID."
    )
    skip = forms.BooleanField(required=False, label="Leave out rows whose member is not found")

    def make(self, **values: Any) -> str | HttpResponse:
        [table] = as_sources([values["table"]], self.request)
        skip = self.tell_of if values["skip"] else None
        earlier = set(self.scope.groups().values_list("pk", flat=True))
        groups = groups_from_table(
            self.collection, self.scope.kind, table, user=self.user, skip=skip
        )
        messages.success(self.request, f"Groups made or brought up to date: {len(groups):,}.")
        self.tell_of_numbered(group for group in groups if group.pk not in earlier)
        if kept := list(added_by_hand(groups).order_by("group__name", "group", "pk")):
            return self.ask_about(kept, groups)
        return reverse("groups", args=[self.collection.pk])

    def ask_about(self, kept: list[GroupMember], groups: list[Group]) -> HttpResponse:
        """They are still members, so that leaving the page loses nothing."""
        by_id, rows = {group.pk: group for group in groups}, []
        for pk, members in groupby(kept, attrgetter("group_id")):
            ids = [getattr(member, f"{self.scope.kind}_id") for member in members]
            named = sorted(self.scope.labels(ids[:MEMBERS_NAMED]).values())
            rows.append((by_id[pk], named, len(ids) - len(named)))
        context = {"rows": rows, "ids": " ".join(str(member.pk) for member in kept)}
        return render(self.request, "groups/added_by_hand.html", context | {"count": len(kept)})

    def tell_of_numbered(self, made: Iterable[Group]) -> None:
        numbered = (each for each in made if name_key(each.name) != name_key(each.rule))
        if names := [f"“{group.rule}” became “{group.name}”" for group in numbered]:
            taken = "A table changes no group made another way, so a taken name got a number"
            messages.warning(self.request, f"{taken}: {in_short(names)}.")

    def tell_of(self, problems: list[str]) -> None:
        messages.warning(self.request, f"Left out: {in_short(problems)}.")


class FromNearest(Way):
    label = "Nearest peers"
    lead = "A member, and those whose words are most like its own."
    member = forms.IntegerField(widget=forms.HiddenInput, max_value=2**62)
    count = forms.IntegerField(
        label="Number of peers", initial=NEAREST_PEERS, min_value=1, max_value=MOST_NEAREST
    )
    name = _optional_name("“Near” and the member's name")

    def make(self, **values: Any) -> str:
        chosen = values["name"], self.scope.kind, values["member"], values["count"]
        return group_from_nearest(self.collection, *chosen, user=self.user).get_absolute_url()


class ByClustering(Way):
    label = "Clusters"
    lead = "Sorts members into groups whose words are alike, and names each group."
    action = "Find clusters"
    count = forms.IntegerField(
        label="Number of clusters",
        required=False,
        min_value=2,
        max_value=MOST_CLUSTERS,
        help_text="Leave it empty for a number that suits the members.",
    )
    within: forms.ModelChoiceField = forms.ModelChoiceField(
        None, required=False, empty_label="The whole collection"
    )

    def __init__(self, asker: HttpRequest, scope: Scope, **options: Any) -> None:
        super().__init__(asker, scope, **options)
        self.fields["within"].queryset = scope.groups().defer("themes")  # type: ignore[attr-defined]

    def make(self, **values: Any) -> str:
        return start_clustering(self.collection, self.scope.kind, user=self.user, **values).link


WAYS: dict[str, type[Way]] = {
    "search": FromSearch,
    "picked": ByPicking,
    "tag": FromTag,
    "table": FromTable,
    "nearest": FromNearest,
    "cluster": ByClustering,
}


class DirectoryFilters(forms.Form):
    tag = forms.CharField(required=False)
    since = forms.IntegerField(required=False, min_value=0, max_value=9999)
    until = forms.IntegerField(required=False, min_value=0, max_value=9999)


class HierarchyForm(forms.Form):
    topics = forms.FileField(
        label="Hierarchy file",
        required=False,
        help_text="A numbered or indented table of contents, a parent-child table or a SKOS file.",
    )
    drop_topics = forms.BooleanField(
        label="Take the pairs from the collection again", required=False
    )
    vectors = forms.FileField(
        label="Word vectors", required=False, help_text="A GloVe or word2vec text file."
    )
    drop_vectors = forms.BooleanField(
        label="Learn the vectors from the collection again", required=False
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False)

    def __init__(self, inputs: Hierarchy, **options: Any) -> None:
        super().__init__(label_suffix="", initial={"seed": inputs.seed}, **options)
        for name, is_in_use in (("topics", inputs.topics_name), ("vectors", inputs.vectors_name)):
            if not is_in_use:
                del self.fields[f"drop_{name}"]
