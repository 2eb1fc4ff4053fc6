"""Archives of a collection, and backups of a site that holds just that collection."""

from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import is_zipfile

from django.urls import reverse

from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import api_of, expect_documents, page_of
from benchmarks.speed.inputs import AUTHORED
from benchmarks.speed.timing import Timing
from corpus.imports.uploads import ARCHIVE_SUFFIX
from corpus.models import Collection
from corpus.pipeline import IMPORT_JOB


def time_archiving(use: Use, interface: str) -> Timing:
    site, page, path = use.site, page_of(use, "export_archive"), f"{api_of(use)}/exports/archive"
    downloads = {"page": lambda: site.visit(page), "API": lambda: site.call("GET", path)}
    return site.time_answer(downloads[interface], lambda file: is_zipfile(BytesIO(file.content)))


@cache
def archive_of(use: Use) -> Path:
    file = use.bench.new_folder() / f"collection{ARCHIVE_SUFFIX}"
    file.write_bytes(use.site.call("GET", f"{api_of(use)}/exports/archive").content)
    return file


def time_upload(use: Use, interface: str) -> Timing:
    site, files = use.site, {"archive": (archive_of(use).name, archive_of(use).read_bytes())}
    uploads = {
        "page": lambda: site.submit(reverse("archive_restore"), files),
        "API": lambda: site.call("POST", "/archives", files=files),
    }
    timing = site.time_jobs(uploads[interface], key=IMPORT_JOB)
    # What follows is the work that follows any import, which has its own row.
    site.cancel_jobs()
    expect_documents(Collection.objects.latest("pk"), use)
    return timing


def time_import(use: Use, home: str) -> Timing:
    command = "import", "Restored", archive_of(use)
    return use.time_command(*command, prints=f"{use.size:,} documents", KPSITE_HOME=home)


@cache
def home_of(use: Use) -> str:
    time_import(use, home := use.bench.new_home())
    return home


def time_backup(use: Use, file: Path) -> Timing:
    return use.time_command("backup", file, prints=file.name, KPSITE_HOME=home_of(use))


@cache
def backup_of(use: Use) -> Path:
    time_backup(use, file := use.bench.new_folder() / "backup.zip")
    return file


def time_restore(use: Use) -> Timing:
    home, prints = str(use.bench.new_folder()), f"{use.size:,} documents"
    return use.time_command("restore", backup_of(use), prints=prints, KPSITE_HOME=home)


CASES = [
    Case("Write an archive", "page", AUTHORED, lambda u: time_archiving(u, "page")),
    Case("Write an archive", "API", AUTHORED, lambda u: time_archiving(u, "API")),
    Case("Restore an archive, until stored", "page", AUTHORED, lambda u: time_upload(u, "page")),
    Case("Restore an archive, until stored", "API", AUTHORED, lambda u: time_upload(u, "API")),
    Case(
        "Restore an archive, until stored",
        "command",
        AUTHORED,
        lambda u: time_import(u, u.bench.new_home()),
    ),
    Case("Back up", "command", AUTHORED, lambda u: time_backup(u, u.folder / f"{u.turn}.zip")),
    Case("Restore a backup", "command", AUTHORED, time_restore),
]
