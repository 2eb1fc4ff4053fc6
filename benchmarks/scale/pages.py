"""Page times as the collection grows, page times on acl, and the web server's memory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from benchmarks.scale.addresses import PUBLIC, UNSEEN, pages_of
from benchmarks.scale.bench import Bench, p95, verdict
from benchmarks.sites import Site, Visitor, family_of, wait_until
from corpus.models import Collection, User

VISITS = 20
WARM_UP = 4
GROWTH = 10
ACL_PAGES = ("profile", "directory", "comparison", "expert search")


class Reader:
    def __init__(self, site: Site) -> None:
        collection, self.web = Collection.objects.get(), site.start_web()
        self.size = f"{collection.documents.count():,} documents"
        self.size += f" and {collection.people.listed().count():,} people"
        self.pages = pages_of(collection)
        self.member = Visitor(site, User.objects.get(username="manager"))
        self.anybody = Visitor(site)
        wait_until(site.answers)

    def visit(self, page: str) -> float:
        visitor = self.anybody if page.endswith(PUBLIC) else self.member
        address, started = self.pages[page](), time.perf_counter()
        if (status := visitor.get(address).status_code) != 200:
            raise RuntimeError(f"{address} answered {status}")
        return 1000 * (time.perf_counter() - started)


@contextmanager
def reading(bench: Bench, database: str) -> Iterator[Reader]:
    with bench.site(database) as site:
        yield Reader(site)


def times_of(page: str, *readers: Reader) -> list[tuple[float, ...]]:
    """The readers take turns, so that a noisy moment falls on them alike."""
    visits = [[reader.visit(page) for reader in readers] for _ in range(WARM_UP + VISITS)]
    return list(zip(*visits[WARM_UP:], strict=True))


def growth(bench: Bench, size: int) -> bool:
    smaller, larger = bench.prepared(size // GROWTH), bench.prepared(size)
    ratios, slowest = {}, {}
    with reading(bench, smaller) as small, reading(bench, larger) as large:
        print(f"Median ms with {small.size}, and with {large.size}; the ratio; the latter's p95")
        for page in large.pages:
            before, after = times_of(page, small, large)
            ratios[page], slowest[page] = median(after) / median(before), p95(after)
            figures = f"{median(before):7.0f}{median(after):7.0f}{ratios[page]:7.1f}"
            print(f"  {page:30}{figures}{slowest[page]:7.0f}", flush=True)
        memory = max(process.memory_info().rss for process in family_of(large.web)) / 2**20
    return all(
        [
            all_under(ratios, 2, "pages take at most twice as long"),
            all_under(slowest, 300, "pages answer in under 300 ms at the 95th percentile"),
            verdict(memory < 300, f"the largest web process holds {memory:.0f} MB (under 300)"),
        ]
    )


def all_under(figures: dict[str, float], limit: float, claim: str) -> bool:
    over = [page for page, figure in figures.items() if figure > limit]
    line = f"{len(figures) - len(over)} of {len(figures)} {claim}"
    worst = over or [max(figures, key=figures.__getitem__)]
    return verdict(not over, f"{line}; " + ", ".join(f"{p}: {figures[p]:.1f}" for p in worst))


def acl(bench: Bench) -> bool:
    slowest = {}
    with reading(bench, bench.prepared()) as reader:
        print(f"Median and p95 in ms, on acl with {reader.size}")
        for page in (page for page in reader.pages if page.startswith(ACL_PAGES)):
            [times] = times_of(page, reader)
            slowest[page] = p95(times)
            print(f"  {page:30}{median(times):7.0f}{slowest[page]:7.0f}", flush=True)
    unseen = slowest.pop(UNSEEN)
    return all(
        [
            all_under(slowest, 200, "pages answer in under 200 ms at the 95th percentile"),
            verdict(unseen < 1000, f"a switch to unseen peers takes {unseen:.0f} ms (under 1,000)"),
        ]
    )
