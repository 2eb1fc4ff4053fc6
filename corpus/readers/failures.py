"""One line for people about why a file could not be read."""

import gzip
import zlib

from corpus.errors import InputError


def explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, EOFError | zlib.error | gzip.BadGzipFile):
        return "the packed file is damaged or cut short, so the rest of it could not be read"
    if isinstance(error, UnicodeDecodeError):
        return f"its {error.encoding.upper()} text is damaged or cut short, so the rest is unread"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    detail = " ".join(str(error).split())[:200]
    return f"it is damaged or not laid out as its format asks ({type(error).__name__}: {detail})"
