"""Keyphrases of a posted text. Nothing is stored."""

from dataclasses import fields
from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from ninja import Field, Router, Schema
from pydantic import create_model

from corpus.access import blinded_documents, fetch, signed_in
from corpus.models import Role
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record
from extraction.methods import DEFAULT_METHOD, METHODS, Result, Settings, get_method
from extraction.models import Run
from extraction.recipes import extractor_of
from kpsite.api.conventions import Input

router = Router(tags=["Extraction"])

# The caller waits, and holds one of the web server's threads meanwhile.
LONGEST_TEXT = 500_000
MethodName: Any = Literal[tuple(METHODS)]


def settings_schema(name: str, without: set[str]) -> Any:
    """`vectors_file` is a path on the server, so no caller may give it."""
    options: dict[str, Any] = {}
    for option in fields(Settings):
        about, kind = option.metadata, option.type
        if about["choices"]:
            kind = Literal[tuple(about["choices"])]
        if option.name not in {"vectors_file", *without}:
            options[option.name] = kind, Field(option.default, description=about["help"])
    return create_model(name, __base__=Input, **options)


TextSettings = settings_schema("TextSettings", without={"vectors", "dimensions"})


class MethodOut(Schema):
    name: str
    label: str
    summary: str
    options: list[str] = Field(description="The settings that only some methods read.")
    needs_gold: bool


class TextIn(Input):
    text: str = Field(max_length=LONGEST_TEXT, examples=["Tidal turbines feed the island grid."])
    title: str = Field("", max_length=1000)
    abstract: str = Field("", max_length=20_000)

    def record(self) -> Record:
        record = Record(title=self.title, abstract=self.abstract, body=self.text)
        move_keyword_line(record)
        return record


class ExtractionIn(TextIn):
    method: MethodName = DEFAULT_METHOD
    settings: TextSettings = TextSettings()  # type: ignore[valid-type]


class KeyphraseOut(Schema):
    phrase: str
    key: str = Field(description="The same for every spelling of one phrase.")
    score: float
    reason: str = ""
    aliases: list[str] = []


class FoundKeyphrase(KeyphraseOut):
    spans: list[tuple[int, int]] = Field(description="In code points of the answer's `text`.")


class ExtractionOut(Schema):
    keyphrases: list[FoundKeyphrase]
    language: str
    notice: str = Field(description="Where there are no keyphrases, the reason.")
    provenance: dict[str, Any]
    text: str = Field(description="Title, abstract and text joined, without any keyword line.")


def answer(record: Record, result: Result) -> dict[str, Any]:
    return result.to_dict() | {"text": record.text}


@router.get("/methods", response=list[MethodOut])
def list_methods(request: HttpRequest) -> Any:
    return list(METHODS.values())


@router.post("/extract", response=ExtractionOut)
def extract_from_text(request: HttpRequest, body: ExtractionIn) -> Any:
    """For a method that must be fitted on a collection, use one of its runs instead."""
    signed_in(request)
    extract = get_method(body.method).extractor(Settings.from_dict(body.dict()["settings"]))
    return answer(record := body.record(), extract(record))


@router.post("/runs/{run_id}/extract", response=ExtractionOut)
def extract_by_run(request: HttpRequest, run_id: int, body: TextIn) -> Any:
    """With the run's method, settings and fitted model, and its collection's stop phrases."""
    run = fetch(request, Run, run_id, Role.VIEWER)
    hidden = blinded_documents(request.user, run.collection).values_list("pk", flat=True)
    if run.learned_from and not set(run.learned_from).isdisjoint(hidden):
        raise PermissionDenied("This run learned from documents that you annotate in a campaign.")
    extractor = extractor_of(run)
    return answer(record := body.record(), extractor.extract(record))
