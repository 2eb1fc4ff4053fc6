"""How a document's candidates compare with its gold.

Matching is by Porter stems, because some corpora publish their gold only as stems or lemmas.
"""

import numpy as np

from corpus.readers.record import Record
from extraction.text.document import ParsedDocument
from extraction.text.stemmers import fold_loosely, loose_words, porter_stems
from extraction.text.tokens import Flags


def gold_stems(record: Record) -> set[str]:
    forms = (form for each in record.gold_stems for form in each)
    published = {" ".join(loose_words(fold_loosely(form))) for form in forms}
    return published.union(map(porter_stems, record.keyphrases))


def gold_flags(document: ParsedDocument, record: Record) -> Flags:
    gold, tokens, candidates = gold_stems(record), document.tokens, document.candidates
    by_word = list(map(porter_stems, tokens.folded))
    stems = [by_word[word] for word in tokens.ids.tolist()]
    ranges = zip(candidates.firsts.tolist(), candidates.lengths.tolist(), strict=True)
    return np.array([" ".join(stems[at : at + length]) in gold for at, length in ranges], bool)
