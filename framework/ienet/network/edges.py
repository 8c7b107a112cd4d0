"""An edge as it is stored, and the order of the edges from one graph."""

from collections.abc import Sequence
from numbers import Real
from typing import NotRequired, TypedDict

import numpy as np

from ienet.errors import UsageError
from ienet.model.graph import Floats

STEPS = 1e12
"""Scores are kept to 12 decimals. Their last bits can depend on the block, and must not decide a tie."""
PENALTY = 2 * STEPS
"""The merit that an edge loses for each aspect left out: more than any score can make up."""
SLACK = 1e-5 * STEPS
"""How far a merit may pass its ceiling, through profiles in single precision and the last bits of a score."""


class Edge(TypedDict):
    """The score of one graph against the `graph` with this key."""

    graph: str
    similarity: float
    upper: NotRequired[float]
    left_out: NotRequired[Sequence[str]]


def rounded(scores: Floats) -> Floats:
    """Scores as a network keeps them."""
    return np.rint(scores * STEPS) / STEPS


def merit(edge: Edge) -> float:
    """A whole number that is higher for a better source. Knowing less raises a score, so it lowers the merit."""
    return round(edge["similarity"] * STEPS) - PENALTY * len(edge.get("left_out", ()))


def best_first(edge: Edge) -> tuple[float, str]:
    """The sort key of a list. Ties go by graph key, which does not depend on the order of imports."""
    return -merit(edge), edge["graph"]


def check_threshold(threshold: object) -> None:
    """Refuse anything but a similarity."""
    if not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise UsageError(f"a threshold is a similarity from 0 to 1, not {threshold!r}")
