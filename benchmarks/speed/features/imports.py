from benchmarks.speed import calls
from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import address, expect_documents, new_collection, time_import
from benchmarks.speed.inputs import AUTHORED, BIBTEX, COURSES, PDFS
from benchmarks.speed.timing import Timing


def time_convert(use: Use) -> Timing:
    return use.time_lines("convert", use.file, lines=use.size, holding="title")


def time_read(use: Use) -> Timing:
    return use.time_call(calls.read, use.file, results=use.size)


def time_storing(use: Use) -> Timing:
    """Into a database that holds nothing. The keyphrases are left to a worker."""
    home = use.bench.new_home()
    return use.time_command("import", "New", use.file, prints=f"{use.size:,} new", KPSITE_HOME=home)


def time_upload(use: Use) -> Timing:
    site, collection = use.site, new_collection(use)
    files = {"uploads": (use.file.name, use.file.read_bytes())}

    def upload() -> None:
        preview = site.submit(address("import_new", collection.pk), files)
        site.finish_jobs()
        site.visit(preview)
        site.submit(address("import_confirm", collection.imports.get().pk))

    timing = site.time_jobs(upload)
    expect_documents(collection, use)
    return timing


CASES = [
    Case("Convert", "command", PDFS, time_convert),
    Case("Convert", "command", BIBTEX, time_convert),
    Case("Convert", "command", COURSES, time_convert),
    Case("Convert", "Python", COURSES, time_read),
    Case("Import, until stored", "command", AUTHORED, time_storing),
    Case("Import, until keyphrases", "page", COURSES, time_upload),
    Case("Import, until keyphrases", "API", COURSES, time_import),
    Case("Import, until profiles and search by meaning", "API", AUTHORED, time_import),
]
