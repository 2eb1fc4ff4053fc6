"""What a phrase looks like, what surrounds it, and whether it stands by itself."""

import numpy as np

from extraction.ranker.features.layout import Columns, Layout
from extraction.text.gaps import Gap
from extraction.text.tokens import after, before
from extraction.text.vocabulary import Shape
from extraction.text.word_classes import WordClass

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
