"""Suggestions from several methods, so that the gold flatters none of them alone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TypedDict

from annotation.labels.sheet import LONGEST_PHRASE
from extraction.text.keys import phrase_key

PAGE = 30
PAGES = 2
# Each method's places among the 30 suggestions of a page.
DOCUMENT_SHARES = {"ranker": 20, "positionrank": 4, "topicrank": 3, "rva": 3}
MEMBER_SHARES = {"contrast": 18, "ctfidf": 6, "logodds": 6}


class PooledPhrase(TypedDict):
    phrase: str
    method: str


def pool(
    rankings: Mapping[str, Sequence[str]], shares: Mapping[str, int], language: str
) -> list[list[PooledPhrase]]:
    """Pages on which each method fills its places with its best phrases that are not there yet.

    The places of a method that is missing, or has run out, go to the others in turn.
    """
    taken: set[str] = set()

    def fresh(method: str) -> Iterator[PooledPhrase]:
        for phrase in rankings[method]:
            if (key := phrase_key(phrase, language)) not in taken and len(phrase) <= LONGEST_PHRASE:
                taken.add(key)
                yield {"phrase": phrase, "method": method}

    offers = {method: fresh(method) for method in rankings}

    def page() -> list[PooledPhrase]:
        places = [method for method in offers for _ in range(shares[method])]
        turns = (next(offers[method], None) for method in [*places, *list(offers) * PAGE])
        return list(islice(filter(None, turns), PAGE))

    return list(filter(None, (page() for _ in range(PAGES))))
