"""Every method. A line here puts it in the pages, the API and the command."""

from common.errors import InputError
from extraction.methods.base import Method
from extraction.methods.settings import Settings

DEFAULT_METHOD = "ranker"
VECTOR_OPTIONS = ("vectors", "vectors_file", "dimensions", "seed")


def _shares_vectors(settings: Settings) -> bool:
    return settings.vectors != "local"


METHODS = {
    method.name: method
    for method in (
        Method(
            "ranker",
            "Ranker",
            "A learned ranking of noun phrases. The most accurate, and the default.",
            "extraction.methods.ranker",
        ),
        Method(
            "rva",
            "RVA",
            "Phrases whose words lie near the abstract's mean word vector.",
            "extraction.methods.rva",
            options=("variant", *VECTOR_OPTIONS),
            needs_fit=_shares_vectors,
        ),
        Method(
            "tfidf",
            "TF-IDF",
            "Phrases that are frequent in a document and rare in its collection.",
            "extraction.methods.tfidf",
            options=("scope",),
            needs_fit=lambda settings: True,
        ),
        Method(
            "singlerank",
            "SingleRank",
            "Phrases whose words occur near many other central words.",
            "extraction.methods.singlerank",
            options=("scope",),
        ),
        Method(
            "positionrank",
            "PositionRank",
            "Like SingleRank, with more weight on words that come early.",
            "extraction.methods.positionrank",
            options=("scope",),
        ),
        Method(
            "topicrank",
            "TopicRank",
            "One phrase for each of a document's most central topics.",
            "extraction.methods.topicrank",
            options=("scope",),
        ),
        Method(
            "warank",
            "WordAttractionRank",
            "Like SingleRank, with stronger links between words of similar meaning.",
            "extraction.methods.warank",
            options=("scope", *VECTOR_OPTIONS),
            needs_fit=_shares_vectors,
        ),
        Method(
            "kea",
            "KEA",
            "Learns from a collection's gold how frequent and how early keyphrases are.",
            "extraction.methods.kea",
            options=("scope",),
            needs_fit=lambda settings: True,
            needs_gold=True,
        ),
    )
}


def get_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Use one of {', '.join(METHODS)}.")
    return METHODS[name]
