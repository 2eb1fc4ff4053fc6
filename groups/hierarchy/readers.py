"""A hierarchy from a file: a table of contents, a parent-child table or a SKOS scheme."""

from pathlib import Path

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.source import Source
from groups.hierarchy.contents import read_contents
from groups.hierarchy.links import is_tabbed_table, read_links
from groups.hierarchy.taxonomy import Taxonomy

LARGEST_FILE = 20 * limits.MEGABYTE


def read_text(source: Source, language: str) -> Taxonomy:
    text = source.text()
    return read_links(source, language) if is_tabbed_table(text) else read_contents(text)


def read_rdf(source: Source, language: str) -> Taxonomy:
    from groups.hierarchy.skos import read_skos

    return read_skos(source, language)


READERS = {
    **dict.fromkeys((".txt", ".md"), read_text),
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xls", ".ods"), read_links),
    **dict.fromkeys((".rdf", ".xml", ".skos", ".ttl", ".nt"), read_rdf),
}


def read_hierarchy(file: Source | Path | str, language: str = "en") -> Taxonomy:
    source = Source.of(file)
    try:
        if (suffix := source.suffix or ".txt") not in READERS:
            raise InputError(f"a hierarchy must be a {', '.join(READERS)} file")
        if len(source.head(LARGEST_FILE + 1)) > LARGEST_FILE:
            raise InputError(limits.too_large(LARGEST_FILE))
        return READERS[suffix](source, language)
    except InputError as error:
        raise InputError(f"{source.name}: {str(error).removeprefix(f'{source.name}: ')}") from None
