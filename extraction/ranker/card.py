"""The shipped model's version, and the names of its features in their order."""

import json

from extraction.ranker.files import CARD_FILE

_CARD = json.loads(CARD_FILE.read_text("utf-8"))
VERSION: str = _CARD["version"]
FEATURES: tuple[str, ...] = tuple(_CARD["features"])
