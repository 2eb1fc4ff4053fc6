"""The numbers that describe a candidate. None depends on the other documents of a collection."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from extraction.ranker.features import any_language, english
from extraction.ranker.features.layout import Columns, Layout
from extraction.ranker.knowledge import Statistics

_ANY_LANGUAGE = (
    any_language.document_shape,
    any_language.frequency,
    any_language.position,
    any_language.centrality,
    any_language.spelling,
    any_language.surroundings,
    any_language.nesting,
    any_language.acronyms,
)


def describe(layout: Layout, statistics: Statistics) -> Columns:
    """The columns for any language, and after them those for English, if the text is in English."""
    columns = {name: column for group in _ANY_LANGUAGE for name, column in group(layout).items()}
    columns["english"] = layout.document.language == "en"
    if layout.document.language == "en":
        columns |= english.grammar(layout) | english.function_words(layout)
        columns |= english.returns(layout) | english.sentences(layout)
        columns |= english.word_history(layout) | english.word_families(layout)
        columns |= english.phrase_record(layout, statistics)
        columns |= english.word_record(layout, statistics)
    return columns


def as_matrix(columns: Collection[NDArray | float], candidates: int) -> NDArray[np.float32]:
    """A row for each candidate."""
    matrix = np.empty((len(columns), candidates), np.float32)
    for row, column in zip(matrix, columns, strict=True):
        row[:] = column
    return matrix.T
