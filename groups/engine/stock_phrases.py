"""Phrases that any course or paper might use, and that say nothing of its subject."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

from extraction.text.keys import phrase_key

LISTS = Path(__file__).with_name("stock_phrases.toml")
INTRODUCTION = re.compile(
    r" (?:(?:professor|prof|dr|university of)(?: \|)?|(?P<before>university|school))(?= )"
)
NAME_REACH = 60


@cache
def listed(name: str) -> frozenset[str]:
    entries = re.split(r"[,\n]", tomllib.loads(LISTS.read_text("utf-8"))[name])
    return frozenset(map(phrase_key, entries)) - {""}


def is_stock(key: str, in_title: bool) -> bool:
    """A title may make a subject of what is elsewhere a stock phrase: "A Study of Peer Review"."""
    words = key.split()
    if key in listed("subjects"):
        return False
    if listed("anywhere").intersection([*words, *map(" ".join, pairwise(words))]):
        return True
    if (
        listed("empty").issuperset(words)
        or words[0] in listed("openings")
        or words[-1] in listed("endings")
    ):
        return True
    return not in_title and (listed("plain") | listed("empty")).issuperset(words)


def name_words(authors: Iterable[str], key_text: str, language: str) -> frozenset[str]:
    """Of the document's authors, and of the teachers and schools that its text introduces."""
    names = [phrase_key(name, language) for name in authors]
    for match in INTRODUCTION.finditer(key_text):
        if match["before"]:
            names += key_text[max(0, match.start() - NAME_REACH) : match.start()].split()[-2:]
        else:
            names += key_text[match.end() : match.end() + NAME_REACH].split()[:2]
    return frozenset(" ".join(names).split())


def is_name(key: str, phrase: str, names: frozenset[str]) -> bool:
    """Capitals tell the author "Field" from the subject."""
    return phrase[0].isupper() and names.issuperset(key.split())
