"""Where the shipped model is."""

from pathlib import Path

FOLDER = Path(__file__).parent / "model"
MEANINGS_FILE = FOLDER / "meanings.npz"
STATISTICS_FILE = FOLDER / "statistics.npz"
NETWORK_FILE = FOLDER / "network.npz"
FINGERPRINTS_FILE = FOLDER / "fingerprints.npy"
CARD_FILE = FOLDER / "card.json"
