import time
from functools import cache

from benchmarks.sites import Site, family_of
from benchmarks.speed.bench import Bench
from benchmarks.speed.case import NOTHING, Case, Use
from benchmarks.speed.site import serving
from benchmarks.speed.timing import Timing, resident_mb


@cache
def site_for(bench: Bench, options: tuple[str, ...]) -> Site:
    return bench.new_site()


def time_serve(use: Use, *options: str) -> Timing:
    """The first start makes the database. The later ones find it there."""
    site, started = site_for(use.bench, options), time.perf_counter()
    with serving(site, *options) as server:
        return Timing(time.perf_counter() - started, max(map(resident_mb, family_of(server))))


CASES = [
    Case("Print the help", "command", NOTHING, lambda u: u.time_command("--help", prints="serve")),
    Case("Serve, until healthy", "command", NOTHING, time_serve),
    Case("Serve the demo, until healthy", "command", NOTHING, lambda u: time_serve(u, "--demo")),
    Case("Home", "page", NOTHING, lambda u: u.site.time_page("/", shows=u.site.user.username)),
    Case(
        "List collections",
        "API",
        NOTHING,
        lambda u: u.site.time_answer(
            lambda: u.site.get("/collections"), lambda answer: "items" in answer
        ),
    ),
]
