"""SKOS concept schemes, in RDF/XML or Turtle."""

import logging
from xml.etree import ElementTree

from rdflib import SKOS, Graph, Literal

from common.errors import InputError
from corpus.readers.source import Source
from groups.hierarchy.taxonomy import Taxonomy

# Relative ids need a base, which rdflib would otherwise take from the working directory.
BASE = "file:///hierarchy"

# rdflib warns of every id with a space in it: thousands of lines for the ACM classification.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def read_skos(source: Source, language: str) -> Taxonomy:
    text, syntax = source.text(), "turtle" if source.suffix in (".ttl", ".nt") else "xml"
    try:
        if syntax == "xml":
            # rdflib joins an entity's pieces in quadratic time, so they are expanded beforehand.
            text = ElementTree.tostring(ElementTree.fromstring(text), "unicode")
        graph = Graph().parse(data=text, format=syntax, publicID=BASE)
    except Exception as error:  # rdflib's parsers share no base class of error.
        raise InputError(f"not readable as SKOS: {' '.join(str(error).split())[:160]}") from None
    labels = _preferred_labels(graph, language)
    links = [(str(parent), str(child)) for parent, child in graph.subject_objects(SKOS.narrower)]
    links += [(str(parent), str(child)) for child, parent in graph.subject_objects(SKOS.broader)]
    return Taxonomy.of((link for link in links if all(end in labels for end in link)), labels)


def _preferred_labels(graph: Graph, language: str) -> dict[str, str]:
    """In `language` where a concept has a label in it, or else in English, or else in any."""
    found = []
    for concept, label in graph.subject_objects(SKOS.prefLabel):
        if isinstance(label, Literal):
            code = (label.language or language).lower().partition("-")[0]
            found.append((code == language, code == "en", " ".join(label.split()), str(concept)))
    return {concept: label for _, _, label, concept in sorted(found)}
