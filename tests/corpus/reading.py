"""Reading samples that tests write out in full."""

from corpus.readers.choices import Choices
from corpus.readers.files import read_files
from corpus.readers.record import Record, Refusal
from corpus.readers.source import Source


def source(name, content):
    return Source(name, content.encode() if isinstance(content, str) else content)


def read(name, content, survey=None, **choices):
    return split(read_files([source(name, content)], Choices(**choices), survey))


def split(items):
    items = list(items)
    records = [item for item in items if isinstance(item, Record)]
    return records, [item for item in items if isinstance(item, Refusal)]


def read_one(name, content, **choices):
    (record,), refusals = read(name, content, **choices)
    assert not refusals
    return record


def refusal_of(name, content):
    records, (refusal,) = read(name, content)
    assert not records
    return refusal.cause


def names(record):
    return [author.name for author in record.authors]
