"""Whether a text holds a gold phrase, by stems. Only the places where it could be are stemmed."""

import re
from functools import cached_property

from evaluation.metrics.matching import Answer
from evaluation.metrics.stems import fold, stem, words_of

# A word, with the spaces and punctuation beside it, is taken to be no longer than this.
WORD_REACH = 40
_BROKEN_WORD = re.compile(r"-[ \t]*\n[ \t]*")


class Text:
    def __init__(self, text: str) -> None:
        self.folded = fold(text)

    @cached_property
    def _unbroken(self) -> str:
        """Without the typesetter's hyphens."""
        return _BROKEN_WORD.sub("", self.folded.replace("\u00ad\n", "").replace("\u00ad", ""))

    def holds(self, stems: str) -> bool:
        return _holds(self.folded, stems) or (
            len(self._unbroken) < len(self.folded) and _holds(self._unbroken, stems)
        )


def present_in(text: str, answer: Answer) -> list[bool]:
    """One flag for each gold phrase."""
    searched = Text(text if answer else "")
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
            words = words_of(window)
            # The window may have cut a word at either end.
            first = start > 0 and text[start - 1 : start + 1].isalnum()
            last = end < len(text) and text[end - 1 : end + 1].isalnum()
            if f" {stems} " in f" {' '.join(map(stem, words[first : len(words) - last]))} ":
                return True
    return False
