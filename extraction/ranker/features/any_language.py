"""Features for any language: how often and where a phrase is used, what it looks like, what
surrounds it, and whether it stands by itself.
"""

import numpy as np

from extraction.graph import pagerank, window_graph
from extraction.ranker.features.layout import Columns, Layout, log_rank
from extraction.text.tokens import Shape, after, before
from extraction.text.words import Gap

INTRODUCTION = 600
ENDING = 400
HEADING_WORDS = 8
PARTS = 16
GRAPH_WINDOW = 6


def document_shape(layout: Layout) -> Columns:
    return {
        "text_length": np.log(len(layout.tokens)),
        "lead_length": np.log1p(layout.lead_end),
        "has_title": layout.document.title_end > 0,
        "has_body": layout.lead_end < len(layout.tokens),
        "has_abstract": layout.document.abstract_end > layout.document.title_end
        and layout.lead_end < len(layout.tokens),
    }


def frequency(layout: Layout) -> Columns:
    counts, whole = layout.counts, layout.candidates.whole_counts.astype(np.float32)
    several = layout.candidates.lengths > 1
    return {
        "count": np.log(counts),
        "once": counts == 1,
        "count_of_most": np.sqrt(counts / counts.max()),
        "count_of_most_alike": counts
        / np.where(several, counts[several].max(initial=1), counts.max()),
        "count_rank": log_rank(counts),
        "whole_count": np.log1p(whole),
        "whole_rank": log_rank(whole * (1 + 2 * several)),
        **layout.summary("word_count", np.log(layout.word_counts)),
    }


def position(layout: Layout) -> Columns:
    document, candidates, tokens = layout.document, layout.candidates, layout.tokens
    starts, firsts, size = candidates.starts, candidates.firsts, len(tokens)
    lead, main = layout.lead_end, max(1, document.main_end)
    in_title, in_lead = starts < document.title_end, starts < lead
    in_body = ~in_lead & (starts < main)
    parts = starts * PARTS // size + candidates.owners * PARTS
    short = np.bincount(tokens.sentences)[tokens.sentences[starts]] <= HEADING_WORDS
    return {
        "first_place": np.log1p(firsts),
        "first_share": firsts / size,
        "first_in_lead": np.minimum(firsts / max(1, lead), 1.5),
        "first_sentence": np.log1p(tokens.sentences[firsts] - (document.title_end > 0) * 0.5),
        "last_share": starts[candidates.bounds[1:] - 1] / size,
        "spread": np.log(layout.total(parts != before(parts, -1))),
        "earliness": np.log(layout.total(1 / (starts + 10))),
        "in_title": firsts < document.title_end,
        "whole_in_title": layout.total(in_title & candidates.whole) > 0,
        "in_lead": firsts < lead,
        "lead_count": np.log1p(layout.total(in_lead & ~in_title)),
        "whole_in_lead": np.log1p(layout.total(in_lead & candidates.whole)),
        "introduction_count": np.log1p(layout.total(in_body & (starts < lead + INTRODUCTION))),
        "ending_count": np.log1p(layout.total(in_body & (starts > main - ENDING))),
        "reference_count": np.log1p(layout.total(starts >= main)),
        "heading_count": np.log1p(layout.total(in_body & short & candidates.whole)),
        "words_in_title": layout.mean(layout.count_words(document.title_end) > 0),
        **layout.summary("word_lead_count", np.log1p(layout.count_words(lead))),
    }


def centrality(layout: Layout) -> Columns:
    """PositionRank over the lead: it needs no training, so it carries over to any kind of text."""
    lead = layout.lead_end
    content = layout.document.is_content[:lead]
    words, nodes = np.unique(layout.words[:lead], return_inverse=True)
    graph = window_graph(np.where(content, nodes, -1), len(words), GRAPH_WINDOW)
    ranks = pagerank(graph, np.bincount(nodes, content / np.arange(1, lead + 1), len(words)))
    by_word = np.zeros(len(layout.word_hashes), np.float32)
    by_word[words] = ranks / (ranks.max(initial=0) or 1)
    total = (by_word[layout.slots] * layout.filled).sum(axis=0)
    weight = (np.sqrt(layout.word_counts / layout.counts.max())[layout.slots] * layout.filled).sum(
        0
    )
    return {
        "position_rank": np.sqrt(total),
        "position_rank_mean": np.sqrt(layout.mean(by_word)),
        "word_weight": np.log1p(weight),
    }


def spelling(layout: Layout) -> Columns:
    tokens, candidates = layout.tokens, layout.candidates
    firsts, lasts, lengths = candidates.firsts, layout.lasts, candidates.lengths
    words = layout.filled.sum(axis=0)
    traits = tokens.traits.take(layout.word_spellings)
    letters, compound = traits["letters"].astype(np.float32), traits["compound"]
    first, last = tokens.shapes[candidates.starts], tokens.shapes[candidates.stops - 1]
    free = (tokens.gaps[candidates.starts] < Gap.SENTENCE) & (
        candidates.starts >= layout.document.title_end
    )
    odd = np.concatenate(([0], np.cumsum(~tokens.is_word)))
    return {
        **{f"length_{length}": words == length for length in range(1, 5)},
        # English seldom puts "of" in a term, but French says "de" where English has a space.
        "has_connector": (words < lengths) & (tokens.language == "en"),
        "has_letter_or_number": odd[lasts + 1] > odd[firsts],
        "letters": np.log(layout.mean(letters)),
        "last_letters": np.log(letters[layout.slots[-1]]),
        "first_compound": compound[layout.slots[0]],
        "last_compound": compound[layout.slots[-1]],
        "last_gerund": traits["gerund"][layout.slots[-1]],
        "plural": layout.share(tokens.traits["plural"][tokens.ids[candidates.stops - 1]]),
        "first_capitalised": layout.total(free & (first == Shape.CAPITALISED))
        / (layout.total(free) + 0.5),
        "last_capitalised": layout.share(free & (last == Shape.CAPITALISED)),
        "first_acronym": layout.share((first == Shape.UPPER) | (first == Shape.MIXED)),
        "last_acronym": layout.share((last == Shape.UPPER) | (last == Shape.MIXED)),
    }


def surroundings(layout: Layout) -> Columns:
    tokens, candidates = layout.tokens, layout.candidates
    left = tokens.gaps[candidates.starts]
    right = np.append(tokens.gaps, Gap.SENTENCE)[candidates.stops]
    return {
        "starts_sentence": layout.share(left >= Gap.SENTENCE),
        "ends_sentence": layout.share(right >= Gap.SENTENCE),
        "after_comma": layout.share(left == Gap.COMMA),
        "before_comma": layout.share(right == Gap.COMMA),
        "after_bracket": layout.share(left == Gap.OPEN),
        "before_bracket": layout.share(right == Gap.OPEN),
        "after_punctuation": layout.share(left == Gap.PUNCTUATION),
        "before_punctuation": layout.share(right == Gap.PUNCTUATION),
        "quoted": layout.total(left == Gap.QUOTE) > 0,
        "beside_symbol": layout.share((left == Gap.SYMBOL) | (right == Gap.SYMBOL)),
        "before_non_word": layout.share(
            after(~tokens.is_word & ~tokens.is_stop)[candidates.stops - 1]
        ),
    }


def nesting(layout: Layout) -> Columns:
    """A phrase that is nearly always inside one longer phrase is a fragment of it."""
    counts, columns = layout.counts, Columns()
    for side, parts in zip(("right", "left"), layout.candidates.parts, strict=True):
        longer = np.flatnonzero(parts >= 0)
        most = np.zeros(len(counts), np.float32)
        np.maximum.at(most, parts[longer], counts[longer])
        kinds = np.bincount(parts[longer], minlength=len(counts))
        columns[f"{side}_extended"] = most / counts
        columns[f"{side}_extensions"] = np.log1p(kinds)
        columns[f"{side}_cohesion"] = np.where(parts >= 0, np.sqrt(counts / counts[parts]), 0)
    return columns


def acronyms(layout: Layout) -> Columns:
    pairs, counts = layout.document.acronyms, layout.counts
    shorts, longs = list(pairs), list(pairs.values())
    as_short, as_long = np.zeros((2, len(counts)), np.float32)
    as_short[shorts], as_long[longs] = counts[longs], counts[shorts]
    return {
        "is_acronym": as_short > 0,
        "has_acronym": as_long > 0,
        "acronym_count": np.log1p(as_long),
    }
