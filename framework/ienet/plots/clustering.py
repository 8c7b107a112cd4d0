"""Orders of a similarity matrix that put like structures side by side."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.floating[Any]]
Order = NDArray[np.intp]

MOST_FINELY_ORDERED = 600
"""Turning every branch of the tree to its best side takes cubic time."""
MOST_LINKED = 5000
"""Linking holds a distance for every pair."""


def cluster_orders(similarity: Matrix, *, is_square: bool) -> tuple[Order, Order]:
    """The orders of the rows and of the columns. `is_square` says that both are the same structures."""
    rows, columns = similarity.shape
    if rows < columns:
        by_column, by_row = cluster_orders(similarity.T, is_square=False)
        return by_row, by_column
    if is_square and rows <= MOST_LINKED:
        order = _leaves(similarity)
        return order, order
    sample = np.arange(0, columns, -(-columns // MOST_LINKED))
    if is_square:
        order = _following(similarity, sample[_leaves(similarity[np.ix_(sample, sample)])])
        return order, order
    profiles = np.nan_to_num(similarity[:: -(-rows // MOST_LINKED), sample]).astype(np.float32, copy=False)
    profiles /= np.linalg.norm(profiles, axis=0).clip(min=1e-30)
    leaders = sample[_leaves(profiles.T @ profiles)]
    by_row = _following(similarity, leaders)
    return by_row, leaders if len(sample) == columns else _following(similarity.T, by_row)


def _leaves(similarity: Matrix) -> Order:
    """The leaves of the average-linkage tree."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    if len(similarity) < 3:
        return np.arange(len(similarity))
    distances = 1 - np.nan_to_num(squareform(similarity, checks=False), copy=False).clip(0, 1)
    tree = linkage(distances, "average", optimal_ordering=len(similarity) <= MOST_FINELY_ORDERED)
    return np.asarray(leaves_list(tree), np.intp)


def _following(similarity: Matrix, leaders: Order) -> Order:
    """The rows, each in the place of the leading column that it is most like."""
    scores = np.nan_to_num(similarity[:, leaders], copy=False)
    return np.lexsort((-scores.max(axis=1), scores.argmax(axis=1)))
