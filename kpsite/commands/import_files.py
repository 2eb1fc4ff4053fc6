"""`kpsite import`: store the documents in files, and say how each fared."""

import argparse
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from common.batches import in_batches
from common.errors import InputError
from corpus.readers.record import Record, Refusal
from kpsite.boot import open_database
from kpsite.commands.inputs import Inputs, add_files_argument, say_left_out
from kpsite.commands.output import say

if TYPE_CHECKING:
    from corpus.models import Collection, Import


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("collection", metavar="COLLECTION", help="its name; a new name makes one")
    add_files_argument(parser)
    parser.add_argument(
        "--add-conflicts",
        action="store_true",
        help="add a record as a separate document if another has its id, instead of holding it",
    )


def run(args: argparse.Namespace) -> int:
    open_database()
    from corpus.imports.intake import store_records
    from corpus.imports.preview import keep_survey
    from corpus.imports.stages import import_name, remembered_columns, remembered_encoding
    from corpus.imports.uploads import is_archive

    if any(map(is_archive, args.files)):
        return _restore(args.collection, args.files)
    inputs, name = Inputs.from_args(args), import_name(args.files)
    if collection := _existing(args.collection):
        encoding = inputs.choices.encoding or remembered_encoding(collection, args.files)
        remembered = remembered_columns(collection)
        inputs.choices = replace(inputs.choices, encoding=encoding, remembered=remembered)
    items = _after_first_record(inputs.items())
    if items is None:
        return 1
    collection = collection or _new_collection(args.collection)
    report = store_records(collection, items, name)
    report.choices, report.encoding = inputs.choices.columns, inputs.choices.encoding
    keep_survey(report, inputs.survey)
    report.save(update_fields=["choices", "encoding", "columns", "findings"])
    say_left_out(inputs.survey)
    _settle_conflicts(report, args.add_conflicts)
    print(
        "{name}: {new:,} new, {changed:,} changed, {unchanged:,} unchanged, "
        "{conflict:,} in conflict, {refused:,} refused".format(name=collection, **report.tally)
    )
    return 1 if report.tally["conflict"] else inputs.status


def _restore(name: str, files: list[str]) -> int:
    from common.components import counted
    from kpsite.archive.restore import restore
    from kpsite.archive.zip_file import opened

    if files[1:]:
        raise InputError("an archive is a whole collection, so give no other file with it")
    with opened(Path(files[0])) as archive:
        restore(archive, collection := _existing(name) or _new_collection(name))
    print(f"{collection}: restored, with {counted(collection.documents.count(), 'document')}")
    return 0


def _after_first_record(items: Iterator[Record | Refusal]) -> Iterable[Record | Refusal] | None:
    """Nothing if the files hold no record, so that a mistyped name makes no empty collection."""
    start = []
    for item in items:
        start.append(item)
        if isinstance(item, Record):
            return chain(start, items)
    return None


def _existing(name: str) -> "Collection | None":
    from corpus.models import Collection

    if not 0 < len(name.strip()) <= 200 or not name.isprintable():
        raise InputError("a collection's name has from 1 to 200 printable characters")
    if re.fullmatch(r"#[0-9]{1,9}", name):
        if not (numbered := Collection.objects.filter(pk=name[1:]).first()):
            raise InputError(f"there is no collection {name}")
        return numbered
    found = list(Collection.objects.filter(name=name.strip()))
    if len(found) > 1:
        numbers = ", ".join(f"'#{collection.pk}'" for collection in found)
        raise InputError(f"several collections are called {name}; give one of {numbers}")
    return found[0] if found else None


def _new_collection(name: str) -> "Collection":
    from corpus.models import Collection

    say(f"making the collection {name}")
    return Collection.objects.create(name=name.strip())


def _settle_conflicts(report: "Import", add: bool) -> None:
    from corpus.imports.intake import CONFLICTS_A_BATCH, add_separately, open_conflicts

    held = open_conflicts(report)
    if add:
        for note_ids in in_batches(held, CONFLICTS_A_BATCH):
            add_separately(report.pk, note_ids)
        report.refresh_from_db()
    elif held:
        for note in report.notes.filter(outcome="conflict").defer("record").iterator():
            say(f"{note.place}: conflict: {note.cause}")
        say("conflicts are held: settle them on the Import page, or run again with --add-conflicts")
