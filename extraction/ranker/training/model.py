"""Trains the ranker on labelled corpora, and writes it into the package."""

import json
from hashlib import sha256

import numpy as np

from corpus.readers.record import Record
from extraction.engine.document import Document
from extraction.ranker import files
from extraction.ranker.features import describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.fingerprints import fingerprints
from extraction.ranker.scoring import Model
from extraction.ranker.statistics import Statistics
from extraction.ranker.training.counting import add_up
from extraction.ranker.training.examples import Corpora, examples, tally_of
from extraction.ranker.training.fitting import fit_network
from extraction.text.tagger import TAGGER_FILE


def feature_names(statistics: Statistics) -> list[str]:
    return list(describe(Layout(Document(Record(title="Keyphrases"), "en")), statistics))


def train_model(corpora: Corpora, seed: int) -> Model:
    tallies = {name: list(map(tally_of, records)) for name, records in corpora.items()}
    statistics = add_up([tally for kept in tallies.values() for tally in kept])
    rows = list(examples(corpora, tallies, seed))
    return Model(statistics, fit_network(rows, feature_names(statistics), seed))


def ship(model: Model, corpora: Corpora, seed: int) -> str:
    """Returns the version, which changes whenever a score could."""
    model.statistics.save(files.STATISTICS_FILE)
    model.network.save(files.NETWORK_FILE)
    learned = {f for records in corpora.values() for r in records for f in fingerprints(r)}
    np.save(files.FINGERPRINTS_FILE, np.array(sorted(learned), np.uint64))
    parts = (TAGGER_FILE, files.MEANINGS_FILE, files.STATISTICS_FILE, files.NETWORK_FILE)
    version = sha256(b"".join(part.read_bytes() for part in parts)).hexdigest()[:8]
    card = {
        "version": version,
        "seed": seed,
        "documents": {name: len(records) for name, records in corpora.items()},
        "features": feature_names(model.statistics),
    }
    files.CARD_FILE.write_text(json.dumps(card, indent=1) + "\n", "utf-8")
    return version
