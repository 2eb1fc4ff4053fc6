"""The sentences that a phrase stands in, and the lives of its words in the text. For English."""

import numpy as np
from numpy.typing import NDArray

from extraction.ranker.features.layout import Columns, Layout, log_rank
from extraction.ranker.features.usage import INTRODUCTION
from extraction.text.gaps import Gap
from extraction.text.tokens import Flags, before
from extraction.text.vocabulary import Shape

FIRST_PARAGRAPH = 150
LONGEST_HEADING = 10
# The place of an occurrence that does not exist.
NEVER = 20_000


def returns(layout: Layout) -> Columns:
    """How soon the text comes back to the phrase."""
    candidates, lead = layout.candidates, layout.lead_end
    starts = candidates.starts

    def first(chosen: Flags) -> NDArray[np.float32]:
        places = np.full(len(candidates), NEVER)
        np.minimum.at(places, candidates.owners.compress(chosen), starts.compress(chosen))
        return places.astype(np.float32)

    in_body = starts >= lead
    return {
        "first_place_in_body": np.log(first(in_body) - lead + 10),
        "first_whole_place": np.log(first(candidates.whole) + 5),
        "second_place": np.log(first(candidates.owners == before(candidates.owners, -1)) + 10),
        "first_paragraph_count": np.log1p(
            layout.total(in_body & (starts < lead + FIRST_PARAGRAPH))
        ),
        "has_references": layout.document.main_end < len(layout.tokens),
    }


def sentences(layout: Layout) -> Columns:
    """Prose differs from a heading, a list or a table. The first mention says most."""
    tokens, candidates = layout.tokens, layout.candidates
    starts, firsts = candidates.starts, candidates.firsts
    each, first = tokens.sentences[starts], tokens.sentences[firsts]
    openings = np.flatnonzero(tokens.gaps >= Gap.SENTENCE)
    sizes = np.diff(openings, append=len(tokens))
    lower = np.add.reduceat(tokens.shapes == Shape.LOWER, openings, dtype=np.intp) / sizes
    commas = np.add.reduceat(tokens.gaps == Gap.COMMA, openings, dtype=np.intp)
    numbered = tokens.shapes[openings] == Shape.NUMBER
    heading = (sizes <= LONGEST_HEADING) & (numbered | before(numbered & (sizes == 1)))
    heading &= (openings >= layout.lead_end) & (openings < layout.document.main_end)
    is_new = (each != before(each, -1)) | (candidates.owners != before(candidates.owners, -1))
    following = np.append(tokens.gaps, Gap.SENTENCE)[layout.lasts + 1]
    return {
        "sentence_count": np.log(layout.total(is_new)),
        "numbered_heading_count": np.log1p(layout.total(heading[each])),
        "in_prose": layout.share(lower[each]),
        "first_in_prose": lower[first],
        "first_sentence_length": np.log(sizes)[first],
        "first_sentence_commas": np.log1p(commas)[first],
        "first_place_in_sentence": np.log1p(firsts - openings[first]),
        "first_after_punctuation": ~tokens.joined[firsts],
        "first_before_punctuation": following > Gap.POSSESSIVE,
        "first_before_comma": following == Gap.COMMA,
    }


def word_history(layout: Layout) -> Columns:
    """Where the phrase's words come in, in whatever phrase."""
    size = len(layout.tokens)
    places = np.full(len(layout.word_hashes), size)
    np.minimum.at(places, layout.words, np.arange(size))
    arrivals = np.log1p(places, dtype=np.float32)
    early = layout.count_words(layout.lead_end + INTRODUCTION)
    in_references = layout.word_counts - layout.count_words(layout.document.main_end)
    return {
        "word_first_place": layout.mean(arrivals),
        "newest_word_place": arrivals[layout.slots].max(axis=0),
        "word_introduction_count": layout.mean(np.log1p(early)),
        "word_reference_count": layout.mean(np.log1p(in_references)),
    }


def word_families(layout: Layout) -> Columns:
    """A text that often says "classify" and "classifier" is about "classification" too."""
    roots = layout.tokens.traits["root"][layout.word_spellings]
    families = np.unique(roots, return_inverse=True)[1]
    title, lead, text = (
        np.bincount(families, counts).astype(np.float32)[families]
        for counts in (
            layout.count_words(layout.document.title_end),
            layout.count_words(layout.lead_end),
            layout.word_counts,
        )
    )
    columns: Columns = {}
    for name, values in (("title", title > 0), ("lead", np.log1p(lead)), ("text", np.log1p(text))):
        columns[f"family_in_{name}"] = layout.mean(values)
        columns[f"last_family_in_{name}"] = values[layout.slots[-1]]
    return columns


def word_weights(layout: Layout, rarity: NDArray) -> Columns:
    """TF-IDF of the phrase's words, and of the sentences around it."""
    sentence_of, candidates = layout.tokens.sentences, layout.candidates
    weights = np.log1p(layout.word_counts) * rarity
    weights /= weights.max() or 1
    by_sentence = np.bincount(sentence_of, weights[layout.words]) / np.bincount(sentence_of)
    own = weights[layout.slots]
    return {
        **layout.summary("word_tf_idf", weights),
        "word_tf_idf_most": own.max(axis=0),
        "word_tf_idf_rank": log_rank((own * layout.filled).sum(axis=0)),
        "sentence_tf_idf": layout.share(by_sentence[sentence_of[candidates.starts]]),
        "first_sentence_tf_idf": by_sentence[sentence_of[candidates.firsts]],
    }
