"""Ranking a new group from stored summaries, how it scales, and hScore against every pair."""

import time
import tracemalloc
from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
import torch

from benchmarks.common import DATA
from benchmarks.contrast_accuracy import blind_records
from extraction.ranker.analysis import analyse
from groups.hierarchy.model import HierarchyModel, PhraseSpace, phrase_vectors
from groups.hierarchy.training import Sample, train_hierarchy
from groups.methods.base import Background
from groups.methods.hscore import hscores
from groups.methods.table import DEFAULT_ALPHA
from groups.peers.counts import CollectionStatistics, Peers
from groups.peers.member import Member
from groups.peers.roster import Roster, read_group_table
from groups.peers.summary import Summary, summarise
from groups.phrases.ranking import rank_group
from kpsite.commands.output import Row, print_table

PHRASES = 5000
# Passing all 25 million pairs takes a minute or so, and every parent costs the same.
PARENTS_TIMED = 250


def seconds(work: Callable[[], object]) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def new_group_seconds(members: list[Member], statistics: CollectionStatistics) -> float:
    """From the bytes that the site stores, with nothing kept between runs."""
    stored = {m.id: {name: each.to_bytes() for name, each in m.documents.items()} for m in members}

    def rank() -> None:
        loaded = [
            Member(member, {name: Summary.from_bytes(data) for name, data in documents.items()})
            for member, documents in stored.items()
        ]
        rank_group(loaded, Background(statistics))

    return seconds(rank)


def researcher_rows() -> Iterable[Row]:
    rows = read_group_table(DATA / "groups" / "nips_groups.csv")
    names = {row.member for row in rows}
    papers = (r for r in blind_records("nips") if names & {author.name for author in r.authors})
    roster = Roster.of(papers, rows, "author")
    for members in roster.groups.values():
        count = sum(len(member.documents) for member in members)
        label = f"contrast, {len(members)} researchers, {count} full papers (s)"
        yield label, new_group_seconds(members, roster.statistics)


def every_pair(model: HierarchyModel, vectors: np.ndarray) -> np.ndarray:
    """Exact child counts of the first parents, each pair passing through the whole network."""
    assert model.network is not None
    first, first_bias, second, second_bias, output, bias = map(
        torch.tensor, vars(model.network).values()
    )
    children, counts = torch.tensor(vectors), []
    for parent in children[:PARENTS_TIMED]:
        batch = torch.hstack((parent.expand_as(children), children))
        hidden = torch.sigmoid(torch.sigmoid(batch @ first + first_bias) @ second + second_bias)
        counts.append(int((hidden @ output + bias > 0).sum()))
    return np.array(counts)


def hscore_rows(model: HierarchyModel, peers: Peers) -> Iterable[Row]:
    known = PhraseSpace(peers.pool, model).knows
    keys = np.random.default_rng(0).permutation([*filter(known, peers.pool)])[:PHRASES].tolist()
    pool, vectors = dict.fromkeys(keys, 1), phrase_vectors(model.vectors, keys)
    ours = seconds(lambda: hscores(PhraseSpace(pool, model), keys, DEFAULT_ALPHA))
    naive = seconds(lambda: every_pair(model, vectors)) * len(keys) / PARENTS_TIMED
    tracemalloc.start()
    estimated = PhraseSpace(pool, model).children(keys)[:PARENTS_TIMED]
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    yield f"hscore, {len(keys):,} phrases (s)", ours
    yield f"every pair in torch, scaled up from {PARENTS_TIMED} parents (s)", naive
    yield "every pair / hscore", naive / ours
    yield "memory allocated by hscore at its peak (MB)", peak
    yield (
        "correlation of estimated and exact child counts",
        np.corrcoef(estimated, every_pair(model, vectors))[0, 1],
    )


def course_rows() -> Iterable[Row]:
    analyses = {record.id: analyse(record) for record in islice(blind_records("coursera"), 1000)}
    members = [Member(name, {name: summarise(analysis)}) for name, analysis in analyses.items()]
    statistics = CollectionStatistics.of(member.documents[member.id] for member in members)
    times = {size: new_group_seconds(members[:size], statistics) for size in (30, 100, 1000)}
    yield from ((f"contrast, {size:,} courses (s)", spent) for size, spent in times.items())
    yield "1,000 courses / 100", times[1000] / times[100]
    yield from hscore_rows(train_hierarchy(Sample.of(analyses.values())), Peers.of(members))


if __name__ == "__main__":
    torch.set_num_threads(1)
    print_table([("CPU time", ""), *course_rows(), *researcher_rows()])
