"""The work that goes on while things break: rounds of an import and a run, each in a collection."""

import json
import random
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import requests
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import Error, connection
from django.urls import reverse

from benchmarks.sites import Visitor, wait_until
from corpus.imports.stages import begin_import, confirm_import
from corpus.jobs.batches import work_until_idle
from corpus.models import Authorship, Collection, Document, Import, Person, User
from corpus.team import create_collection
from extraction.methods import Settings
from extraction.models import Phrase, Result
from extraction.runs import start_run
from groups.models import StoredRanking

METHOD = "tfidf"
SENTENCES_A_BODY = 120


@dataclass(frozen=True)
class Round:
    number: int
    size: int

    @property
    def name(self) -> str:
        return f"Round {self.number}"

    def records(self) -> list[dict[str, Any]]:
        """The demo's papers, with bodies of their first authors' sentences."""
        lines = files("kpsite").joinpath("demo/papers.jsonl").read_text().splitlines()
        papers, dice = [json.loads(line) for line in lines], random.Random(self.number)
        sentences: dict[str, list[str]] = defaultdict(list)
        for paper in papers:
            sentences[paper["authors"][0]] += paper["abstract"].split(". ")
        return [
            paper
            | {"id": f"paper-{place}", "title": f"{paper['title']}, part {place}"}
            | {"body": ". ".join(dice.choices(sentences[paper["authors"][0]], k=SENTENCES_A_BODY))}
            for place, paper in enumerate(dice.choices(papers, k=self.size))
        ]

    def file(self) -> tuple[str, bytes]:
        return "papers.jsonl", "\n".join(map(json.dumps, self.records())).encode()


def insist(attempt: Callable[[], object], seconds: float = 600) -> Any:
    """As a person would: try again, until it is seen to be done."""

    def is_done() -> object:
        with suppress(requests.RequestException):
            try:
                return attempt()
            except Error:
                connection.close()
        return False

    return wait_until(is_done, seconds, pause=0.2)


def import_through_pages(manager: Visitor, name: str, file: tuple[str, bytes]) -> Collection:
    def next_click() -> Collection | None:
        if not (collection := Collection.objects.filter(name=name).first()):
            manager.post(reverse("collection_new"), name=name)
        elif not (upload := collection.imports.exclude(job=None).first()):
            manager.post(reverse("import_new", args=[collection.pk]), {"uploads": file})
        elif upload.stage == Import.Stage.PREVIEW:
            manager.post(reverse("import_confirm", args=[upload.pk]))
        elif upload.stage != Import.Stage.READING:
            return collection
        return None

    return insist(next_click)


def play_through_pages(manager: Visitor, round_: Round) -> None:
    collection = import_through_pages(manager, round_.name, round_.file())

    def has_started_run() -> bool:
        if not (started := collection.runs.filter(method=METHOD).exists()):
            manager.post(f"{reverse('run_new', args=[collection.pk])}?method={METHOD}", top="10")
        return started

    insist(has_started_run)


def play_undisturbed(manager: User, round_: Round) -> None:
    collection = create_collection(manager, name=round_.name, description="")
    upload = begin_import(collection, [SimpleUploadedFile(*round_.file())], manager)
    work_until_idle()
    confirm_import(upload.pk, manager)
    start_run(collection, METHOD, Settings.from_dict({"top": "10"}))
    work_until_idle()


def results_of(round_: Round) -> dict[tuple[Any, ...], Any]:
    """By name and never by id, which a rolled-back transaction may shift."""
    ours = {"collection__name": round_.name}
    by_document = {"document__collection__name": round_.name}
    rankings = StoredRanking.objects.filter(person__collection__name=round_.name)
    tables = {
        "document": Document.objects.filter(**ours).values_list("external_id", "digest"),
        "author": Authorship.objects.filter(**by_document).values_list(
            "document__external_id", "position", "person__name"
        ),
        "person": Person.objects.filter(**ours).values_list("name", "listed"),
        "keyphrases": Result.objects.filter(**by_document).values_list(
            "document__external_id", "run__method", "keyphrases"
        ),
        "phrase": Phrase.objects.filter(**ours).values_list("key", "documents"),
        "profile": [
            (name, [(phrase["phrase"], phrase["score"]) for phrase in ranking["keyphrases"]])
            for name, ranking in rankings.values_list("person__name", "ranking")
        ],
    }
    found: dict[tuple[Any, ...], Any] = {}
    for table, rows in tables.items():
        for *key, value in rows:
            found.setdefault((round_.number, table, *key), []).append(value)
    return found
