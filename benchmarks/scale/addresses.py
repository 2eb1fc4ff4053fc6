"""The pages that are timed. Each visit draws its own person, document, phrase or page number."""

import random
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from annotation.models import Annotation
from common.pages import PAGE_SIZE
from corpus.models import Collection
from extraction.models import Phrase
from groups.models import Kind

UNSEEN = "profile, unseen peers"
PUBLIC = ", anonymous"
PICKED_PEERS = 30
PLAIN_LISTS = (
    *("collection", "phrases", "runs", "jobs", "members", "groups", "group_new", "hierarchy"),
    *("campaigns", "campaign_new", "reports", "lessons", "exports", "import_new", "publishing"),
    *("people_manage", "people_namesakes", "people_all", "people_history", "people_staff"),
    *("collection_settings", "collection_delete", "compare", "experts"),
)

Address = Callable[[], str]


def address(name: str, pk: int, **query: Any) -> str:
    return f"{reverse(name, args=[pk])}?{urlencode(query, doseq=True)}"


def pages_of(collection: Collection) -> dict[str, Address]:
    dice, pk = random.Random(0), collection.pk
    pick = dice.choice
    documents = list(collection.documents.order_by("pk").values_list("pk", flat=True))
    people = list(collection.people.listed().order_by("pk").values_list("pk", flat=True))
    surnames = [person.name.split()[-1] for person in collection.people.order_by("pk")[:500]]
    phrases = [each.spelling for each in Phrase.objects.filter(collection=collection)[:300]]
    tags = [tag["name"] for tag in collection.tags.commonest()] or [""]
    groups = {kind: [g.pk for g in collection.groups.filter(kind=kind)] for kind in Kind.values}
    members = {"person": people, "document": documents}

    def any_page(rows: list[int]) -> int:
        return dice.randint(1, 1 + len(rows) // PAGE_SIZE)

    def picked() -> str:
        return "picked:" + ",".join(map(str, dice.sample(people, PICKED_PEERS)))

    def comparison(name: str, kind: str, count: int) -> Address:
        chosen = {"kind": kind, "group": groups[kind][:count]}
        return lambda: address(name, pk, member=pick(members[kind]), **chosen)

    def one_of(name: str, ids: list[int]) -> dict[str, Address]:
        return {name: lambda: address(name, pick(ids))}

    pages: dict[str, Address] = {
        "home": lambda: reverse("home"),
        "documents": lambda: address("documents", pk, page=any_page(documents)),
        "documents, searched": lambda: address("documents", pk, q=pick(phrases)),
        "documents, by tag": lambda: address("documents", pk, tag=pick(tags)),
        "phrases, searched": lambda: address("phrases", pk, q=pick(phrases)),
        "phrase": lambda: address("phrase", pk, text=pick(phrases)),
        "directory": lambda: address("directory", pk, page=any_page(people)),
        "directory, searched": lambda: address("directory", pk, q=pick(surnames)),
        "directory, by tag": lambda: address("directory", pk, tag=pick(tags), since=2020),
        "profile": lambda: address("profile", pick(people)),
        "profile, nearest peers": lambda: address("profile", pick(people), peers="nearest"),
        UNSEEN: lambda: address("profile", pick(people), peers=picked()),
        "comparison of a person": comparison("compare", "person", 2),
        "comparison of a document": comparison("compare", "document", 2),
        "comparison within a group": comparison("compare_within", "document", 1),
        "comparison of two groups": comparison("compare_between", "document", 2),
        "comparison, choosing": lambda: address("compare", pk, kind="document", q=pick(phrases)),
        "expert search": lambda: address("experts", pk, q=pick(phrases)),
    }
    pages |= {name + PUBLIC: pages[name] for name in ("directory", "profile")}
    objects = {
        ("document", "document_methods", "document_edit"): documents,
        ("profile_peers", "person_manage"): people,
        ("group", "group_members"): [*groups["person"], *groups["document"]],
        ("run",): ids_of(collection.runs),
        ("job",): ids_of(collection.jobs),
        ("import",): ids_of(collection.imports),
        ("campaign", "agreement", "disputes", "campaign_gold"): ids_of(collection.campaigns),
        ("annotation",): ids_of(Annotation.objects.exclude(item__campaign=None)),
        ("gold_version",): ids_of(collection.gold_versions),
        ("report", "report_items"): ids_of(collection.reports),
        PLAIN_LISTS: [pk],
    }
    for names, ids in objects.items():
        for name in names:
            pages |= one_of(name, ids)
    return pages


def ids_of(rows: Any) -> list[int]:
    return list(rows.values_list("pk", flat=True))
