"""Times every feature through each interface that offers it, and prints one Markdown table.

Times are by the clock, with one thread a process, so use a quiet machine. The exit status is 1 if
a feature gave a wrong answer.
"""

import argparse
import os
import sys
from importlib import import_module

from benchmarks.common import DATA
from benchmarks.sites import start_driver
from groups.search.encoder import OFF, encoder_name, fetch_encoder

# Each is a file in benchmarks/speed/features.
AREAS = (
    *("start", "imports", "extract", "documents", "annotate", "gold", "groups", "profiles"),
    *("compare", "hierarchy", "experts", "evaluate", "exports", "keep"),
)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}")
    parser.add_argument("--feature", default="", help="only features whose names hold this text")
    parser.add_argument("--interface", choices=["page", "API", "command", "Python"])
    parser.add_argument("--size", type=int, help="of the large input, in place of its own")
    parser.add_argument("--p95", action="store_true", help="of 40 uses, in place of the median")
    args = parser.parse_args()
    if unknown := set(args.areas) - set(AREAS):
        parser.error(f"there is no area {min(unknown)}; choose from {', '.join(AREAS)}")
    if not DATA.is_dir():
        parser.error(f"the corpora are not in {DATA}; name their folder in KPSITE_DATA")
    return args


def main() -> int:
    args, encoder = arguments(), encoder_name()
    start_driver()
    from benchmarks.speed.measuring import Plan
    from benchmarks.speed.table import Table

    os.environ["KPSITE_ENCODER"] = encoder
    # Otherwise the site would compile its sources again at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if encoder != OFF:
        # The network's speed is not ours to time.
        fetch_encoder(encoder, lambda done, total: None)
    cases = [
        case
        for area in AREAS
        if area in (args.areas or AREAS)
        for case in import_module(f"benchmarks.speed.features.{area}").CASES
        if args.feature.casefold() in case.feature.casefold()
        and args.interface in (None, case.interface)
    ]
    table = Table(cases, Plan(args.size, args.p95))
    # A terminal would show the rows among the progress lines.
    for line in list(table.lines()) if sys.stdout.isatty() else table.lines():
        print(line, flush=True)
    return bool(table.failures)


if __name__ == "__main__":
    sys.exit(main())
