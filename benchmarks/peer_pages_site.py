"""The site and the visits of `benchmarks.peer_pages`, once Django has started."""

import random
import time
from collections.abc import Callable
from itertools import islice
from urllib.parse import urlencode

import numpy as np
from django.db import connection
from django.db.models import Count
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.common import DATA
from corpus import events
from corpus.documents import add_records
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step
from corpus.jobs.working import work_until_idle
from corpus.models import Collection, Job, User
from corpus.people.refresh import on_documents_changed
from corpus.readers.files import read_files
from corpus.readers.record import Record
from extraction.runs.analyses import analysis_step
from groups.manage.changes import create_group
from groups.models import Hierarchy, Kind
from groups.store.refresh import refresh_peers

VISITS = 40
GROUP_SIZES = (10, 40, 150, 600)
PICKED_PEERS = 30
# Visits go to the most prolific authors, whose pages cost the most.
PROLIFIC = 600


def analyse_all(job: Job, _: list[None]) -> list[Step]:
    return [analysis_step(job.collection, job.collection.documents.all())]


def prolific_authors(collection: Collection) -> list[int]:
    people = collection.people.listed().annotate(papers=Count("authorships"))
    return list(people.order_by("-papers", "pk").values_list("pk", flat=True)[:PROLIFIC])


def acl_collection(papers: int | None) -> Collection:
    """With only the jobs that these pages need: no runs, no expert index and no hierarchy."""
    collection, is_new = Collection.objects.get_or_create(name="ACL")
    if is_new:
        events.documents_changed.subscribers = [on_documents_changed]
        events.people_changed.subscribers = []
        found = read_files([DATA / "groups" / "acl.jsonl.gz"])
        added = add_records(collection, islice((r for r in found if isinstance(r, Record)), papers))
        Hierarchy.objects.create(collection=collection, documents=len(added), notice="not needed")
        work_until_idle()
        people, chance = prolific_authors(collection), random.Random(0)
        for size in GROUP_SIZES:
            members = chance.sample(people, min(size, len(people)))
            create_group(collection, f"{size} authors", Kind.PERSON, members)
    start_job(collection, "Analyse", analyse_all)
    work_until_idle()
    refresh_peers(collection)
    work_until_idle()
    return collection


def pages_of(collection: Collection) -> dict[str, Callable[[], str]]:
    people, chance = prolific_authors(collection), random.Random(0)
    groups = list(collection.groups.values_list("pk", flat=True))

    def profile(peers: str = "everyone") -> str:
        return f"{reverse('profile', args=[chance.choice(people)])}?peers={peers}"

    def comparison(name: str, count: int) -> str:
        query = {"kind": "person", "member": chance.choice(people)}
        chosen = urlencode(query | {"group": chance.sample(groups, count)}, doseq=True)
        return f"{reverse(name, args=[collection.pk])}?{chosen}"

    def picked() -> str:
        return "picked:" + ",".join(map(str, chance.sample(people, PICKED_PEERS)))

    directory = reverse("directory", args=[collection.pk])
    return {
        "directory": lambda: f"{directory}?page={chance.randint(1, 100)}",
        "profile": profile,
        "profile, in a group": lambda: profile(f"group:{chance.choice(groups)}"),
        "profile, nearest peers (unseen)": lambda: profile("nearest"),
        f"profile, {PICKED_PEERS} picked peers (unseen)": lambda: profile(picked()),
        "group": lambda: reverse("group", args=[chance.choice(groups)]),
        "across two groups": lambda: comparison("compare", 2),
        "across four groups": lambda: comparison("compare", 4),
        "within a group": lambda: comparison("compare_within", 1),
        "two groups": lambda: comparison("compare_between", 2),
    }


def visit(client: Client, address: str) -> tuple[float, float, int]:
    connection.queries_log.clear()
    with CaptureQueriesContext(connection) as queries:
        wall, cpu = time.perf_counter(), time.process_time()
        assert client.get(address).status_code == 200, address
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), len(queries)


def report(collection: Collection) -> None:
    client = Client(SERVER_NAME="localhost")
    reader, _ = User.objects.get_or_create(username="reader", is_superuser=True)
    client.force_login(reader, "django.contrib.auth.backends.ModelBackend")
    print(f"{collection.documents.count():,} papers, {collection.people.listed().count():,} people")
    print(f"{'ms, of ' + str(VISITS) + ' visits':36}{'median':>8}{'p95':>8}{'CPU p95':>9}  queries")
    for name, address in pages_of(collection).items():
        visit(client, address())
        wall, cpu, queries = np.array([visit(client, address()) for _ in range(VISITS)]).T
        times = f"{np.median(wall):8.0f}{np.percentile(wall, 95):8.0f}{np.percentile(cpu, 95):9.0f}"
        print(f"{name:36}{times}  {queries.min():.0f} to {queries.max():.0f}", flush=True)
