"""Word classes, as far as noun phrases need them, and rules for the languages without a tagger."""

import re
import tomllib
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from extraction.text.gaps import Gap
from extraction.text.languages import DATA
from extraction.text.tokens import Flags, Tokens, after, before
from extraction.text.vocabulary import Shape


class WordClass(IntEnum):
    NOUN = 0
    NAME = 1
    ADJECTIVE = 2
    PARTICIPLE = 3
    """A verb form that modifies a noun: "distributed systems", "charging stations"."""
    VERB = 4
    ADVERB = 5
    NUMBER = 6
    FUNCTION = 7


CLASSES = len(WordClass)
FOLLOWING_ADJECTIVE = 0.7


@cache
def _grammar() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "grammar.toml").read_text("utf-8"))


def _matching(tokens: Tokens, pattern: str) -> Flags:
    return tokens.among(filter(re.compile(pattern, re.VERBOSE).fullmatch, tokens.folded))


def probabilities_by_rule(tokens: Tokens) -> NDArray[np.float32]:
    """For the languages without a tagger. A word is a noun unless a rule says otherwise."""
    classes = np.full(len(tokens), WordClass.NOUN)
    if tokens.language == "de":
        _mark_german(classes, tokens)
    elif rules := _grammar().get(tokens.language):
        _mark(classes, tokens, rules)
    classes[tokens.shapes == Shape.NUMBER] = WordClass.NUMBER
    classes[tokens.is_stop] = WordClass.FUNCTION
    probabilities = np.eye(CLASSES, dtype=np.float32)[:, classes]
    if "adjective" in _grammar().get(tokens.language, ()):
        # Of two words in a row, the second most likely describes the first. It can still end a
        # phrase, but the first is a noun phrase without it.
        follows = tokens.joined & before(classes <= WordClass.NAME) & (classes == WordClass.NOUN)
        probabilities[WordClass.NOUN, follows] = 1 - FOLLOWING_ADJECTIVE
        probabilities[WordClass.ADJECTIVE, follows] = FOLLOWING_ADJECTIVE
    return probabilities


def _mark_german(classes: NDArray, tokens: Tokens) -> None:
    """Nouns have capitals, and an adjective has an ending and stands before one."""
    lower = tokens.shapes == Shape.LOWER
    before_noun = after(~lower & tokens.joined & ~tokens.is_stop)
    classes[lower] = WordClass.VERB
    classes[lower & before_noun & _matching(tokens, r".+e[mnrs]?")] = WordClass.ADJECTIVE


def _mark(classes: NDArray, tokens: Tokens, rules: dict[str, str]) -> None:
    def fits(rule: str) -> Flags:
        return _matching(tokens, rules.get(rule, ""))

    lower, joined = tokens.shapes == Shape.LOWER, tokens.joined
    named = ~lower & tokens.is_word & ~tokens.is_stop & (tokens.gaps < Gap.SENTENCE)
    free = lower & ~(joined & before(fits("before_noun")))
    has_subject = joined & before(~tokens.is_stop) & ~fits("adjective")
    has_object = after(joined & fits("after_verb"))
    verb = fits("verb") | joined & before(fits("before_verb"))
    verb |= has_subject & (has_object | before(named))
    classes[named] = WordClass.NAME
    classes[free & verb] = WordClass.VERB
    classes[free & fits("adverb") | ~named & fits("vague")] = WordClass.ADVERB
