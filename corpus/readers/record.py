"""What every reader produces, whatever the file format."""

from dataclasses import dataclass, field

PART_SEPARATOR = "\n\n"


def join_text(title: str, abstract: str, body: str) -> str:
    """A document as one string. Every offset in the product counts this string's code points."""
    return PART_SEPARATOR.join((title, abstract, body))


@dataclass(frozen=True, slots=True)
class Author:
    name: str
    orcid: str = ""
    source_id: str = ""
    """The author's id in the source's own scheme, such as `scopus:7004212771`."""

    def as_dict(self) -> dict[str, str]:
        """`dataclasses.asdict` copies deeply, which shows in the time of a large import."""
        return {"name": self.name, "orcid": self.orcid, "source_id": self.source_id}


@dataclass(slots=True)
class Record:
    """One document. `id` is the file's own id for it, or else one that the reader derives."""

    id: str = ""
    title: str = ""
    abstract: str = ""
    body: str = ""
    authors: list[Author] = field(default_factory=list)
    year: int | None = None
    tags: list[str] = field(default_factory=list)
    keyphrases: list[str] = field(default_factory=list)
    keyphrases_by: dict[str, list[str]] = field(default_factory=dict)
    gold_stems: list[list[str]] = field(default_factory=list)
    """A benchmark's official answer: the accepted stemmed forms of each keyphrase."""
    keyword_line: str = ""
    """The text's own "Keywords:" line, moved here so that no method or annotator sees it."""
    doi: str = ""
    language: str = ""
    """An ISO 639-1 code that overrides detection."""
    split: str = ""
    origin: str = ""
    """Stands for its source if the file gives it no id, and stays when the file is corrected."""
    home: str = ""
    """What tells it from others where its id cannot: a file's folder, the file of a row that is
    merely numbered, or the cells that were left out of a row with no text."""
    file: str = ""
    line: int = 0
    """Where the record starts in its file, counted from 1; 0 if the file is one document."""

    @property
    def is_file(self) -> bool:
        """Whether it is a whole file, whose id is merely that file's name."""
        return bool(self.origin) and not self.line

    @property
    def text(self) -> str:
        return join_text(self.title, self.abstract, self.body)


@dataclass(frozen=True, slots=True)
class Refusal:
    """A record, or a whole file, that could not be read. The rest of the input goes on."""

    file: str
    line: int
    cause: str
    aside: bool = False
    """It was never meant as a document, like a logo in a ZIP: worth saying, but no failure."""

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"
