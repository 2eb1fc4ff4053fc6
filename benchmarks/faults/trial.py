"""One set-up's ordeal, and the count of what came through it."""

import math
import os
import random
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path
from threading import Event
from typing import Any

from django.db import connection
from django.urls import reverse
from django.utils import timezone

from benchmarks.annotators import annotating
from benchmarks.faults.disk import filled
from benchmarks.faults.poison import DEADLY
from benchmarks.faults.setups import Fault, SetUp
from benchmarks.faults.stalls import Stalls, finish_jobs
from benchmarks.faults.workload import Round, insist, play_through_pages, results_of
from benchmarks.sites import Visitor, wait_until
from corpus.documents import add_records
from corpus.models import Batch, Collection, Job, State, User
from corpus.readers.record import Record
from corpus.team import create_collection
from extraction.models import Result

ANNOTATORS = 3
KILLS_BETWEEN_OUTAGES = 12
# Up to this many documents, a collection learns no hierarchy, which takes a while.
SMALL_ROUND, LARGE_ROUND = 18, 60


@dataclass
class Trial:
    set_up: SetUp
    disk: Path
    kills: int
    is_short: bool
    rounds: list[Round] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    losses: Counter[str] = field(default_factory=Counter)

    def run(self) -> dict[tuple[Any, ...], Any]:
        """Returns the rounds' results."""
        self.manager = Visitor(self.set_up.site, User.objects.create_user("manager"))
        judged = self.collection_of("Judged", "first", "second")
        with annotating(self.set_up.site, judged, ANNOTATORS, pause=0.5) as annotators:
            self.break_things()
            finish_jobs()
            self.stall()
            if self.disk.is_mount():
                self.fill_disk()
            # The site must have come back for everybody.
            for annotator in annotators:
                so_far = len(annotator.acknowledged)
                wait_until(lambda each=annotator, n=so_far: len(each.acknowledged) > n)  # type: ignore[misc]
        self.counts["judgements acknowledged"] = sum(len(a.acknowledged) for a in annotators)
        self.losses["judgements lost"] = sum(annotator.lost() for annotator in annotators)
        self.counts["jobs"] = Job.objects.count()
        self.losses["jobs unfinished"] = Job.objects.exclude(state=State.DONE, failed=0).count()
        for error in Batch.objects.exclude(error="").values_list("job__title", "error"):
            print("  failed:", *error)
        if not self.is_short:
            self.meet_deadly_document()
        self.losses["corrupt databases"] = int(not self.set_up.is_sound())
        return {key: value for each in self.rounds for key, value in results_of(each).items()}

    def collection_of(self, name: str, *ids: str) -> Collection:
        collection = create_collection(self.manager.user, name=name, description="")
        text = "Salt water wears the rotor bearings of tidal turbines."
        add_records(collection, [Record(id=each, title=each, abstract=text) for each in ids])
        return collection

    def stall(self) -> None:
        stalls = Stalls(self.set_up, self.manager, lambda: self.play(SMALL_ROUND), self.losses)
        for fault in stalls.faults(self.is_short):
            fault()
            self.counts["stalls and recyclings"] += 1
        stalls.import_and_delete(self.is_short)
        self.counts["collections deleted"] += 1

    def play(self, size: int) -> None:
        self.rounds.append(Round(len(self.rounds), size))
        play_through_pages(self.manager, self.rounds[-1])
        connection.close()

    def faults(self) -> list[Fault]:
        planned: list[Fault] = []
        for number, fault in enumerate(islice(cycle(self.set_up.kills), self.kills)):
            planned.append(fault)
            if number % KILLS_BETWEEN_OUTAGES == 1:
                planned += self.set_up.outages
        return planned

    def break_things(self) -> None:
        over, dice = Event(), random.Random(0)
        with ThreadPoolExecutor(1) as pool:
            feeding = pool.submit(self.feed, over)
            try:
                for fault in self.faults():
                    self.wait_for_work(feeding)
                    time.sleep(dice.uniform(0, 0.5 if self.is_short else 2))
                    fault()
                    is_kill = fault in self.set_up.kills
                    self.counts["kills" if is_kill else "outages of the broker or database"] += 1
            finally:
                over.set()
            feeding.result()

    def wait_for_work(self, feeding: Future[None]) -> None:
        """A fault should meet a site that answers, and a batch that is being worked on."""
        wait_until(self.set_up.site.answers)
        since = timezone.now()
        running = Batch.objects.filter(state=State.RUNNING, job__served_at__gt=since)
        insist(lambda: feeding.done() or running.exists())
        if feeding.done():
            feeding.result()

    def feed(self, over: Event) -> None:
        for number in count():
            self.play(LARGE_ROUND if number == 0 and not self.is_short else SMALL_ROUND)
            # On a busy machine, kills can hold a round up for as long as they last.
            insist(lambda: over.is_set() or Job.objects.active().count() < 2, math.inf)
            if over.is_set():
                connection.close()
                return

    def fill_disk(self) -> None:
        collection = create_collection(self.manager.user, name="No room", description="")
        upload = {"uploads": ("large.txt", os.urandom(4 * 2**20).hex())}
        with filled(self.disk):
            answer = self.manager.post(reverse("import_new", args=[collection.pk]), upload)
            time.sleep(1 if self.is_short else 5)
        self.set_up.after_full_disk()
        self.counts["full disks"] += 1
        self.losses["full disks without an error"] = int("disk is full" not in answer.text)
        finish_jobs()

    def meet_deadly_document(self) -> None:
        collection = self.collection_of("Deadly", "before", DEADLY, "after")
        finish_jobs()
        failed = {batch.object_id for batch in Batch.objects.filter(job__collection=collection)}
        ranked = Result.objects.filter(run__collection=collection, run__is_default=True)
        failed_alone = failed == {collection.documents.get(external_id=DEADLY).pk}
        self.counts["deadly documents"] += 1
        self.losses["deadly documents that did not fail alone"] = int(
            not (failed_alone and ranked.count() == 2)
        )
