"""Runs benchmarks one after another: `python -m benchmarks [NAME...]`. Use a quiet machine."""

import subprocess
import sys

NAMES = (
    *("extract_accuracy", "extract_speed", "rva_paper"),
    *("contrast_accuracy", "contrast_fields", "contrast_speed", "dbn"),
    *("experts", "peer_pages", "annotation", "reports", "learning", "importing"),
)


def main() -> int:
    failed = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
            failed.append(name)
    if failed:
        print(f"\nFailed: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
