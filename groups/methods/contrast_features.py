"""The numbers that describe a member's candidate. None names a phrase or depends on the peers."""

from collections.abc import Sequence

import numpy as np

from groups.engine.candidates import Candidates
from groups.engine.member import Member
from groups.engine.statistics import PARTS, SUMMED_TRAITS, Statistics, summed_traits
from groups.engine.tally import key_hashes
from groups.engine.traits import TRAITS

Columns = dict[str, np.ndarray]
LEADING_RANKS = 5


def columns_of(member: Member, statistics: Statistics) -> Columns:
    candidates = member.candidates
    best = candidates.traits[candidates.bounds[:-1]]
    return (
        dict(zip(TRAITS, best.T, strict=True))
        | recurrence(member)
        | elsewhere(member, statistics)
        | words_elsewhere(candidates, statistics)
        | nesting(candidates)
    )


def as_rows(columns: Columns, features: Sequence[str]) -> np.ndarray:
    return np.array([columns[name] for name in features], np.float32).T


def recurrence(member: Member) -> Columns:
    """Across the member's own documents."""
    candidates = member.candidates
    summed, mentions = candidates.total("score"), np.diff(candidates.bounds)
    return {
        "member_documents": np.full(len(candidates), len(member.summaries)),
        "documents": candidates.documents,
        "document_share": candidates.documents / max(1, len(member.summaries)),
        "member_rank": np.arange(len(candidates)),
        "score_sum": summed,
        "score_of_most": summed / summed.max(initial=1e-6),
        "score_mean": summed / candidates.documents,
        "score_beyond_best": summed - candidates.best_scores,
        "titles": candidates.total("in_title"),
        "leading": candidates.sums(candidates.traits[:, TRAITS.index("rank")] < LEADING_RANKS),
        "whole_mean": candidates.total("whole") / mentions,
        "adjective_mean": candidates.total("last_adjective") / mentions,
        "sound_mean": candidates.total("sound") / mentions,
        "words": np.array([key.count(" ") + 1 for key in candidates.keys], int),
    }


def elsewhere(member: Member, statistics: Statistics) -> Columns:
    """In the rest of the collection: a term there is often in titles, and often stands whole."""
    candidates = member.candidates
    own = np.column_stack((candidates.documents, candidates.occurrences))
    documents, occurrences = np.maximum(0, statistics.uses.lookup(candidates.hashes) - own).T
    summed = statistics.traits.lookup(candidates.hashes) - candidates.sums(
        summed_traits(candidates.traits)
    )
    shortlists, *traits = np.maximum(0, summed).T
    others = max(1, statistics.documents - len(member.summaries))
    return {
        "collection": np.full(len(candidates), others),
        "documents_elsewhere": documents,
        "share_elsewhere": documents / others,
        "repeats_elsewhere": (occurrences + 1) / (documents + 1),
        "shortlisted_elsewhere": (shortlists + 1) / (documents + 2),
        "titles_elsewhere": traits[1] / PARTS / others,
        "lift": candidates.documents / max(1, len(member.summaries)) * others / (documents + 1),
        **{
            f"{name}_elsewhere": sums / PARTS / (documents + 2)
            for name, sums in zip(SUMMED_TRAITS, traits, strict=True)
        },
    }


def words_elsewhere(candidates: Candidates, statistics: Statistics) -> Columns:
    phrases = [key.split() for key in candidates.keys]
    hashes = key_hashes(word for words in phrases for word in (words[0], words[-1]))
    documents = statistics.documents_using(hashes)
    shares = documents / max(1, statistics.documents)
    titles = statistics.total("in_title", hashes) / (documents + 2)
    rarer = np.minimum(documents[::2], documents[1::2])
    return {
        "first_word_share": shares[::2],
        "last_word_share": shares[1::2],
        "first_word_titles": titles[::2],
        "last_word_titles": titles[1::2],
        "cohesion": statistics.documents_using(candidates.hashes) / (rarer + 1),
    }


def nesting(candidates: Candidates) -> Columns:
    """Against the member's candidates that hold the phrase, and those that it holds."""
    longer, shorter = candidates.nested
    summed = candidates.total("score") + 1e-6
    columns: Columns = {}
    for side, own, other in (("longer", shorter, longer), ("shorter", longer, shorter)):
        for name, values in (("score", summed), ("count", candidates.occurrences)):
            most = np.zeros(len(candidates))
            np.maximum.at(most, own, values[other].astype(float))
            columns[f"{side}_{name}"] = most / values
    return columns
