"""How much the readers take. Past a limit, the file or the record is refused, never cut."""

MEGABYTE = 2**20

FILE_BYTES = 2048 * MEGABYTE
UNPACKED_BYTES = 4096 * MEGABYTE
"""Of one gzip file, or of one ZIP with all the archives inside it."""
WHOLE_FILE_BYTES = 256 * MEGABYTE
"""Of a file that cannot be read a record at a time, such as a PDF or a workbook."""
ARCHIVE_FILES = 100_000
ARCHIVE_DEPTH = 3
DOCUMENT_CHARACTERS = 5_000_000
LINE_CHARACTERS = 64_000_000
"""Room for the largest document with every character written as a JSON escape."""
ID_CHARACTERS = 255
SPLIT_CHARACTERS = 100
READER_SECONDS = 120
READER_BYTES = 4096 * MEGABYTE


def too_large(limit: int, what: str = "the file") -> str:
    return f"{what} is larger than the limit of {limit // MEGABYTE:,} MB"
