"""Counts phrases and words over training documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from extraction.engine.hashes import Hashes, hash_keys
from extraction.ranker.features.layout import Layout
from extraction.ranker.statistics import Count, Statistics, Table, shorten
from extraction.text.tokens import Flags, tokenise

RAREST = 3


@dataclass(frozen=True)
class Tally:
    """One document's share of the statistics: for each `Count`, the distinct hashes it adds to."""

    phrases: list[NDArray[np.uint32]]
    words: list[NDArray[np.uint32]]


def tally(layout: Layout, gold: Sequence[str], is_gold: Flags) -> Tally:
    candidates = layout.candidates
    golden = [tokens for tokens in map(tokenise, gold) if len(tokens)]
    in_lead = candidates.firsts < layout.lead_end
    phrases = {
        Count.TEXT: candidates.hashes,
        Count.LEAD: candidates.hashes[in_lead],
        Count.GOLD: np.append(
            candidates.hashes[is_gold], _hashes([tokens.key(0, len(tokens)) for tokens in golden])
        ),
        Count.LEAD_GOLD: candidates.hashes[in_lead & is_gold],
    }
    lead = layout.word_hashes[layout.words[: layout.lead_end]]
    gold_words = _hashes([key for tokens in golden for key in tokens.keys])
    longer = [tokens.word_keys for tokens in golden if len(tokens) > 1]
    words = {
        Count.TEXT: layout.word_hashes,
        Count.LEAD: lead,
        Count.GOLD: gold_words,
        Count.LEAD_GOLD: np.intersect1d(lead, gold_words),
        Count.FIRST: np.intersect1d(lead, _hashes([keys[0] for keys in longer])),
        Count.LAST: np.intersect1d(lead, _hashes([keys[-1] for keys in longer])),
    }
    return Tally(*([np.unique(shorten(h)) for h in kind.values()] for kind in (phrases, words)))


def _hashes(keys: list[str]) -> Hashes:
    return hash_keys(keys)[0]


def add_up(tallies: Sequence[Tally]) -> Statistics:
    phrases = _table([tally.phrases for tally in tallies])
    return Statistics(len(tallies), phrases, _table([tally.words for tally in tallies]))


def _table(documents: Sequence[list[NDArray[np.uint32]]]) -> Table:
    """Leaves out what was rare and never gold."""
    columns = [
        np.unique(np.concatenate(column), return_counts=True)
        for column in zip(*documents, strict=True)
    ]
    seen, counts = columns[Count.TEXT]
    hashes = np.union1d(seen[counts >= RAREST], columns[Count.GOLD][0])
    table = np.zeros((len(hashes) + 1, len(columns)), np.uint16)
    for number, (seen, counts) in enumerate(columns):
        _, rows, kept = np.intersect1d(hashes, seen, assume_unique=True, return_indices=True)
        table[rows, number] = counts[kept]
    return Table(hashes, table)
