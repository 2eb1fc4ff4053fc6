"""Rebuilds the ranker's model files from the train splits of the labelled corpora."""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim.lr_scheduler import OneCycleLR

from corpus.readers.record import Record
from extraction.ranker import shipped
from extraction.ranker.features import describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.knowledge import Statistics
from extraction.ranker.scores import FURTHEST, Layers, Model, Network
from extraction.ranker.shipped import fingerprints
from extraction.text.document import ParsedDocument
from extraction.text.tagger import TAGGER_FILE
from training.corpora import CORPORA, read_corpus
from training.examples import Corpora, Example, add_up, examples, tally_of
from training.meanings import train_meanings
from training.tagger import label, texts_to_label, train_tagger

SCREEN = (32,)
HIDDEN = (128, 64)
MEMBERS = 4
STEPS = 6000
MOST_EPOCHS = 8
FEWEST_STEPS = 50
BATCH = 512
RATE = 0.004
DECAY = 0.4
OFFSET_RATE = 0.02
OFFSET_DECAY = 0.1
USUAL_LOGIT = -3
# A corpus weighs as this power of its size, so that the small ones are heard too.
BALANCE = 0.75
VIEW_WEIGHTS = {"whole": 1.0, "foreign": 0.3, "pasted": 0.3, "abstract": 0.3, "opening": 0.5}
# The share of rows shown without their English features, as those of other languages will be.
WITHOUT_ENGLISH = 0.06
# Noise on the inputs, in standard deviations. A word's vector or a text's length would let the
# network recognise single documents, so those get more.
NOISE = 0.1
MORE_NOISE = {"_meaning_": 0.6, "text_length": 0.5, "lead_length": 0.5}


@dataclass(frozen=True)
class Rows:
    features: Tensor
    gold: Tensor
    near_misses: Tensor
    weights: Tensor
    examples: Tensor
    """The number of the example that each row is from."""

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Rows":
        sizes = Counter(example.corpus for example in examples if example.view == "whole")
        columns = (
            [example.features for example in examples],
            [example.is_gold.astype(np.float32) for example in examples],
            [example.near_misses for example in examples],
            [e.weights * VIEW_WEIGHTS[e.view] * sizes[e.corpus] ** (BALANCE - 1) for e in examples],
            [np.full(len(example.is_gold), number) for number, example in enumerate(examples)],
        )
        return cls(*(torch.from_numpy(np.concatenate(column)) for column in columns))


def _fit_network(examples: Sequence[Example], names: Sequence[str], seed: int) -> Network:
    torch.manual_seed(seed)
    rows = Rows.of(examples)
    sample = rows.features[torch.randint(len(rows.gold), (50_000,))].float()
    mean, scale = sample.mean(dim=0), sample.std(dim=0).clamp(min=0.2)
    scale[names.index("english")] = 1
    screen, *members = (
        _fit(hidden, rows, names, mean, scale) for hidden in (SCREEN, *[HIDDEN] * MEMBERS)
    )
    panel = [
        (np.stack([weights for weights, _ in level]), np.stack([biases for _, biases in level]))
        for level in zip(*members, strict=True)
    ]
    return Network(mean.numpy(), scale.numpy(), screen, panel)


def _fit(
    hidden: Sequence[int], rows: Rows, names: Sequence[str], mean: Tensor, scale: Tensor
) -> Layers:
    """Two aids serve in training only.

    Outputs for near misses give a lesson from every row, where few rows are gold. An offset for
    each example takes up how generous its indexer was, which no feature can tell.
    """
    english, foreign = names.index("english"), int(WITHOUT_ENGLISH * BATCH)
    noise = torch.randn(16 * BATCH, len(names)) * torch.tensor(list(map(_noise, names)))
    batches, weights = _draw(rows, names)
    linear = [nn.Linear(*shape) for shape in pairwise((len(names), *hidden, 1))]
    linear[-1].bias.data.fill_(USUAL_LOGIT)
    body = nn.Sequential(*(part for layer in linear[:-1] for part in (layer, nn.ReLU())))
    nearness = nn.Linear(hidden[-1], rows.near_misses.shape[1])
    offsets = torch.zeros(int(rows.examples[-1]) + 1, requires_grad=True)
    groups = [
        {"params": nn.ModuleList([*linear, nearness]).parameters(), "weight_decay": DECAY},
        {"params": [offsets], "weight_decay": OFFSET_DECAY},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = OneCycleLR(optimiser, [RATE, OFFSET_RATE], len(batches), pct_start=0.1)
    for batch in batches:
        inputs = rows.features.index_select(0, batch).float().sub_(mean).div_(scale)
        inputs.clamp_(-FURTHEST, FURTHEST)
        inputs += noise.narrow(0, int(torch.randint(len(noise) - BATCH, ())), BATCH)
        inputs[:foreign, english], inputs[:foreign, english + 1 :] = -1, 0
        state, weight = body(inputs), weights[batch]
        logits = linear[-1](state)[:, 0] + offsets[rows.examples[batch]]
        loss = cross_entropy(logits, rows.gold[batch], weight)
        loss += cross_entropy(nearness(state), rows.near_misses[batch], weight[:, None])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return [(x.weight.detach().numpy().T.copy(), x.bias.detach().numpy()[None]) for x in linear]


def _noise(name: str) -> float:
    return next((amount for part, amount in MORE_NOISE.items() if part in name), NOISE)


def _draw(rows: Rows, names: Sequence[str]) -> tuple[Tensor, Tensor]:
    """Batches that favour the telling rows, and the weights that undo that favour."""
    in_lead, log_count = (rows.features[:, names.index(name)] for name in ("in_lead", "count"))
    favour = torch.where(
        rows.gold > 0, 4.0, torch.where((in_lead > 0) | (log_count > 1.5), 1, 0.15)
    )
    chances = rows.weights * favour
    steps = min(STEPS, max(FEWEST_STEPS, MOST_EPOCHS * len(chances) // BATCH))
    batches = torch.multinomial(chances, steps * BATCH, replacement=True).view(steps, BATCH)
    return batches, chances.sum() / rows.weights.sum() / favour


def feature_names(statistics: Statistics) -> list[str]:
    return list(describe(Layout(ParsedDocument(Record(title="Keyphrases"), "en")), statistics))


def train_model(corpora: Corpora, seed: int) -> Model:
    tallies = {name: list(map(tally_of, records)) for name, records in corpora.items()}
    statistics = add_up([tally for kept in tallies.values() for tally in kept])
    rows = list(examples(corpora, tallies, seed))
    return Model(statistics, _fit_network(rows, feature_names(statistics), seed))


def ship(model: Model, corpora: Corpora, seed: int) -> str:
    """Returns the version, which changes whenever a score could."""
    model.statistics.save(shipped.STATISTICS_FILE)
    model.network.save(shipped.NETWORK_FILE)
    learned = {f for records in corpora.values() for r in records for f in fingerprints(r)}
    np.save(shipped.FINGERPRINTS_FILE, np.array(sorted(learned), np.uint64))
    parts = (TAGGER_FILE, shipped.MEANINGS_FILE, shipped.STATISTICS_FILE, shipped.NETWORK_FILE)
    version = sha256(b"".join(part.read_bytes() for part in parts)).hexdigest()[:8]
    card = {
        "version": version,
        "seed": seed,
        "documents": {name: len(records) for name, records in corpora.items()},
        "features": feature_names(model.statistics),
    }
    shipped.CARD_FILE.write_text(json.dumps(card, indent=1) + "\n", "utf-8")
    return version


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.ranker", description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds NAME.jsonl.gz for {', '.join(CORPORA)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tagger", action="store_true", help="also the tagger; needs spaCy")
    parser.add_argument("--meanings", action="store_true", help="also the word vectors")
    args = parser.parse_args()
    # The order of a sum, and so its last bits, would otherwise depend on the number of cores.
    torch.set_num_threads(1)
    # The weights of unused units decay to numbers so small that they slow the processor down.
    torch.set_flush_denormal(True)
    corpora = {name: read_corpus(args.folder, name) for name in CORPORA}
    if args.tagger:
        texts = list(chain.from_iterable(map(texts_to_label, corpora.values())))
        train_tagger(texts, list(label(texts)), args.seed)
    if args.meanings:
        train_meanings(list(chain.from_iterable(corpora.values())))
    print(f"Wrote model {ship(train_model(corpora, args.seed), corpora, args.seed)}")


if __name__ == "__main__":
    main()
