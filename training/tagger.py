"""Trains the English tagger on spaCy's word classes for our tokens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from corpus.readers.record import Record, join_text
from extraction.text.tagger import CLASSES, REACH, TAGGER_FILE, WordClass, clues, setting_rows
from extraction.text.tokens import Shape, tokenise
from extraction.text.words import Gap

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

BODIES_A_CORPUS = 200
BODY_CHARACTERS = 8000
RAREST_CLUE = 4
WIDTH = 20
HIDDEN = 64
EPOCHS = 6
STRETCH = 64
BATCH = 64
# Hiding the word itself now and then teaches the network to tag words that it has never met.
WORD_DROPOUT = 0.2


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


def texts_to_label(corpus: Sequence[Record]) -> list[Record]:
    """Every title and abstract, and the openings of some bodies."""
    return [
        replace(record, body=record.body[:BODY_CHARACTERS] if number < BODIES_A_CORPUS else "")
        for number, record in enumerate(corpus)
    ]


class TaggerNetwork(nn.Module):
    def __init__(self, clue_count: int) -> None:
        super().__init__()
        self.clues = nn.Embedding(clue_count, WIDTH, padding_idx=0)
        self.settings = nn.Embedding(len(Shape) * len(Gap), WIDTH)
        self.hidden = nn.Linear((2 * REACH + 1) * WIDTH, HIDDEN)
        self.output = nn.Linear(HIDDEN, CLASSES, bias=False)
        self.clues.weight.data *= 0.05
        self.settings.weight.data *= 0.05

    def forward(self, rows: torch.Tensor, settings: torch.Tensor) -> torch.Tensor:
        vectors = self.clues(rows).sum(dim=2) + self.settings(settings)
        windows = vectors.unfold(1, 2 * REACH + 1, 1).transpose(2, 3).flatten(2)
        return self.output(self.hidden(windows).relu())


def train_tagger(records: Sequence[Record], labels: Sequence[NDArray], seed: int) -> None:
    torch.manual_seed(seed)
    texts = [tokenise(record.text) for record in records]
    words = [clues(word) for tokens in texts for word in tokens.words]
    counts = Counter(chain.from_iterable(words))
    known = ["", *sorted(clue for clue, count in counts.items() if clue and count >= RAREST_CLUE)]
    row_of = {clue: row for row, clue in enumerate(known)}
    rows = torch.tensor(np.array([[row_of.get(clue, 0) for clue in word] for word in words]))
    settings = torch.tensor(np.concatenate([setting_rows(tokens) for tokens in texts]))
    network = TaggerNetwork(len(known))
    _fit(network, rows, settings, torch.tensor(np.concatenate(labels)).long())
    weights = {
        "clue_vectors": network.clues.weight,
        "setting_vectors": network.settings.weight,
        "hidden": network.hidden.weight.T,
        "hidden_bias": network.hidden.bias,
        "output": network.output.weight,
    }
    arrays = {name: weight.detach().half().contiguous().numpy() for name, weight in weights.items()}
    np.savez(TAGGER_FILE, clues=np.frombuffer("\n".join(known).encode(), np.uint8), **arrays)


def _fit(
    network: TaggerNetwork, rows: torch.Tensor, settings: torch.Tensor, gold: torch.Tensor
) -> None:
    steps = EPOCHS * len(gold) // (STRETCH * BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=steps)
    stretch = torch.arange(STRETCH + 2 * REACH)
    for _ in range(steps):
        places = torch.randint(len(gold) - len(stretch), (BATCH, 1)) + stretch
        seen = rows[places]
        seen[..., 0] *= torch.rand(places.shape) > WORD_DROPOUT
        logits = network(seen, settings[places])
        loss = nn.functional.cross_entropy(
            logits.flatten(0, 1), gold[places[:, REACH:-REACH]].flatten()
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
