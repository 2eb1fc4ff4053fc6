"""Common English words, each with the Penn Treebank tag that it most often has."""

import gzip
from functools import cache

from extraction.text.languages import DATA

LEXICON_FILE = DATA / "lexicon.txt.gz"


@cache
def english_tags() -> dict[str, str]:
    """Lower-case word to tag. The file has one line a tag: the tag, then its words."""
    tags: dict[str, str] = {}
    for line in gzip.decompress(LEXICON_FILE.read_bytes()).decode().splitlines():
        tag, *words = line.split()
        tags.update(dict.fromkeys(words, tag))
    return tags
