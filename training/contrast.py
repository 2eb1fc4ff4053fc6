"""Fits the shipped contrast model on the dev groups: python -m training.contrast FOLDER

FOLDER holds coursera.jsonl.gz and vis.jsonl.gz, each with its *_groups_dev.csv.
"""

import argparse
import random
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from corpus.readers.files import read_files
from corpus.readers.record import Record
from extraction.ranker.shipped import fingerprints
from groups.methods.contrast_learning import Case, fit_contrast
from groups.methods.contrast_model import SHIPPED, SHIPPED_FINGERPRINTS
from groups.peers.counts import CollectionStatistics
from groups.peers.member import Id, Member
from groups.peers.roster import Roster, read_group_table

CORPORA = {"coursera": "document", "vis": "author"}
SEED = 0
# The dev researchers are all prolific, so they are also shown with just a few of their papers.
FEW_PAPERS = (2, 3, 5, 8)
WHOLE_WEIGHT = 3
PART_WEIGHT = 0.3


def cases_of(roster: Roster, labels: Mapping[Id, list[str]]) -> Iterator[Case]:
    def case(member: Member, statistics: CollectionStatistics, weight: float) -> Case:
        gold = [label for document in member.documents for label in labels[document]]
        return Case(member, statistics, gold, weight=weight)

    chance, seen = random.Random(SEED), set()
    for members in sorted(roster.groups.values(), key=len):
        # A user's whole collection may be no larger than one group.
        few = CollectionStatistics.of(
            {d: s for m in members for d, s in m.documents.items()}.values()
        )
        for member in members:
            if member.id not in seen:
                seen.add(member.id)
                yield case(member, roster.statistics, weight=WHOLE_WEIGHT)
                yield case(member, few, weight=1)
                for part in smaller(member, [d for d in member.documents if labels[d]], chance):
                    yield case(part, roster.statistics, weight=PART_WEIGHT)


def smaller(member: Member, labelled: list[Id], chance: random.Random) -> Iterator[Member]:
    samples = [chance.sample(labelled, size) for size in FEW_PAPERS if size < len(labelled)]
    singles = [[document] for document in labelled] if samples else []
    for documents in samples + singles:
        yield Member(member.id, {document: member.documents[document] for document in documents})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    cases: list[Case] = []
    learned: set[int] = set()
    for corpus, by in CORPORA.items():
        found = read_files([folder / f"{corpus}.jsonl.gz"])
        records: dict[Id, Record] = {each.id: each for each in found if isinstance(each, Record)}
        table = read_group_table(folder / f"{corpus}_groups_dev.csv")
        roster = Roster.of(records.values(), table, by)
        own = {d for members in roster.groups.values() for m in members for d in m.documents}
        cases += cases_of(roster, {document: records[document].keyphrases for document in own})
        learned.update(*(fingerprints(records[document]) for document in own))
    model = fit_contrast(cases, seed=SEED)
    SHIPPED.write_bytes(model.to_bytes())
    np.save(SHIPPED_FINGERPRINTS, np.array(sorted(learned), np.uint64))
    print(f"{SHIPPED}: version {model.version}")


if __name__ == "__main__":
    main()
