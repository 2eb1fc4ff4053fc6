"""Features for English alone: a phrase's grammar, the sentences that it stands in, the lives of
its words in the text, and what is known of it from outside the document.
"""

import numpy as np
from numpy.typing import NDArray

from extraction.ranker.features.any_language import INTRODUCTION
from extraction.ranker.features.layout import Columns, Layout, log_rank
from extraction.ranker.knowledge import Count, Statistics, word_vectors
from extraction.text.tagger import WordClass
from extraction.text.tokens import Flags, Shape, after, before
from extraction.text.words import Gap

_ENDS = (WordClass.NOUN, WordClass.NAME, WordClass.ADJECTIVE, WordClass.PARTICIPLE)
_WORDS_BEFORE = {
    "the": {"the"},
    "a": {"a", "an"},
    "pointer": {"this", "these", "our", "its", "their", "each", "such", "that", "those"},
    "of": {"of"},
    "topic": {"on", "for", "in", "about", "to"},
    "means": {"using", "via", "by", "with", "through", "as", "called", "named", "termed"},
    "and": {"and", "or"},
}
_WORDS_AFTER = {
    "of": {"of"},
    "and": {"and", "or"},
    "is": {"is", "are", "has", "have"},
}
_SENTENCE_WORDS = {
    "claim": {"we", "our", "paper", "article", "propose", "proposed", "presented", "describes"},
    "result": {"results", "experiments", "show", "shown", "compared", "than", "outperforms"},
}

FIRST_PARAGRAPH = 150
LONGEST_HEADING = 10
# The place of an occurrence that does not exist.
NEVER = 20_000

# The leading components of the first and the last word go to the network as they are.
COMPONENTS = 24


def grammar(layout: Layout) -> Columns:
    candidates, classes = layout.candidates, layout.document.class_probabilities
    starts, lasts = candidates.starts, candidates.stops - 1
    verbs = np.concatenate(([0], np.cumsum(classes[WordClass.VERB] + classes[WordClass.ADVERB])))
    joined = layout.tokens.joined
    follows = {
        "noun": classes[WordClass.NOUN] + classes[WordClass.NAME],
        "adjective": classes[WordClass.ADJECTIVE] + classes[WordClass.PARTICIPLE],
        "verb": classes[WordClass.VERB],
    }
    return {
        **{f"first_{c.name.lower()}": layout.share(classes[c][starts]) for c in _ENDS},
        **{f"last_{c.name.lower()}": layout.share(classes[c][lasts]) for c in _ENDS[:3]},
        "verbs": layout.share(verbs[lasts + 1] - verbs[starts]),
        **{f"after_{n}": layout.share((before(p) * joined)[starts]) for n, p in follows.items()},
        **{f"before_{n}": layout.share(after(p * joined)[lasts]) for n, p in follows.items()},
        "sound": layout.share(candidates.sound),
        "opens": layout.share(candidates.opens),
        "closes": layout.share(candidates.closes),
        "first_opens": candidates.opens[candidates.bounds[:-1]],
        "first_closes": candidates.closes[candidates.bounds[:-1]],
        "whole": candidates.whole_counts / layout.counts,
    }


def function_words(layout: Layout) -> Columns:
    """For English only."""
    tokens, candidates = layout.tokens, layout.candidates
    columns: Columns = {}
    for name, words in _WORDS_BEFORE.items():
        led = before(tokens.among(words)) & tokens.joined
        columns[f"after_{name}"] = layout.share(led[candidates.starts])
    for name, words in _WORDS_AFTER.items():
        followed = after(tokens.among(words) & tokens.joined)
        columns[f"before_{name}"] = layout.share(followed[candidates.stops - 1])
    sentences = tokens.sentences[candidates.starts]
    in_lead = candidates.starts < layout.lead_end
    for name, words in _SENTENCE_WORDS.items():
        has_word = np.bincount(tokens.sentences, tokens.among(words)) > 0
        columns[f"in_{name}"] = layout.share(has_word[sentences])
        columns[f"in_leading_{name}"] = layout.total(has_word[sentences] & in_lead) > 0
    return columns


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


def _word_weights(layout: Layout, rarity: NDArray) -> Columns:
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


def _rarity(documents: NDArray, statistics: Statistics) -> NDArray:
    """Inverse document frequency, capped so that it does not grow with the corpus."""
    return -np.log(documents / np.float32(statistics.documents) + np.float32(0.001))


def _odds(hits: NDArray, trials: NDArray, usual: float) -> NDArray:
    return np.log((hits + np.float32(2 * usual)) / (trials + 2) / np.float32(usual))


def phrase_record(layout: Layout, statistics: Statistics) -> Columns:
    seen = statistics.phrases.of(layout.candidates.hashes)
    rarity = _rarity(seen[Count.TEXT], statistics)
    tf_idf = layout.counts * rarity
    return {
        "rarity": rarity,
        "unseen": seen[Count.TEXT] == 0,
        "lead_elsewhere": np.log1p(seen[Count.LEAD]),
        "gold_elsewhere": np.log1p(seen[Count.GOLD]),
        "ever_gold": seen[Count.GOLD] > 0,
        "gold_odds": _odds(seen[Count.GOLD], seen[Count.TEXT], 0.02),
        "lead_gold_odds": _odds(seen[Count.LEAD_GOLD], seen[Count.LEAD], 0.1),
        "tf_idf_of_most": np.sqrt(np.maximum(tf_idf, 0) / max(1, tf_idf.max())),
        "tf_idf_rank": log_rank(tf_idf),
    }


def word_record(layout: Layout, statistics: Statistics) -> Columns:
    seen = statistics.words.of(layout.word_hashes)
    rarity = _rarity(seen[Count.TEXT], statistics)
    first, last = layout.slots[0], layout.slots[-1]
    return {
        **layout.summary("word_rarity", rarity),
        **layout.summary("word_gold_odds", _odds(seen[Count.LEAD_GOLD], seen[Count.LEAD], 0.25)),
        "word_gold_elsewhere": layout.mean(_odds(seen[Count.GOLD], seen[Count.TEXT], 0.1)),
        "opens_gold": _odds(seen[Count.FIRST], seen[Count.LEAD], 0.1)[first],
        "closes_gold": _odds(seen[Count.LAST], seen[Count.LEAD], 0.1)[last],
        **_word_weights(layout, np.maximum(rarity, 0)),
        **_meaning(layout, np.maximum(rarity, 0)),
    }


def _meaning(layout: Layout, rarity: NDArray) -> Columns:
    """How near the phrase is, in meaning, to the title, the lead and the whole text."""
    document, content = layout.document, layout.document.is_content
    vectors = word_vectors(layout.tokens, layout.word_spellings, layout.word_hashes)
    phrases = vectors.take(layout.slots[0], axis=0)
    for slot, filled in zip(layout.slots[1:], layout.filled[1:], strict=True):
        longer = np.flatnonzero(filled)
        phrases[longer] += vectors.take(slot[longer], axis=0)
    sizes = np.sqrt(np.einsum("ij,ij->i", phrases, phrases)) + np.float32(1e-6)
    columns: Columns = {"has_meaning": layout.mean(np.asarray(vectors.any(axis=1)))}
    ends = {"title": document.title_end, "lead": layout.lead_end, "text": len(layout.tokens)}
    for name, end in ends.items():
        centre = (layout.count_words(end, content[:end]) * (rarity + 1)) @ vectors
        centre /= np.linalg.norm(centre) or 1
        columns[f"near_{name}"] = phrases @ centre / sizes
    columns["near_text_rank"] = log_rank(np.asarray(columns["near_text"]))
    columns |= layout.summary("word_near_text", vectors @ centre)
    for name, slot in (("first", layout.slots[0]), ("last", layout.slots[-1])):
        leading = vectors[slot, :COMPONENTS].T
        columns |= {f"{name}_meaning_{number}": row for number, row in enumerate(leading)}
    return columns
