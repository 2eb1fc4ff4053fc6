"""The default method. See `extraction.ranker`."""

from extraction.methods.base import Rank
from extraction.methods.settings import Settings
from extraction.ranker.adaptation import Adapted
from extraction.ranker.card import VERSION
from extraction.ranker.listing import list_keyphrases
from extraction.ranker.scoring import score

__all__ = ["VERSION", "prepare"]


def prepare(settings: Settings, model: bytes | None) -> Rank:
    if model:
        adapted = Adapted.from_bytes(model)
        return lambda document: list_keyphrases(document, adapted.chances(document), settings)
    return lambda document: list_keyphrases(document, score(document).scores, settings)
