"""Labelled documents as the ranker learns from them: counts of their phrases and words, and a row
for each candidate.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import Record
from extraction.arrays import range_sums
from extraction.ranker.features import as_matrix, describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.knowledge import Count, CountTable, Statistics, shorten
from extraction.ranker.labels import gold_flags, gold_stems
from extraction.text.document import ParsedDocument
from extraction.text.hashes import Hashes, hash_keys
from extraction.text.stemmers import porter_stems
from extraction.text.tokens import Flags, tokenise

RAREST = 3

Corpora = Mapping[str, Sequence[Record]]
FOLDS = 8
# A paper has thousands of phrases that occur once or twice, deep in its body. A few stand for all.
KEPT_OF_UNLIKELY = 0.04
FEW_DOCUMENTS = 200


@dataclass(frozen=True)
class DocumentCounts:
    """One document's share of the statistics: for each `Count`, the distinct hashes it adds to."""

    phrases: list[NDArray[np.uint32]]
    words: list[NDArray[np.uint32]]


def tally(layout: Layout, gold: Sequence[str], is_gold: Flags) -> DocumentCounts:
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
    return DocumentCounts(
        *([np.unique(shorten(h)) for h in kind.values()] for kind in (phrases, words))
    )


def _hashes(keys: list[str]) -> Hashes:
    return hash_keys(keys)[0]


def add_up(tallies: Sequence[DocumentCounts]) -> Statistics:
    phrases = _table([tally.phrases for tally in tallies])
    return Statistics(len(tallies), phrases, _table([tally.words for tally in tallies]))


def _table(documents: Sequence[list[NDArray[np.uint32]]]) -> CountTable:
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
    return CountTable(hashes, table)


def near_misses(document: ParsedDocument, record: Record) -> NDArray[np.float32]:
    """Three columns: word F1 with the nearest keyphrase, lies inside one, and holds one."""
    tokens, candidates = document.tokens, document.candidates
    firsts, stops = candidates.firsts, candidates.firsts + candidates.lengths
    stems = [porter_stems(word).split() for word in tokens.folded]
    all_stems = np.array([stem for own in stems for stem in own])
    owners = np.repeat(np.arange(len(stems)), list(map(len, stems)))

    def count(chosen: Flags) -> NDArray:
        by_word = np.bincount(owners[chosen], minlength=len(stems))
        return range_sums(by_word[tokens.ids], firsts, stops)

    sizes = count(np.ones(len(owners), bool))
    nearness = np.zeros((3, len(candidates)), np.float32)
    for phrase in filter(None, gold_stems(record)):
        words = list(set(phrase.split()))
        shared = np.minimum(count(np.isin(all_stems, words)), len(words))
        found = 2 * shared / (sizes + len(words)), shared == sizes, shared == len(words)
        np.maximum(nearness, np.array(found, np.float32), out=nearness)
    return nearness.T


@dataclass(frozen=True)
class Example:
    """One view of one document."""

    corpus: str
    view: str
    features: NDArray[np.float16]
    is_gold: Flags
    near_misses: NDArray[np.float32]
    weights: NDArray[np.float32]


def tally_of(record: Record) -> DocumentCounts:
    document = ParsedDocument(record, "en")
    is_gold = gold_flags(document, record)
    # Lemmatised gold ("distribute system") would teach spellings that no text has.
    spelt = document.candidates.phrases(np.flatnonzero(is_gold))
    gold = spelt if record.gold_stems else record.keyphrases
    return tally(Layout(document), gold, is_gold)


def examples(
    corpora: Corpora, tallies: Mapping[str, list[DocumentCounts]], seed: int
) -> Iterator[Example]:
    """No document sees statistics that hold its own gold."""
    random = np.random.default_rng(seed)
    for fold in range(FOLDS):
        others = [t for kept in tallies.values() for n, t in enumerate(kept) if n % FOLDS != fold]
        statistics = add_up(others)
        for name, records in corpora.items():
            for record in records[fold::FOLDS]:
                for view, shown in _views(record, len(records), random):
                    yield from _example(name, view, shown, statistics, random)
    # A user's texts are seldom from a field that the statistics know as well as their own corpora.
    for name, records in corpora.items():
        statistics = add_up([t for other, kept in tallies.items() if other != name for t in kept])
        for record in records[:FEW_DOCUMENTS]:
            yield from _example(name, "foreign", record, statistics, random)


def _views(
    record: Record, corpus_size: int, random: np.random.Generator
) -> Iterator[tuple[str, Record]]:
    """The document as it is, and now and then as people also bring one."""
    yield "whole", record
    if record.title and random.random() < FEW_DOCUMENTS / corpus_size:
        pasted = record.text if record.body else record.abstract
        yield "pasted", replace(record, title="", abstract="", body=pasted)
    if record.abstract and record.body and random.random() < 3 * FEW_DOCUMENTS / corpus_size:
        yield "abstract", replace(record, body="")
    if random.random() < FEW_DOCUMENTS / corpus_size:
        sentences = (record.abstract or record.body).split(". ")[: random.integers(1, 4)]
        yield "opening", replace(record, title="", abstract="", body=f"{'. '.join(sentences)}.")


def _example(
    corpus: str, view: str, record: Record, statistics: Statistics, random: np.random.Generator
) -> Iterator[Example]:
    document = ParsedDocument(record, "en")
    candidates, is_gold = document.candidates, gold_flags(document, record)
    if not is_gold.any():
        return
    layout = Layout(document)
    features = as_matrix(describe(layout, statistics).values(), len(candidates))
    likely = is_gold | (candidates.firsts < layout.lead_end)
    likely |= candidates.counts >= np.where(candidates.lengths > 1, 3, 8)
    share = min(1, KEPT_OF_UNLIKELY + 100 / len(candidates))
    kept = likely | (random.random(len(candidates)) < share)
    weights = np.where(likely, 1, 1 / share).astype(np.float32)
    labels = is_gold[kept], near_misses(document, record)[kept]
    yield Example(corpus, view, features[kept].astype(np.float16), *labels, weights[kept])
