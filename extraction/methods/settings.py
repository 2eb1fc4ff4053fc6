"""What a person can choose about a run. Forms, the API and flags are made from these fields."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, Self

from common.errors import InputError
from extraction.text.languages import LANGUAGES


def _about(
    label: str, help: str, choices: Mapping[str, str] | None = None, bounds: range | None = None
) -> dict[str, Any]:
    return {"label": label, "help": help, "choices": choices, "bounds": bounds}


@dataclass(frozen=True)
class Settings:
    top: int | Literal["auto"] = field(
        default=15,
        metadata=_about(
            "Number of phrases",
            "A number, 0 for all, or auto to let the method choose.",
            bounds=range(1_000_001),
        ),
    )
    stop_phrases: tuple[str, ...] = field(
        default=(), metadata=_about("Stop phrases", "Phrases never to return, one a line.")
    )
    language: str = field(
        default="",
        metadata=_about(
            "Language",
            "For documents that do not state their own.",
            {"": "Detect for each document", **LANGUAGES},
        ),
    )
    seed: int = field(
        default=0,
        metadata=_about("Seed", "The same seed gives the same result.", bounds=range(2**31)),
    )
    variant: str = field(
        default="A-A",
        metadata=_about(
            "Variant",
            "Where RVA takes its reference vector and its candidates from.",
            {
                "A-A": "Both from the abstract",
                "F-F": "Both from the full text",
                "A-F": "Reference from the abstract, candidates from the full text",
            },
        ),
    )
    scope: str = field(
        default="abstract",
        metadata=_about(
            "Text to read",
            "A document without an abstract uses its opening.",
            {"abstract": "Title and abstract", "full": "Full text"},
        ),
    )
    vectors: str = field(
        default="local",
        metadata=_about(
            "Word vectors",
            "Where the word vectors come from.",
            {
                "local": "Trained on each document",
                "collection": "Trained on the whole collection",
                "file": "From a file",
            },
        ),
    )
    vectors_file: str = field(
        default="", metadata=_about("Vectors file", "A GloVe or word2vec text file.")
    )
    dimensions: int = field(
        default=50,
        metadata=_about("Dimensions", "The size of trained word vectors.", bounds=range(1, 1001)),
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            _check(option.name, getattr(self, option.name), option.metadata)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Also takes values as a form or a command line gives them: as text."""
        options = {option.name: option for option in fields(cls)}
        chosen = {}
        for name, value in values.items():
            if name not in options:
                raise InputError(f"There is no setting {name!r}. Use {', '.join(options)}.")
            if value is not None and value != "":
                chosen[name] = _parse(name, value, options[name].metadata)
        return cls(**chosen)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"stop_phrases": list(self.stop_phrases)}

    def limit(self, auto: int) -> int | None:
        """Where to cut a list, given the method's own choice."""
        return auto if self.top == "auto" else self.top or None


def _parse(name: str, value: Any, about: Mapping[str, Any]) -> Any:
    if name == "stop_phrases":
        lines = value.splitlines() if isinstance(value, str) else value
        if isinstance(lines, list | tuple | set | frozenset):
            return tuple(sorted({str(line).strip() for line in lines} - {""}))
    if name == "vectors_file":
        return str(value)
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    if about["bounds"]:
        return int(text) if text.isdecimal() and len(text) < 20 else text
    return {choice.lower(): choice for choice in about["choices"]}.get(text, value)


def _check(name: str, value: Any, about: Mapping[str, Any]) -> None:
    choices, bounds = about["choices"], about["bounds"]
    if choices and not (isinstance(value, str) and value in choices):
        wanted = f"one of {', '.join(filter(None, choices))}"
    elif (
        bounds and not (type(value) is int and value in bounds) and (name, value) != ("top", "auto")
    ):
        wanted = f"a whole number from {bounds[0]} to {bounds[-1]:,}{', or auto' * (name == 'top')}"
    elif name == "stop_phrases" and not isinstance(value, tuple):
        wanted = "a tuple of phrases"
    else:
        return
    raise InputError(f"{about['label']} must be {wanted}, not {value!r}.")
