"""How kpsite scales on PostgreSQL and Redis. Exits non-zero if a target is missed."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.servers import team_servers
from benchmarks.sites import start_driver

PARTS = ("workers", "pages", "acl", "annotators", "small-job")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all), or prepare")
    add("--keep", type=Path, help="a folder for the prepared databases, to use them again")
    add("--documents", type=int, default=100_000, help="in the larger collection of `pages`")
    add("--originals", type=int, help="of acl's papers that the databases start from (all)")
    add("--papers", type=int, help="of Krapivin's that `workers` uses (all)")
    add("--seconds", type=int, default=45, help="that `annotators` and `small-job` each last")
    args = parser.parse_args()
    if unknown := set(args.parts) - {*PARTS, "prepare"}:
        parser.error(f"there is no part {min(unknown)}")
    return args


def main() -> int:
    args = parse()
    start_driver()
    from benchmarks.scale import busy, pages, workers
    from benchmarks.scale.bench import Bench

    with TemporaryDirectory(prefix="kpsite-scale-") as throwaway:
        Path(throwaway).chmod(0o755)
        folder = (args.keep or Path(throwaway)).resolve()
        with team_servers(folder / "postgres") as (postgres, redis):
            bench, size = Bench(folder, postgres, redis, args.originals), args.documents
            parts = {
                "prepare": lambda: bench.prepared(size // pages.GROWTH) and bench.prepared(size),
                "workers": lambda: workers.speed_up(bench, args.papers),
                "pages": lambda: pages.growth(bench, size),
                "acl": lambda: pages.acl(bench),
                "annotators": lambda: busy.decisions(bench, args.seconds),
                "small-job": lambda: busy.small_jobs(bench, args.seconds),
            }
            missed = [part for part in args.parts or PARTS if not parts[part]()]
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
