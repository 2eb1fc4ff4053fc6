from functools import cache

from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import address, api_of, collection_of, documents_of, page_of
from benchmarks.speed.inputs import COURSES, TEXT
from benchmarks.speed.timing import Timing
from extraction.models import Phrase


@cache
def common_phrases(use: Use) -> list[str]:
    phrases = Phrase.objects.filter(collection=collection_of(use)).order_by("-documents", "key")
    return [phrase.spelling for phrase in phrases[:50]]


def time_search_page(use: Use) -> Timing:
    words = use.pick(common_phrases(use))

    def first_title() -> str:
        return use.site.get(f"{api_of(use)}/documents", q=words)["items"][0]["title"]

    return use.site.time_page(page_of(use, "documents", q=words), shows=first_title)


def time_search_call(use: Use) -> Timing:
    words = use.pick(common_phrases(use))
    return use.site.time_get(f"{api_of(use)}/documents", holds="items", q=words)


def time_phrases(use: Use) -> Timing:
    return use.site.time_page(page_of(use, "phrases"), shows=common_phrases(use)[0])


def time_reading_page(use: Use) -> Timing:
    [pk] = documents_of(use)

    def first_phrase() -> str:
        return use.site.get(f"/documents/{pk}")["result"]["keyphrases"][0]["phrase"]

    return use.site.time_page(address("document", pk), shows=first_phrase)


def time_reading_call(use: Use) -> Timing:
    return use.site.time_get(f"/documents/{documents_of(use)[0]}", holds="result")


CASES = [
    Case("Search documents", "page", COURSES, time_search_page),
    Case("Search documents", "API", COURSES, time_search_call),
    Case("List phrases", "page", COURSES, time_phrases),
    Case("Read a document", "page", TEXT, time_reading_page),
    Case("Read a document", "API", TEXT, time_reading_call),
]
