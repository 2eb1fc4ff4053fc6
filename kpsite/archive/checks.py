"""What a restored row must pass beyond its fields' types. Each raises if it does not."""

import io
import zlib
from typing import Annotated, NotRequired
from zipfile import ZipFile, is_zipfile

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from annotation.models import FrozenStatistics
from common.errors import InputError
from corpus.models import Document
from corpus.readers import limits
from evaluation.models import ReportItem
from extraction.methods import Settings, get_method
from extraction.models import Run
from extraction.runs import chosen_settings
from groups.methods.contrast_model import ContrastModel
from groups.methods.table import GroupSettings
from groups.models import Tuning
from groups.peers.counts import CollectionStatistics

LARGEST_MODEL = 1024 * limits.MEGABYTE


@with_config(ConfigDict(extra="forbid"))
class AuthorFields(TypedDict):
    name: str
    orcid: NotRequired[str]
    source_id: NotRequired[str]


class TableFinding(TypedDict):
    rows: list[Annotated[list[int | str], Field(min_length=2, max_length=2)]]


class Findings(TypedDict, total=False):
    """The parts of them that are read once the import is done."""

    notices: list[str]
    more_notices: int
    tables: list[TableFinding]


def document(row: Document) -> None:
    if len(row.title) + len(row.abstract) + len(row.body) > limits.DOCUMENT_CHARACTERS:
        raise InputError(f"a document has over {limits.DOCUMENT_CHARACTERS:,} characters")
    # Caches trust the digest, so it is never taken from the archive.
    row.derive()


def _check_unpacked_size(model: bytes) -> None:
    entries = ZipFile(file).infolist() if is_zipfile(file := io.BytesIO(model)) else []
    if sum(entry.file_size for entry in entries) > LARGEST_MODEL:
        raise InputError(limits.too_large(LARGEST_MODEL, "a model"))


def run(row: Run) -> None:
    """A method is only ever a name in our table, and its settings never hold a path."""
    method, settings = get_method(row.method), Settings.from_dict(row.settings)
    row.settings = chosen_settings(method, settings)
    if model := bytes(row.model) if row.model else None:
        _check_unpacked_size(model)
    if row.is_default or row.is_automatic:
        try:
            method.extractor(Settings.from_dict(row.settings), model)
        except InputError:
            # Learned on top of another version. A default gives way, as after an upgrade.
            row.is_automatic = False


def frozen_statistics(row: FrozenStatistics) -> None:
    unpacker = zlib.decompressobj()
    CollectionStatistics.from_bytes(unpacker.decompress(row.data, LARGEST_MODEL))
    if not unpacker.eof:
        raise InputError("its counts are cut short, or too large")


def report_item(row: ReportItem) -> None:
    """Without papers, the number would be looked up, and could be another collection's."""
    if row.member_number is not None and row.papers is None:
        raise InputError("papers is empty")


def tuning(row: Tuning) -> None:
    GroupSettings.from_dict({"method": row.method, "alpha": row.alpha})
    # All collections share a cache of models by their versions.
    row.model_version = ContrastModel.from_bytes(row.model).version if row.model else ""
