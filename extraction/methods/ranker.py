"""The default method: the list that `extraction.ranker` gives, with each phrase's evidence."""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from extraction.methods.base import Keyphrase, Rank
from extraction.methods.settings import Settings
from extraction.ranker.adaptation import Adapted
from extraction.ranker.knowledge import Count
from extraction.ranker.scores import score, shipped_model
from extraction.ranker.selection import MOST, best_length, select
from extraction.ranker.shipped import VERSION
from extraction.text.document import ParsedDocument

__all__ = ["VERSION", "prepare"]

RARE_ELSEWHERE = 0.002
OFTEN_GOLD = 3


def prepare(settings: Settings, model: bytes | None) -> Rank:
    if model:
        adapted = Adapted.from_bytes(model)
        return lambda document: list_keyphrases(document, adapted.chances(document), settings)
    return lambda document: list_keyphrases(document, score(document).scores, settings)


def list_keyphrases(
    document: ParsedDocument, chances: NDArray, settings: Settings
) -> list[Keyphrase]:
    """`chances` has a probability for each candidate."""
    chosen = list(islice(select(document, chances), settings.limit(auto=MOST)))
    if settings.top == "auto":
        del chosen[best_length(chances[chosen], chances) :]
    partners = document.acronyms | {long: short for short, long in document.acronyms.items()}
    return [
        _keyphrase(document, [i, partners[i]] if i in partners else [i], chances[i], elsewhere)
        for i, elsewhere in zip(chosen, _elsewhere(document, chosen), strict=True)
    ]


def _keyphrase(
    document: ParsedDocument, names: list[int], chance: float, elsewhere: str
) -> Keyphrase:
    candidates = document.candidates
    spans = sorted(span for name in names for span in candidates.spans(name))
    phrase, *aliases = map(candidates.phrase, names)
    first = candidates.firsts[names].min()
    reasons = (
        _place(document, first),
        {1: "once", 2: "twice"}.get(len(spans), f"{len(spans):,} times"),
        *(f"also as {alias}" for alias in aliases),
        elsewhere,
    )
    reason = "; ".join(filter(None, reasons))
    key = candidates.key(names[0])
    return Keyphrase(phrase, key, round(float(chance), 4), tuple(spans), reason, tuple(aliases))


def _place(document: ParsedDocument, token: int) -> str:
    if token < document.title_end:
        return "in the title"
    if token < document.abstract_end < len(document.tokens):
        return "in the abstract"
    opening = document.tokens.sentences[document.title_end]
    return "in the first sentence" if document.tokens.sentences[token] == opening else ""


def _elsewhere(document: ParsedDocument, chosen: list[int]) -> list[str]:
    if document.language != "en":
        return [""] * len(chosen)
    statistics = shipped_model().statistics
    seen = statistics.phrases.of(document.candidates.hashes[chosen])
    rare = np.where(seen[Count.TEXT] <= RARE_ELSEWHERE * statistics.documents, "rare elsewhere", "")
    return list(np.where(seen[Count.GOLD] >= OFTEN_GOLD, "a keyphrase elsewhere", rare).tolist())
