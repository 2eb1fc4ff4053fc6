"""Finding the rows of a list by their names, alike on SQLite and PostgreSQL."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import chain
from typing import Any

from django.db.models import CharField, Lookup, Q, TextField

from common.letters import fold

MOST_WORDS = 30
QUOTES = '"“”„«»「」'
LONGEST_TYPED = 300
LONGEST_WORD = 60
LIGATURES = "ßẞæÆœŒĳĲﬀﬁﬂﬃﬄ"
LIKE_ASCII = {"’": "'", "‘": "'", "‐": "-", "‑": "-", "–": "-"}
# The alphabets, and their full-width forms. Other scripts have neither case nor accents to ignore.
ALPHABETS = (range(0x20, 0x3100), range(0xFB00, 0xFB05), range(0xFF00, 0xFFF0))
ACCENTS = "[\u0300-\u036f]*"


def containing(typed: str, *fields: str) -> Q:
    """Rows that have each typed word inside one of the fields, in any case and with any accents.

    It stands in for `icontains`, which knows only ASCII on SQLite and no accents on PostgreSQL.
    """
    text = unicodedata.normalize("NFC", typed[:LONGEST_TYPED].replace("\0", " "))
    words = ("".join(map(_plain, word.strip(QUOTES)[:LONGEST_WORD])) for word in text.split())
    found = Q()
    for word in list(dict.fromkeys(filter(None, words)))[:MOST_WORDS]:
        found &= Q(*((f"{field}__spells", word) for field in fields), _connector=Q.OR)
    return found


def _plain(character: str) -> str:
    if character.isascii() or character in LIKE_ASCII:
        return LIKE_ASCII.get(character, character.lower())
    if not any(ord(character) in codes for codes in ALPHABETS):
        return character
    folded = unicodedata.normalize("NFC", fold(character))
    is_accent = re.fullmatch(ACCENTS, character)
    return folded if len(folded) == 1 or is_accent or character in LIGATURES else character


@cache
def _spellings() -> dict[str, str]:
    """For each plain letter, the characters that are written for it."""
    found: dict[str, str] = defaultdict(str)
    for character in map(chr, chain(*ALPHABETS)):
        found[_plain(character)] += character
    return dict(found)


@CharField.register_lookup
@TextField.register_lookup
class Spells(Lookup):
    """The pattern lists every spelling of each letter, so that no database has to know any."""

    lookup_name = "spells"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        text, parameters = self.process_lhs(compiler, connection)
        for ligature in LIGATURES:
            if not set(letters := _plain(ligature)).isdisjoint(self.rhs):
                text = f"replace({text}, '{ligature}', '{letters}')"
        spelt = (_spellings().get(letter, "") + letter for letter in self.rhs)
        pattern = ACCENTS.join(f"[{re.escape(letters)}]" for letters in spelt)
        return f"{text} {connection.operators['regex'] % '%s'}", (*parameters, pattern)

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        """Here a pattern is a call to Python, which names in ASCII can do without."""
        text, parameters = self.process_lhs(compiler, connection)
        matches, others = self.as_sql(compiler, connection)
        sql = f"""CASE WHEN length({text}) = length(CAST({text} AS BLOB))
            THEN instr(lower({text}), %s) > 0 ELSE {matches} END"""
        return sql, (*parameters, *parameters, *parameters, self.rhs, *others)
