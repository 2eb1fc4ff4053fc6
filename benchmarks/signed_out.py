"""What a member notices of ten signed-out readers, on each web server, with default settings.

The directory is made of acl's first papers, on SQLite. The readers first download its CSV, and then
read its pages. The exit status is 1 if a member's page is slowed more than fivefold, no download
arrives, or a reader's page is refused.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.common import KPSITE, records_of
from benchmarks.sites import GUNICORN, Site, Visitor, start_driver, wait_until
from corpus.readers.record import Record

SERVERS = {"kpsite serve": (*KPSITE, "serve"), "gunicorn": GUNICORN}
READERS = 10
QUIET_VISITS = 20
PAGES_EACH = 10
MOST_SLOWED = 5


def papers_by(people: int) -> Iterator[Record]:
    names: set[str] = set()
    for record in records_of("groups/acl"):
        yield record
        names.update(author.name for author in record.authors)
        if len(names) >= people:
            return


def prepare(people: int) -> None:
    from django.core.management import call_command

    from corpus.imports.intake import store_records
    from corpus.jobs.batches import work_until_idle
    from corpus.models import Collection, User
    from corpus.team import create_collection

    call_command("migrate", verbosity=0)
    if not Collection.objects.exists():
        collection = create_collection(User.objects.create_user("manager"), "acl")
        store_records(collection, papers_by(people), "acl")
        Collection.objects.update(published=True)
    work_until_idle()


def milliseconds(member: Visitor, address: str) -> float:
    started = time.perf_counter()
    member.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def crowded(member: Visitor, page: str, addresses: list[str]) -> tuple[list[float], Counter[int]]:
    """The member's times while each reader asks for the addresses, and the readers' statuses."""

    def read(reader: Visitor) -> list[int]:
        return [reader.get(address).status_code for address in addresses]

    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(read, Visitor(member.site)) for _ in range(READERS)]
        times = [milliseconds(member, page)]
        while not all(reader.done() for reader in readers):
            time.sleep(0.1)
            times.append(milliseconds(member, page))
    return times, Counter(status for reader in readers for status in reader.result())


def try_server(site: Site, name: str) -> bool:
    from django.urls import reverse

    from benchmarks.scale.bench import verdict
    from corpus.models import Collection, User

    collection, server = Collection.objects.get(), site.start(*SERVERS[name])
    member, page = (
        Visitor(site, User.objects.earliest("pk")),
        reverse("directory", args=[collection.pk]),
    )
    wait_until(site.answers)
    pages = [f"{page}?page={number + 1}" for number in range(PAGES_EACH)]
    crowded(member, page, pages[:2])
    quiet = median(milliseconds(member, page) for _ in range(QUIET_VISITS))
    print(f"{name}, {collection.people.listed().count():,} people: {quiet:.0f} ms when quiet")
    verdicts = []
    for crowd, addresses in {"downloads": [f"{page}?download=csv"], "readers": pages}.items():
        times, statuses = crowded(member, page, addresses)
        allowed = {200, 429} if crowd == "downloads" else {200}
        is_met = median(times) < MOST_SLOWED * quiet and {200} <= set(statuses) <= allowed
        line = (
            f"beside {READERS} {crowd}, {median(times) / quiet:.1f} times as long "
            f"(at worst {max(times) / quiet:.1f}); {statuses[200]} served, {statuses[429]} refused"
        )
        verdicts.append(verdict(is_met, line))
    site.stop(server)
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=7000, help="names in the directory")
    parser.add_argument("--keep", type=Path, help="a folder for the prepared site, to use it again")
    args = parser.parse_args()
    start_driver()
    with TemporaryDirectory(prefix="kpsite-signed-out-") as throwaway:
        folder = (args.keep or Path(throwaway)).resolve()
        with Site(folder, folder / "log") as site:
            prepare(args.people)
            missed = [name for name in SERVERS if not try_server(site, name)]
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
