"""The numbers that describe a candidate. None depends on the other documents of a collection."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from extraction.ranker.features import context, form, knowledge, usage
from extraction.ranker.features.layout import Columns, Layout
from extraction.ranker.statistics import Statistics

_ANY_LANGUAGE = (
    usage.document_shape,
    usage.frequency,
    usage.position,
    usage.centrality,
    form.spelling,
    form.surroundings,
    form.nesting,
    form.acronyms,
)


def describe(layout: Layout, statistics: Statistics) -> Columns:
    """The columns for any language, and after them those for English, if the text is in English."""
    columns = {name: column for group in _ANY_LANGUAGE for name, column in group(layout).items()}
    columns["english"] = layout.document.language == "en"
    if layout.document.language == "en":
        columns |= form.grammar(layout) | form.function_words(layout)
        columns |= context.returns(layout) | context.sentences(layout)
        columns |= context.word_history(layout) | context.word_families(layout)
        columns |= knowledge.phrase_record(layout, statistics)
        columns |= knowledge.word_record(layout, statistics)
    return columns


def as_matrix(columns: Collection[NDArray | float], candidates: int) -> NDArray[np.float32]:
    """A row for each candidate."""
    matrix = np.empty((len(columns), candidates), np.float32)
    for row, column in zip(matrix, columns, strict=True):
        row[:] = column
    return matrix.T
