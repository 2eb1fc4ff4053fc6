"""Annotators who keep deciding, each in a thread, and remember what the site acknowledged."""

import random
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from uuid import uuid4

import requests
from django.urls import reverse

from annotation.models import Judgement
from benchmarks.sites import Site, Visitor
from corpus.models import Collection, Role, User

DECISIONS_A_DOCUMENT = 20


class Annotator(threading.Thread):
    def __init__(self, visitor: Visitor, documents: Sequence[int], pause: float) -> None:
        super().__init__(daemon=True)
        self.visitor, self.documents, self.pause = visitor, documents, pause
        self.stopping = threading.Event()
        self.acknowledged: set[tuple[int, str, bool]] = set()
        self.milliseconds: list[float] = []
        self.errors = 0

    def run(self) -> None:
        dice = random.Random(self.visitor.user.pk)
        due = time.monotonic() + dice.uniform(0, self.pause)
        for number in count():
            if self.stopping.wait(due - time.monotonic()):
                return
            due = time.monotonic() + self.pause
            if number % DECISIONS_A_DOCUMENT == 0:
                document = dice.choice(self.documents)
            self.decide(document, f"finding {number}", dice.random() < 0.5)

    def decide(self, document: int, phrase: str, accepted: bool) -> None:
        """Like the workbench, it sends the same command again until it is answered."""
        path = reverse("document_act", args=[document])
        command = {"id": uuid4().hex, "kind": "accept" if accepted else "reject", "phrase": phrase}
        while not self.stopping.is_set():
            started = time.perf_counter()
            with suppress(requests.RequestException):
                if self.visitor.decide(path, **command).status_code == 200:
                    self.milliseconds.append(1000 * (time.perf_counter() - started))
                    self.acknowledged.add((document, phrase, accepted))
                    return
            self.errors += 1
            self.stopping.wait(self.pause)

    def lost(self) -> int:
        own = Judgement.objects.filter(annotation__user=self.visitor.user)
        stored = own.values_list("annotation__item__document", "phrase", "accepted")
        return len(self.acknowledged - set(stored))


@contextmanager
def annotating(
    site: Site, collection: Collection, people: int, pause: float
) -> Iterator[list[Annotator]]:
    documents = list(collection.documents.values_list("pk", flat=True)[:1000])
    annotators = []
    for number in range(people):
        user = User.objects.create_user(f"annotator{number}")
        collection.seats.create(user=user, role=Role.ANNOTATOR)
        annotators.append(Annotator(Visitor(site, user), documents, pause))
    for annotator in annotators:
        annotator.start()
    try:
        yield annotators
    finally:
        for annotator in annotators:
            annotator.stopping.set()
        for annotator in annotators:
            annotator.join()
