"""Expert search: how well it ranks, and how fast. Run as `python -m benchmarks.experts [PART]`.

speed     the search page on acl, through Django; by phrases, and with stand-in vectors
scale     the engine on 100,000 papers and 20,000 people
initials  how well authors are told apart when acl's names are cut to initials
held-out  the task that the weights were chosen on: who wrote each researcher's newest papers?
ratings   the loss on researchers' own ratings, with and without the encoder

The last two encode 3,000 abstracts, which takes minutes, so they run only when named.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import comb
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, KPSITE, SCORE, measure
from corpus.people.names.identity import Resolver
from corpus.people.names.mentions import Mention, mentions_in
from corpus.people.names.spelling import parse_name
from corpus.readers.files import read_files
from corpus.readers.record import Author, Record
from groups.search.encoder import Encoder, pack_encoder
from groups.search.fetching import DEFAULT_ENCODER, fetch_encoder
from groups.search.index import PaperIndex
from groups.search.library import Library
from groups.search.query import Query
from groups.search.ranking import Authors, rank_people
from groups.search.reasons import reasons_for
from groups.search.segment import SEGMENT_SIZE, Segment

PHRASES = ("machine translation", "hate speech", "low-resource parsing", "privacy", "bias in BERT")
VECTOR_BYTES = 2 * 384


def records(name: str) -> list[Record]:
    return [each for each in read_files([DATA / f"{name}.jsonl.gz"]) if isinstance(each, Record)]


def packed_encoder() -> bytes:
    return pack_encoder(fetch_encoder(DEFAULT_ENCODER, lambda done, total: None))


def stand_in_vector(seed: int) -> bytes:
    """A search costs the same whatever the vectors hold, and encoding acl takes ten minutes."""
    return np.random.default_rng(seed).bytes(VECTOR_BYTES // 2) * 2


def report_times(label: str, search: Callable[[str], object], papers: list[Record]) -> None:
    abstracts = [paper.abstract for paper in papers[::200]]
    search(abstracts[0])
    for kind, texts in (("a phrase", PHRASES * 4), ("an abstract", abstracts)):
        times = []
        for text in texts:
            started = time.perf_counter()
            search(text)
            times.append(1000 * (time.perf_counter() - started))
        median, p95 = np.percentile(times, [50, 95])
        print(f"{label}, {kind}: median {median:.0f} ms, 95th percentile {p95:.0f} ms")


def speed() -> None:
    from benchmarks.experts_site import search_pages

    papers = records("groups/acl")
    for label, search in search_pages(papers, packed_encoder(), stand_in_vector):
        report_times(f"page, {label}", search, papers)


def scale() -> None:
    """The segments of acl, repeated, with authors drawn so that a few write much."""
    papers, encoder = records("groups/acl"), Encoder.from_bytes(packed_encoder())
    ids = np.arange(SEGMENT_SIZE)
    vectors = [stand_in_vector(seed) for seed in range(SEGMENT_SIZE)]
    stored = [
        Segment.of(ids.tolist(), papers[start : start + SEGMENT_SIZE], vectors, "").to_bytes()
        for start in range(0, len(papers) - SEGMENT_SIZE, SEGMENT_SIZE)
    ]
    copies = [bytes(bytearray(stored[number % len(stored)])) for number in range(196)]
    index = PaperIndex(
        [replace(Segment.from_bytes(c), ids=ids + n * SEGMENT_SIZE) for n, c in enumerate(copies)]
    )
    written = np.repeat(index.ids, 4)
    people = (20_000 * np.random.default_rng(0).random(len(written)) ** 2).astype(int)
    authors = Authors.of(np.column_stack((people, written)), index)

    def search(text: str) -> object:
        fit = index.fit(Query(text), encoder)
        return list(reasons_for(rank_people(fit, authors).matching()[:10], fit, index))

    size = sum(map(len, copies)) / 2**20
    label = f"{len(index.ids):,} papers ({size:.0f} MB), {len(authors.ids):,} people"
    report_times(label, search, papers)


def initials() -> None:
    """The full names are taken as the truth. Figures count pairs of papers."""
    truth: dict[Mention, str] = {}
    for number, paper in enumerate(records("groups/acl")):
        names = (name for author in paper.authors if (name := parse_name(author.name)).given)
        cut = {f"{name.family}, {name.given[0][0]}.": name.key for name in names}
        truth |= {m: cut[m.author.name] for m in mentions_in(number, paper.title, map(Author, cut))}
    by_spelling = defaultdict(list)
    for mention in truth:
        by_spelling[mention.name.key].append(mention)
    by_rules = [person.mentions for person in Resolver(list(truth)).resolve()]

    def pairs(sizes: Iterable[int]) -> int:
        return sum(comb(size, 2) for size in sizes)

    for label, people in (("kpsite", by_rules), ("equal initials", list(by_spelling.values()))):
        right = pairs(n for person in people for n in Counter(truth[m] for m in person).values())
        precision = right / pairs(map(len, people))
        recall = right / pairs(Counter(truth.values()).values())
        print(f"initials, {label}: precision {precision:.3f}, recall {recall:.3f}")


def held_out() -> None:
    papers, own = records("experts/papers"), defaultdict(list)
    for paper in sorted(papers, key=lambda paper: (-(paper.year or 2000), paper.id)):
        for author in paper.authors if paper.abstract else ():
            own[author.name].append(paper)
    newest = {p.id: p for each in own.values() for p in each[: min(8, len(each) // 4)]}.values()
    titles, encoder = {p.title.lower() for p in newest}, Encoder.from_bytes(packed_encoder())
    known = (paper for paper in papers if paper.title.lower() not in titles)
    library = Library.of(known, encoder, lambda done: None)
    for label, meaning in (("phrases only", None), ("with meaning", encoder)):
        ranks = []
        for paper in newest:
            ranking = rank_people(library.index.fit(Query(paper.text), meaning), library.authors)
            wrote = [Author(library.names[person]) in paper.authors for person in ranking.ids]
            ranks.append(wrote.index(True) + 1)
        print(f"held-out, {label}: mean reciprocal rank {np.mean(1 / np.array(ranks)):.3f}")


def ratings() -> None:
    papers, queries, rated = (
        DATA / f"experts/{n}.jsonl.gz" for n in ("papers", "queries", "ratings")
    )
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "experts.jsonl")
        for encoder in ("off", DEFAULT_ENCODER):
            options = ("--top", "0", "--format", "jsonl", "--encoder", encoder)
            cost = measure([*KPSITE, "experts", papers, "--queries", queries, *options], output)
            scored = subprocess.check_output([sys.executable, SCORE, "experts", rated, output])
            loss = json.loads(scored)["loss"]
            print(f"ratings, encoder {encoder}: loss {loss}, {cost.cpu_seconds:.0f} s of CPU")


PARTS = {
    "speed": speed,
    "scale": scale,
    "initials": initials,
    "held-out": held_out,
    "ratings": ratings,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or list(PARTS)[:3]:
        PARTS[part]()
