"""The part that each word can play in a noun phrase."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from extraction.text.gaps import Gap
from extraction.text.languages import CONNECTORS
from extraction.text.tokens import Flags, Tokens, after, before
from extraction.text.vocabulary import Shape
from extraction.text.word_classes import WordClass

# Below a half, because a phrase that the tagger doubts can still be ranked down, but one that it
# leaves out is lost.
LEAST_PROBABILITY = 0.2


@dataclass(frozen=True)
class Roles:
    """What each token may be in a noun phrase."""

    usable: Flags
    connector: Flags
    modifier: Flags
    first: Flags
    last: Flags
    likely_modifier: Flags
    likely_noun: Flags


def find_roles(tokens: Tokens, probabilities: NDArray[np.float32], barred: Flags) -> Roles:
    noun = probabilities[WordClass.NOUN] + probabilities[WordClass.NAME]
    modifier = noun + probabilities[WordClass.ADJECTIVE] + probabilities[WordClass.PARTICIPLE]
    word = tokens.is_word & ~tokens.is_stop & ~barred
    # "C++", "5G" and "AI" are terms, whatever a tagger that never met them thinks.
    term = word & (tokens.shapes == Shape.MIXED) & (modifier < LEAST_PROBABILITY)
    noun, modifier = noun + term, modifier + term
    letter, version = _letters_and_versions(tokens)
    letter, version = letter & ~barred, version & ~barred & before(word)
    activity = word & _ends_phrase_in_ing(tokens) & before(word & (modifier > 0.5))
    may_modify = word & (modifier > LEAST_PROBABILITY)
    # "Partially observable" modifies as one word does.
    describes = probabilities[WordClass.ADJECTIVE] + probabilities[WordClass.PARTICIPLE] > 0.5
    may_modify |= word & (probabilities[WordClass.ADVERB] > 0.5) & after(describes & tokens.joined)
    return Roles(
        usable=word | letter | version,
        connector=tokens.among(CONNECTORS.get(tokens.language, ())) & ~barred,
        modifier=may_modify | activity | letter | version,
        first=may_modify | letter,
        last=word & (noun > LEAST_PROBABILITY) | activity | letter | version,
        likely_modifier=word & (modifier > 0.5),
        likely_noun=word & (noun > 0.5),
    )


def _ends_phrase_in_ing(tokens: Tokens) -> Flags:
    """As in "remote sensing," where no object follows to make a verb of it."""
    gerunds = (tokens.traits["gerund"] & ~tokens.traits["plural"]).take(tokens.ids)
    return gerunds & tokens.joined & ~after(tokens.joined & ~tokens.among({"and", "is", "of"}))


def _letters_and_versions(tokens: Tokens) -> tuple[Flags, Flags]:
    """The "D" of "vitamin D" and the "2.0" of "Web 2.0": no phrases, but parts of some."""
    in_prose = (tokens.gaps != Gap.SYMBOL) & (after(tokens.gaps) != Gap.SYMBOL)
    capital = tokens.traits["upper"].take(tokens.ids)
    letter = (tokens.shapes == Shape.LETTER) & capital & ~tokens.is_stop
    named = before((tokens.shapes != Shape.LOWER) & (tokens.gaps < Gap.SENTENCE))
    version = (tokens.shapes == Shape.NUMBER) & named & (tokens.gaps == Gap.SPACE)
    return letter & in_prose, version & in_prose & (tokens.ends - tokens.starts <= 6)
