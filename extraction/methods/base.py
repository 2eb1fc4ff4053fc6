"""The interface that every method is called through, and what a method returns.

A method's module defines `VERSION` and `prepare(settings, model)`, which returns a function
from a `ParsedDocument` to its keyphrases. One that learns from a collection also defines
`fit(documents, settings, gold)`, which returns that `model` as plain bytes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from importlib import import_module
from types import ModuleType
from typing import Any

from common.errors import InputError
from corpus.readers.record import Record
from extraction.methods.settings import Settings
from extraction.text.document import ParsedDocument
from extraction.text.languages import LANGUAGES

COMMON_OPTIONS = ("top", "stop_phrases", "language")
DEFAULTS = Settings()

NO_TEXT = "There is no text."
NO_PHRASES = "No phrases were found."


@dataclass(frozen=True, slots=True)
class Keyphrase:
    phrase: str
    """In the text's own spelling."""
    key: str
    score: float
    """Higher is better."""
    spans: tuple[tuple[int, int], ...] = ()
    reason: str = ""
    aliases: tuple[str, ...] = ()
    """Other names for it in the text, such as its acronym. `spans` includes theirs."""

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Provenance:
    method: str
    settings: dict[str, Any]
    """Those that the method reads."""
    model_version: str
    seed: int


@dataclass(frozen=True, slots=True)
class Result:
    """One document's keyphrases, best first. Where there are none, `notice` says why."""

    id: str
    language: str
    keyphrases: list[Keyphrase]
    notice: str
    provenance: Provenance

    def __iter__(self) -> Iterator[Keyphrase]:
        return iter(self.keyphrases)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "language": self.language,
            "keyphrases": [keyphrase.to_dict() for keyphrase in self.keyphrases],
            "notice": self.notice,
            "provenance": asdict(self.provenance),
        }


Rank = Callable[[ParsedDocument], list[Keyphrase]]
Gold = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    summary: str
    module: str
    options: tuple[str, ...] = ()
    """The settings that it reads, beside `COMMON_OPTIONS`."""
    needs_fit: Callable[[Settings], bool] = lambda settings: False
    needs_gold: bool = False

    @property
    def code(self) -> ModuleType:
        return import_module(self.module)

    def fit(self, records: Iterable[Record], settings: Settings, gold: Gold | None = None) -> bytes:
        """Learn from a whole collection. `gold` has the phrases of each record, in their order."""
        documents = (_document(record, settings) for record in records)
        return bytes(self.code.fit(documents, settings, gold))

    def extract(
        self, records: Iterable[Record], settings: Settings = DEFAULTS, model: bytes | None = None
    ) -> Iterator[Result]:
        return map(self.extractor(settings, model), records)

    def extractor(
        self, settings: Settings = DEFAULTS, model: bytes | None = None
    ) -> Callable[[Record | ParsedDocument], Result]:
        """Loads the model once. A record that the function refuses does not affect the next.

        A `ParsedDocument` keeps its own language and stop phrases, so give it those of `settings`.
        """
        if model is None and self.needs_fit(settings):
            raise InputError(f"{self.label} has to be fitted on a collection first.")
        rank: Rank = self.code.prepare(settings, model)
        provenance = self.provenance(settings, model)

        def extract(text: Record | ParsedDocument) -> Result:
            document = text if isinstance(text, ParsedDocument) else _document(text, settings)
            notice = _obstacle(document)
            keyphrases = [] if notice else rank(document)
            notice = notice or ("" if keyphrases else NO_PHRASES)
            return Result(document.id, document.language, keyphrases, notice, provenance)

        return extract

    def provenance(self, settings: Settings, model: bytes | None = None) -> Provenance:
        values = settings.to_dict()
        used = {name: values[name] for name in (*COMMON_OPTIONS, *self.options)}
        fitted = f"+{sha256(model).hexdigest()[:8]}" if model else ""
        return Provenance(self.name, used, f"{self.code.VERSION}{fitted}", settings.seed)


def _document(record: Record, settings: Settings) -> ParsedDocument:
    return ParsedDocument(record, settings.language, settings.stop_phrases)


def _obstacle(document: ParsedDocument) -> str:
    if document.text.isspace():
        return NO_TEXT
    if not document.supported:
        *names, last = LANGUAGES.values()
        return (
            f"The language of this text ({document.language}) is not supported. If it is in "
            f"{', '.join(names)} or {last}, set its language."
        )
    return "" if len(document.tokens) else NO_PHRASES
