"""The class of each word in its context, as far as noun phrases need it.

English has a small network that reads a window of five words. It is distilled from spaCy's
tagger and parser, and runs over a whole text as two matrix products. Other languages have
rules.
"""

import re
import tomllib
from enum import IntEnum
from functools import cache, lru_cache
from struct import pack

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from extraction.text.keys import REMEMBERED_WORDS
from extraction.text.languages import DATA, english_tags, word_set
from extraction.text.stemmers import singular
from extraction.text.tokens import Flags, Shape, Tokens, after, before
from extraction.text.words import Gap

FOLLOWING_ADJECTIVE = 0.7

TAGGER_FILE = DATA / "tagger.npz"
REACH = 2
TOKENS_AT_ONCE = 512
FAINT_VERB = 0.05
_LATIN_MODIFIERS = word_set("hoc silico situ vitro vivo novo priori posteriori facto")
_AUXILIARIES = word_set("is are was were has have had do does did can could may must should will")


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


@cache
def _grammar() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "grammar.toml").read_text("utf-8"))


def _matching(tokens: Tokens, pattern: str) -> Flags:
    return tokens.among(filter(re.compile(pattern, re.VERBOSE).fullmatch, tokens.folded))


def _probabilities_by_rule(tokens: Tokens) -> NDArray[np.float32]:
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


def clues(folded: str) -> tuple[str, str, str, str]:
    """What the tagger knows of a word. A compound takes after its last part."""
    head, _, word = folded.rpartition("-")
    tags = english_tags()
    stem = singular(word)
    entry = f"{tags.get(word)}/{tags.get(stem) if stem != word else ''}/{_past_tag(stem)}"
    return word, f"-{word[-3:]}", f"{'+' if head else '='}{word[-2:]}", entry


def _past_tag(stem: str) -> str | None:
    """The lexicon has one tag a word, but "hunted" shows that the noun "hunt" is a verb too."""
    tags = english_tags()
    return tags.get(f"{stem.removesuffix('e')}ed") or tags.get(f"{stem}{stem[-1:]}ed")


def setting_rows(tokens: Tokens) -> NDArray[np.intp]:
    """One number for a token's shape and the gap before it."""
    return tokens.shapes.astype(np.intp) * len(Gap) + tokens.gaps


class Tagger:
    def __init__(self) -> None:
        with np.load(TAGGER_FILE) as file:
            known = file["clues"].tobytes().decode().split("\n")
            self.weights = {n: file[n].astype(np.float32) for n in file.files if n != "clues"}
        self._row_of = {clue: row for row, clue in enumerate(known)}
        self._rows = lru_cache(maxsize=REMEMBERED_WORDS)(self._pack_rows)

    def _pack_rows(self, folded: str) -> bytes:
        word, ending, short_ending, entry = clues(folded)
        row = self._row_of.get
        return pack("4H", row(word, 0), row(ending, 0), row(short_ending, 0), row(entry, 0))

    def probabilities(self, tokens: Tokens) -> NDArray[np.float32]:
        weights, count = self.weights, len(tokens)
        rows = np.frombuffer(b"".join(map(self._rows, tokens.folded)), np.uint16).reshape(-1, 4)
        words = weights["clue_vectors"].take(rows.T, axis=0).sum(axis=0)
        padded = np.zeros((count + 2 * REACH + 1, words.shape[1]), np.float32)
        inner = words.take(tokens.ids, axis=0, out=padded[REACH : REACH + count], mode="clip")
        inner += weights["setting_vectors"].take(setting_rows(tokens), axis=0)
        width = words.shape[1]
        windows = sliding_window_view(padded.ravel(), (2 * REACH + 1) * width)[::width][:count]
        logits = np.empty((CLASSES, count), np.float32)
        # max(x + bias, 0) is max(x, -bias) + bias, which saves a pass over the hidden layer.
        floor, output = -weights["hidden_bias"], np.ascontiguousarray(weights["output"].T)
        for start in range(0, count, TOKENS_AT_ONCE):
            part = slice(start, start + TOKENS_AT_ONCE)
            hidden = np.ascontiguousarray(windows[part]) @ weights["hidden"]
            logits[:, part] = (np.maximum(hidden, floor, out=hidden) @ output).T
        logits -= (floor @ output)[:, None]
        odds = np.exp(logits - logits.max(axis=0))
        return odds / odds.sum(axis=0)


@cache
def _tagger() -> Tagger:
    return Tagger()


def _with_missed_verbs(probabilities: NDArray[np.float32], tokens: Tokens) -> NDArray[np.float32]:
    """Five words cannot show that "The model predicts solubility." has no other verb."""
    verb, sentences = probabilities[WordClass.VERB], tokens.sentences
    has_verb = np.bincount(sentences, (verb > 0.5) | tokens.among(_AUXILIARIES)) > 0
    inside = tokens.joined & after(tokens.joined) & (tokens.shapes == Shape.LOWER)
    for token in np.flatnonzero(~has_verb[sentences] & inside & (verb > FAINT_VERB)).tolist():
        word = tokens.folded[tokens.ids[token]]
        if word.endswith("s") and singular(word) != word and _past_tag(singular(word)):
            probabilities[:, token] = np.arange(CLASSES) == WordClass.VERB
    return probabilities


def _with_latin(probabilities: NDArray[np.float32], tokens: Tokens) -> NDArray[np.float32]:
    """The tagger's teacher has no class for the words of "ad hoc" or "in silico"."""
    latin = tokens.among(_LATIN_MODIFIERS) & tokens.joined
    latin |= after(latin) & ~tokens.is_stop
    probabilities[:, latin] = (np.arange(CLASSES) == WordClass.ADJECTIVE)[:, None]
    return probabilities


def class_probabilities(tokens: Tokens) -> NDArray[np.float32]:
    """A row for each `WordClass` and a column for each token."""
    if tokens.language == "en":
        return _with_latin(_with_missed_verbs(_tagger().probabilities(tokens), tokens), tokens)
    return _probabilities_by_rule(tokens)
