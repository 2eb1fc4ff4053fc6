"""Breaks running sites in every way that we expect, and exits non-zero if anything is lost."""

import argparse
import shutil
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from benchmarks.faults.disk import small_disk
from benchmarks.faults.setups import SET_UPS
from benchmarks.sites import Site, start_driver

Results = dict[tuple[Any, ...], Any]


def undisturbed(folder: Path, rounds: set[Any]) -> Results:
    from django.core.management import call_command

    from benchmarks.faults.workload import play_undisturbed, results_of
    from corpus.models import User

    results: Results = {}
    with Site(folder / "undisturbed", folder / "undisturbed.log"):
        call_command("migrate", verbosity=0)
        manager = User.objects.create_user("manager")
        for round_ in rounds:
            play_undisturbed(manager, round_)
            results |= results_of(round_)
    return results


def differences(results: Results, expected: Results, rounds: int) -> int:
    keys = {key for key in results | expected if key[0] < rounds}
    different = sorted((key for key in keys if results.get(key) != expected.get(key)), key=str)
    for key in different[:3]:
        print(f"  differs: {key}\n    {results.get(key)}\n    {expected.get(key)}")
    return len(different)


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name}: {number:,}" for name, number in counts.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--short", action="store_true", help="4 kills, one stall, no deadly document"
    )
    parser.add_argument("--kills", type=int, help="for each set-up (default: 50)")
    parser.add_argument("--only", choices=SET_UPS)
    args = parser.parse_args()
    start_driver()
    from benchmarks.faults.trial import Trial

    folder, trials, results = Path(mkdtemp(prefix="kpsite-faults-")), {}, {}
    folder.chmod(0o755)
    print(f"Logs are in {folder}, and stay there if anything goes wrong.", flush=True)
    for name in [args.only] if args.only else SET_UPS:
        started = time.monotonic()
        with small_disk(folder / name) as disk, SET_UPS[name](disk, folder / f"{name}.log") as made:
            if not disk.is_mount():
                print("The full disk is NOT tried: that needs the right to mount a tmpfs.")
            trials[name] = Trial(made, disk, args.kills or (4 if args.short else 50), args.short)
            results[name] = trials[name].run()
        print(f"{name} took {time.monotonic() - started:.0f} s", flush=True)
    expected = undisturbed(folder, {each for trial in trials.values() for each in trial.rounds})
    for name, trial in trials.items():
        trial.counts["results compared"] = len(results[name])
        different = differences(results[name], expected, len(trial.rounds))
        trial.losses["results unlike an undisturbed run's"] = different
    for name, trial in trials.items():
        print(f"{name}: {listed(trial.counts)}\n{name}: {listed(trial.losses)}")
    if not (losses := sum(trial.losses.total() for trial in trials.values())):
        shutil.rmtree(folder)
    return int(losses > 0)


if __name__ == "__main__":
    sys.exit(main())
