"""The Python interface, as its manual shows it. The imports are part of the first use."""

from pathlib import Path


def read(file: Path) -> list[bool]:
    from corpus.readers.files import read_files
    from corpus.readers.record import Record

    return [isinstance(each, Record) for each in read_files([file])]


def extract(file: Path, method: str) -> list[int]:
    from corpus.readers.files import read_files
    from corpus.readers.record import Record
    from extraction import extract_all

    records = (each for each in read_files([file]) if isinstance(each, Record))
    return [len(result.keyphrases) for result in extract_all(records, method=method)]
