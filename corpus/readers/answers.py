"""The files in which benchmarks keep their gold, apart from the texts that it belongs to."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from corpus.readers import limits
from corpus.readers.record import Refusal
from corpus.readers.source import Source

OWN_FILE = {".key": "key", ".keys": "key", ".uncontr": "uncontrolled", ".contr": "controlled"}
"""Answers to one text, named after it. The first that a text has gives its keyphrases."""
SHARED_FILE = re.compile(r"\w+\.(combined|author|reader)(\.stem|\.lem)?\.final")
"""SemEval's answers, with a line for each text."""


def is_answer_file(source: Source) -> bool:
    return source.suffix in OWN_FILE or bool(SHARED_FILE.fullmatch(source.plain_name.name))


def beside(text: Source) -> list[Source]:
    """The answer files next to a text that was named on its own."""
    path = text.content
    if not isinstance(path, Path):
        return []
    found = [path.with_suffix(suffix) for suffix in OWN_FILE if path.suffix in (".txt", ".abstr")]
    if path.suffix == ".final":
        found += sorted(path.parent.glob("*.*.final"))
    sources = (text.named(str(file), file, bundled=False) for file in found if file.is_file())
    return list(filter(is_answer_file, sources))


class Answers:
    def __init__(self, given: Iterable[Source], nearby: Iterable[Source]) -> None:
        self._unused = {source.name: source for source in given}
        self._own: dict[str, list[Source]] = {}
        self._shared: list[Source] = []
        self._listings: dict[str, dict[str, str]] = {}
        for source in ({source.name: source for source in nearby} | self._unused).values():
            if source.suffix in OWN_FILE:
                self._own.setdefault(source.stem, []).append(source)
            else:
                self._shared.append(source)

    def __bool__(self) -> bool:
        return bool(self._own or self._shared)

    def cells_for(self, text: Source) -> dict[str, Any]:
        return self._from_shared_files(text) | self._from_own_files(text)

    def unused(self) -> Iterator[Refusal]:
        for name in self._unused:
            yield Refusal(name, 0, "it holds keyphrases, but no text of that name came with it")

    def _from_own_files(self, text: Source) -> dict[str, Any]:
        files = self._own.get(text.stem, [])
        # Two folders may number their files alike, so the nearest answers are the right ones.
        nearest = max((_nearness(file, text) for file in files), default=0)
        by_suffix = {file.suffix: file for file in files if _nearness(file, text) == nearest}
        sets = {
            kind: _phrases(self._read(by_suffix[suffix]))
            for suffix, kind in OWN_FILE.items()
            if suffix in by_suffix
        }
        if not sets:
            return {}
        main = next(iter(sets.values()))
        return {"keyphrases": main, "keyphrases_by": sets if len(sets) > 1 else {}}

    def _from_shared_files(self, text: Source) -> dict[str, Any]:
        cells: dict[str, Any] = {}
        sets: dict[str, list[str]] = {}
        # Unstemmed answers come last, so that they replace stemmed ones as the phrases shown.
        for file in sorted(self._shared, key=lambda file: ".stem." not in file.name):
            if listed := self._listing(file).get(text.stem):
                self._unused.pop(file.name, None)
                forms = [_forms(phrase) for phrase in listed.split(",")]
                who, *stemmed, _ = file.plain_name.name.split(".")[1:]
                sets[who] = [alternatives[0] for alternatives in forms]
                if who == "combined" and stemmed == ["stem"]:
                    cells["gold_stems"] = forms
        if not sets:
            return {}
        combined = sets.pop("combined", None) or [p for phrases in sets.values() for p in phrases]
        return cells | {"keyphrases": combined, "keyphrases_by": sets}

    def _listing(self, file: Source) -> dict[str, str]:
        if file.name not in self._listings:
            pairs = (line.partition(":") for line in file.text().splitlines())
            self._listings[file.name] = {name.strip(): listed.strip() for name, _, listed in pairs}
        return self._listings[file.name]

    def _read(self, file: Source) -> str:
        self._unused.pop(file.name, None)
        return file.text(most=limits.DOCUMENT_CHARACTERS)


def _nearness(answer: Source, text: Source) -> int:
    return len(set(answer.plain_name.parents) & set(text.plain_name.parents)) + (
        answer.plain_name.parent == text.plain_name.parent
    )


def _phrases(text: str) -> list[str] | str:
    """One a line; or between semicolons, in which case indented lines are wrapped ones."""
    unwrapped = re.sub(r"\n[\t ]+", " ", text) if ";" in text else text
    phrases = re.split(r"[;\n]", unwrapped.strip())
    return phrases if len(phrases) > 1 else phrases[0]


def _forms(phrase: str) -> list[str]:
    """A plus sign parts the accepted forms, but not in "C++"."""
    return re.split(r"(?<=[^+\s])\+(?=[^+\s])", phrase.strip())
