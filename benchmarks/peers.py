"""YAKE or KeyBERT on a JSON Lines file, printing what `kpsite extract --format jsonl` prints.

It imports nothing of kpsite's, so that the time it takes is the peer's own.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

PEER = (sys.executable, "-m", "benchmarks.peers")
YAKE = (*PEER, "YAKE")
PARTS = ("title", "abstract", "body")
TOP = 15
Extract = Callable[[list[str]], list[list[tuple[str, float]]]]


def write_blind(records: Iterable[object], path: Path) -> Path:
    """An input for either program: the records' text, without their gold."""
    rows = ({name: getattr(record, name) for name in ("id", *PARTS)} for record in records)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return path


def load_yake(language: str) -> Extract:
    from yake import KeywordExtractor

    extract = KeywordExtractor(lan=language, n=3, top=TOP).extract_keywords
    return lambda texts: [[(phrase, -score) for phrase, score in extract(text)] for text in texts]


def load_keybert(language: str) -> Extract:
    """English only. It is spared phrases of three words, and encodes a shared phrase once."""
    from keybert import KeyBERT

    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")

    def extract(texts: list[str]) -> list[list[tuple[str, float]]]:
        found = model.extract_keywords(texts, keyphrase_ngram_range=(1, 2), top_n=TOP)
        return found if len(texts) > 1 else [found]

    return extract


PEERS = {"YAKE": load_yake, "KeyBERT": load_keybert}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("file", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--seconds", type=Path, help="write the time after start-up to this file")
    args = parser.parse_args()
    extract = PEERS[args.peer](args.language)
    started = time.perf_counter()
    documents = list(map(json.loads, args.file.read_bytes().splitlines()))
    texts = ["\n\n".join(filter(None, map(document.get, PARTS))) for document in documents]
    for document, found in zip(documents, extract(texts), strict=True):
        keyphrases = [{"phrase": phrase, "score": score} for phrase, score in found]
        print(json.dumps({"id": document["id"], "keyphrases": keyphrases}))
    if args.seconds:
        args.seconds.write_text(str(time.perf_counter() - started))


if __name__ == "__main__":
    main()
