"""How well expert search ranks: `python -m benchmarks.experts [PART...]`.

initials  how well authors are told apart when acl's names are cut to initials
held-out  the task that the weights were chosen on: who wrote each researcher's newest papers?
ratings   the loss on researchers' own ratings, with and without the encoder

The last two each encode 3,000 abstracts, which takes minutes.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import comb
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, KPSITE, SCORE, measure, records_of
from corpus.identity.mentions import Mention, mentions_in
from corpus.identity.resolver import Resolver
from corpus.names import parse_name
from corpus.readers.record import Author
from groups.search.encoder import DEFAULT_ENCODER, Encoder, fetch_encoder, pack_encoder
from groups.search.people import Library, rank_people
from groups.search.query import ExpertQuery


def initials() -> None:
    """The full names are taken as the truth. Figures count pairs of papers."""
    truth: dict[Mention, str] = {}
    for number, paper in enumerate(records_of("groups/acl")):
        names = (name for author in paper.authors if (name := parse_name(author.name)).given)
        cut = {f"{name.family}, {name.given[0][0]}.": name.key for name in names}
        truth |= {m: cut[m.author.name] for m in mentions_in(number, map(Author, cut))}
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
    papers, own = list(records_of("experts/papers")), defaultdict(list)
    for paper in sorted(papers, key=lambda paper: (-(paper.year or 2000), paper.id)):
        for author in paper.authors if paper.abstract else ():
            own[author.name].append(paper)
    newest = {p.id: p for each in own.values() for p in each[: min(8, len(each) // 4)]}.values()
    titles = {paper.title.lower() for paper in newest}
    encoder = Encoder.from_bytes(pack_encoder(fetch_encoder(DEFAULT_ENCODER, lambda *_: None)))
    known = (paper for paper in papers if paper.title.lower() not in titles)
    library = Library.of(known, encoder, lambda done: None)
    for label, meaning in (("phrases only", None), ("with meaning", encoder)):
        ranks = []
        for paper in newest:
            ranking = rank_people(
                library.index.fit(ExpertQuery(paper.text), meaning), library.authors
            )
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


PARTS = {"initials": initials, "held-out": held_out, "ratings": ratings}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
