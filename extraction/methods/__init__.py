"""Extraction methods behind one interface. A method's module is imported when it first runs."""

from extraction.methods.base import Keyphrase, Method, Provenance, Result
from extraction.methods.settings import Settings
from extraction.methods.table import DEFAULT_METHOD, METHODS, get_method

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Keyphrase",
    "Method",
    "Provenance",
    "Result",
    "Settings",
    "get_method",
]
