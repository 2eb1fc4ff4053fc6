"""YAKE on a JSON Lines file, printing what `kpsite extract --format jsonl` prints.

It imports nothing of kpsite's, so that the time it takes is YAKE's own.
"""

import argparse
import json
import sys
from collections.abc import Iterable
from pathlib import Path

YAKE = (sys.executable, "-m", "benchmarks.yake_peer")
PARTS = ("title", "abstract", "body")


def write_blind(records: Iterable[object], path: Path) -> Path:
    """An input for either program: the records' text, without their gold."""
    rows = ({name: getattr(record, name) for name in ("id", *PARTS)} for record in records)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return path


def main() -> None:
    import yake

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    extractor = yake.KeywordExtractor(lan=args.language, n=3, top=15)
    with args.file.open(encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            text = "\n\n".join(filter(None, map(document.get, PARTS)))
            found = [{"phrase": p, "score": -s} for p, s in extractor.extract_keywords(text)]
            print(json.dumps({"id": document["id"], "keyphrases": found}))


if __name__ == "__main__":
    main()
