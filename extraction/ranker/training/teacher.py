"""spaCy's word classes for our tokens, from which the English tagger learns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import Record, join_text
from extraction.text.tokens import tokenise
from extraction.text.word_classes import WordClass

TEACHER = "en_core_web_sm"
_BY_PART_OF_SPEECH = {
    "NOUN": WordClass.NOUN,
    "PROPN": WordClass.NAME,
    "ADJ": WordClass.ADJECTIVE,
    "VERB": WordClass.VERB,
    "ADV": WordClass.ADVERB,
    "NUM": WordClass.NUMBER,
}
_MODIFIES = {"amod", "compound", "nmod"}
_ONE_LINE = str.maketrans("\r\n\t", "   ")


def label(records: Sequence[Record]) -> Iterator[NDArray[np.uint8]]:
    """For each record, the class of each token of its text."""
    import spacy

    nlp = spacy.load(TEACHER, exclude=["ner", "lemmatizer"])
    for record in records:
        tokens = tokenise(record.text)
        text = join_text(_in_lower_case(record.title), record.abstract, record.body)
        # spaCy would take each extra space for a word, so they go, and offsets follow.
        characters = np.array(list(text.translate(_ONE_LINE)))
        blank = characters == " "
        kept = ~(blank & np.roll(blank, 1))
        parsed = nlp("".join(characters[kept]))
        last_characters = np.cumsum(kept)[tokens.ends - 1] - 1
        heads = np.searchsorted([word.idx for word in parsed], last_characters, side="right") - 1
        yield np.array([_class_of(parsed[int(head)]) for head in heads], np.uint8)


def _in_lower_case(title: str) -> str:
    """In A Title Like This, the teacher takes every word for a name."""
    shouts = title.isupper()
    words = [w.lower() if shouts or w.istitle() else w for w in title.split(" ")]
    lowered = title[:1] + " ".join(words)[1:]
    return lowered if len(lowered) == len(title) else title


def _class_of(word: Any) -> WordClass:
    if word.pos_ == "VERB":
        if word.dep_ in _MODIFIES and word.head.i > word.i:
            return WordClass.PARTICIPLE
        dependents = {child.dep_ for child in word.children}
        if word.tag_ == "VBG" and dependents & _MODIFIES and "dobj" not in dependents:
            return WordClass.NOUN
    return _BY_PART_OF_SPEECH.get(word.pos_, WordClass.FUNCTION)
