"""A text's tokens with B, I and O tags, in the CoNLL layout that taggers are trained on."""

import re
from collections.abc import Iterable, Iterator

from extraction.text.gaps import Gap
from extraction.text.matching import Matcher

MARK = re.compile(r"['’]s\b|\w+|\S")


def word_tags(matcher: Matcher, phrases: Iterable[str]) -> list[str]:
    """Tags cannot nest, so of two occurrences that overlap the longer wins."""
    tags = ["O"] * len(matcher.tokens)
    ranges = {found for phrase in phrases for found in matcher.ranges(phrase)}
    for first, stop in sorted(ranges, key=lambda found: (found[0] - found[1], found[0])):
        if set(tags[first:stop]) == {"O"}:
            tags[first:stop] = ["B", *"I" * (stop - first - 1)]
    return tags


def _lines(text: str, tag: str) -> str:
    return "".join(f"{mark}\t{tag}\n" for mark in MARK.findall(text))


def tagged_text(text: str, phrases: Iterable[str], language: str) -> Iterator[str]:
    """A token a line, punctuation included, and an empty line after each sentence."""
    matcher, end = Matcher(text, language), 0
    tokens = matcher.tokens
    opens_sentence = (tokens.gaps >= Gap.SENTENCE).tolist()
    yield "-DOCSTART-\tO\n\n"
    for place, tag in enumerate(word_tags(matcher, phrases)):
        start, stop = tokens.span(place, place + 1)
        gap, end = text[end:start], stop
        if place and tag != "I" and opens_sentence[place]:
            # An opening quote or bracket, which touches this word, starts the new sentence.
            closing, _, gap = re.sub(r"\s", " ", gap).rpartition(" ")
            yield _lines(closing, "O") + "\n"
        yield _lines(gap, "I" if tag == "I" else "O")
        yield f"{''.join(tokens.spelling(place, place + 1).split())}\t{tag}\n"
    if tokens or text.strip():
        yield _lines(text[end:], "O") + "\n"
