"""Whether a text holds a gold phrase, and what the gold is like (the RVA paper, section 4.1)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from corpus.readers.record import Record
from evaluation.metrics.matching import AnswerKey
from extraction.text.languages import stop_words
from extraction.text.stemmers import fold_loosely, loose_words, porter_stem

# A word, with the spaces and punctuation beside it, is taken to be no longer than this.
WORD_REACH = 40
_BROKEN_WORD = re.compile(r"-[ \t]*\n[ \t]*")


class StemmedText:
    def __init__(self, text: str) -> None:
        self.folded = fold_loosely(text)

    @cached_property
    def _unbroken(self) -> str:
        """Without the typesetter's hyphens."""
        return _BROKEN_WORD.sub("", self.folded.replace("\u00ad\n", "").replace("\u00ad", ""))

    def holds(self, stems: str) -> bool:
        return _holds(self.folded, stems) or (
            len(self._unbroken) < len(self.folded) and _holds(self._unbroken, stems)
        )


def present_in(text: str, answer: AnswerKey) -> list[bool]:
    """One flag for each gold phrase."""
    searched = StemmedText(text if answer else "")
    return [any(map(searched.holds, filter(None, target.stems))) for target in answer.targets]


def _opening(word_stem: str) -> str:
    """What every word with this stem starts with: "happi" is from "happy", "hope" from "hoping"."""
    return word_stem[:-1] if len(word_stem) > 1 and word_stem[-1] in "eil" else word_stem


def _holds(text: str, stems: str) -> bool:
    openings = [_opening(word) for word in stems.split()]
    anchor, reach = max(openings, key=len), WORD_REACH * len(openings)
    at = -1
    while (at := text.find(anchor, at + 1)) >= 0:
        if at and text[at - 1].isalnum():
            continue
        start, end = max(0, at - reach), at + len(anchor) + reach
        window = text[start:end]
        if all(opening in window for opening in openings):
            words = loose_words(window)
            # The window may have cut a word at either end.
            first = start > 0 and text[start - 1 : start + 1].isalnum()
            last = end < len(text) and text[end - 1 : end + 1].isalnum()
            if f" {stems} " in f" {' '.join(map(porter_stem, words[first : len(words) - last]))} ":
                return True
    return False


@dataclass(frozen=True)
class Figures:
    """Each list has an entry for each gold phrase of one item."""

    in_summary: list[bool]
    in_text: list[bool]
    has_stop_word: list[bool]
    lengths: list[int]

    @classmethod
    def of(cls, records: Sequence[Record], answer: AnswerKey) -> Self:
        summary = "\n".join(f"{record.title}\n{record.abstract}" for record in records)
        in_summary = present_in(summary, answer)
        rest = answer.only([not found for found in in_summary])
        in_body = iter(present_in("\n".join(record.body for record in records), rest))
        words = [fold_loosely(target.phrase).split() for target in answer.targets]
        return cls(
            in_summary,
            [found or next(in_body) for found in in_summary],
            [not stop_words(answer.language).isdisjoint(each) for each in words],
            [len(each) for each in words],
        )
