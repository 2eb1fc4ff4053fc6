"""How a document's candidates compare with its gold.

Matching is by Porter stems, because some corpora publish their gold only as stems or lemmas.
"""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from corpus.readers.record import Record
from extraction.text.document import ParsedDocument
from extraction.text.keys import REMEMBERED_WORDS
from extraction.text.stemmers import snowball
from extraction.text.tokens import Flags


def _words(phrase: str) -> list[str]:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", phrase).lower())
    return [word for word in words if word != "s"]


@lru_cache(maxsize=REMEMBERED_WORDS)
def porter_stems(phrase: str) -> str:
    return " ".join(map(snowball("porter"), _words(phrase)))


def gold_stems(record: Record) -> set[str]:
    published = {" ".join(_words(form)) for forms in record.gold_stems for form in forms}
    return published.union(map(porter_stems, record.keyphrases))


def gold_flags(document: ParsedDocument, record: Record) -> Flags:
    gold, tokens, candidates = gold_stems(record), document.tokens, document.candidates
    by_word = list(map(porter_stems, tokens.folded))
    stems = [by_word[word] for word in tokens.ids.tolist()]
    ranges = zip(candidates.firsts.tolist(), candidates.lengths.tolist(), strict=True)
    return np.array([" ".join(stems[at : at + length]) in gold for at, length in ranges], bool)
