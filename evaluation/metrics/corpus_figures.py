"""What the gold itself is like, as in section 4.1 of the RVA paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from corpus.readers.record import Record
from evaluation.metrics.matching import Answer
from evaluation.metrics.presence import present_in
from evaluation.metrics.stems import fold
from extraction.text.languages import stop_words


@dataclass(frozen=True)
class Figures:
    """Each list has an entry for each gold phrase of one item."""

    in_summary: list[bool]
    in_text: list[bool]
    has_stop_word: list[bool]
    lengths: list[int]

    @classmethod
    def of(cls, records: Sequence[Record], answer: Answer) -> Self:
        summary = "\n".join(f"{record.title}\n{record.abstract}" for record in records)
        in_summary = present_in(summary, answer)
        rest = answer.only([not found for found in in_summary])
        in_body = iter(present_in("\n".join(record.body for record in records), rest))
        words = [fold(target.phrase).split() for target in answer.targets]
        return cls(
            in_summary,
            [found or next(in_body) for found in in_summary],
            [not stop_words(answer.language).isdisjoint(each) for each in words],
            [len(each) for each in words],
        )
