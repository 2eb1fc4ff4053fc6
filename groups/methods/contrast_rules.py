"""What readers expect of a list, and what authors' keywords do not teach the model."""

import numpy as np

from groups.methods.contrast_features import Columns

# A theme gains until it weighs as much as this many papers about it.
FULL_RECURRENCE = 4
RECURRENCE_POWER = 0.5
COINAGE_WEIGHT = 0.5


def weights_of(columns: Columns) -> np.ndarray:
    """A factor from 0 to 1 for each candidate's centrality."""
    return ~(is_adjective(columns) | is_fragment(columns)) * recurrence(columns)


def is_named(columns: Columns) -> np.ndarray:
    """Written with capitals: "English", "ZorbNet"."""
    return (columns["last_capitalised"] >= 0.5) | (columns["first_acronym"] >= 0.5)


def is_adjective(columns: Columns) -> np.ndarray:
    return (
        (columns["adjective_mean"] > 0.5)
        & (columns["plural"] == 0)
        & ~is_named(columns)
        & (columns["whole_in_title"] == 0)
    )


def is_fragment(columns: Columns) -> np.ndarray:
    """It hardly stands by itself, in the member's text or elsewhere."""
    is_inside = (columns["whole_mean"] < 0.25) & (columns["whole_elsewhere"] < 0.1)
    is_unknown_run = (columns["words"] > 1) & (columns["gold_odds"] <= 0)
    return is_inside & ((columns["closes"] == 0) | is_unknown_run)


def recurrence(columns: Columns) -> np.ndarray:
    most = np.minimum(FULL_RECURRENCE, columns["member_documents"])
    papers = columns["score_sum"] / np.maximum(1e-6, columns["score"].astype(float))
    is_one_off = (columns["documents"] == 1) & (columns["documents_elsewhere"] == 0)
    is_coinage = (most > 1) & is_one_off & is_named(columns)
    return (papers.clip(1, most) / most) ** RECURRENCE_POWER * np.where(
        is_coinage, COINAGE_WEIGHT, 1
    )
