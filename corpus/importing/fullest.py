"""One document from several sources' copies of it. Where they are equally full, the first wins."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from corpus.people.names.spelling import folded_words, fullness, parse_name
from corpus.people.names.variants import likeness

Fields = dict[str, Any]
AuthorFields = dict[str, str]


def fullest(copies: Sequence[Fields]) -> Fields:
    return {
        name: reduce(RULES.get(name, _first), (copy[name] for copy in copies if name in copy))
        for name in set().union(*copies)
    }


def _first(one: Any, _: Any) -> Any:
    return one


def _text(one: str, other: str) -> str:
    """By its letters, since databases differ in punctuation, and some write all in capitals."""
    return max(one, other, key=lambda text: (not text.isupper(), sum(map(str.isalnum, text))))


def _phrases(one: list[str], other: list[str]) -> list[str]:
    known = {tuple(folded_words(phrase)) for phrase in one}
    return one + [phrase for phrase in other if tuple(folded_words(phrase)) not in known]


def _authors(one: list[AuthorFields], other: list[AuthorFields]) -> list[AuthorFields]:
    """The longer list, each of its authors with what the shorter one knows of them."""
    longer, shorter = sorted((one, other), key=len, reverse=True)
    unpaired = list(shorter)
    authors = []
    for author in longer:
        name = parse_name(author["name"])
        twin = next((twin for twin in unpaired if likeness(name, parse_name(twin["name"]))), None)
        if twin:
            unpaired.remove(twin)
        authors.append(_author(author, twin) if twin else author)
    return authors


def _author(one: AuthorFields, other: AuthorFields) -> AuthorFields:
    name = max(one["name"], other["name"], key=fullness)
    return {key: one[key] or other[key] for key in one} | {"name": name}


RULES: dict[str, Callable[[Any, Any], Any]] = {
    "title": _text,
    "abstract": _text,
    "body": _text,
    "authors": _authors,
    "tags": lambda one, other: list(dict.fromkeys(one + other)),
    "keyphrases": _phrases,
    "keyphrases_by": lambda one, other: other | one,
}
