"""Filling the gaps in the numbers of some graphs, whose nodes are numbered through."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ienet.model.graph import Floats

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def fill_gaps(numbers: Floats, labels: Sequence[Sequence[str]], starts: Indices, ground: Mask, edges: Indices) -> None:
    """Replace each NaN. A row is a node's volume and material properties; graph g begins at ``starts[g]``."""
    gaps = np.isnan(numbers) & ~ground[:, None]
    for graph in np.flatnonzero(np.logical_or.reduceat(gaps.ravel(), starts[:-1] * gaps.shape[1])).tolist():
        own = slice(starts[graph], starts[graph + 1])
        _fill_regular_elements(numbers[own], np.array(labels[graph]), gaps[own], ground[own])
    _fill_grounds(numbers, starts, ground, edges)


def _fill_regular_elements(numbers: Floats, labels: NDArray[np.str_], gaps: Mask, ground: Mask) -> None:
    """Give each gap the median of the elements with the same label, else of all regular elements."""
    for column, missing in zip(numbers.T, gaps.T, strict=True):
        stated = ~missing & ~ground
        for label in set(labels[missing]):
            alike = labels == label
            donors = stated & alike
            column[missing & alike] = np.median(column[donors if donors.any() else stated])


def _fill_grounds(numbers: Floats, starts: Indices, ground: Mask, edges: Indices) -> None:
    """Give each ground the mean of what it supports, else the median of its graph."""
    ends = np.concatenate([edges, edges[:, ::-1]])
    grounds, supported = ends[ground[ends[:, 0]] & ~ground[ends[:, 1]]].T
    counts = np.bincount(grounds, minlength=len(ground))
    numbers[grounds] = numbers[supported]
    if (is_shared := counts[grounds] > 1).any():
        numbers[counts > 1] = _means(numbers[supported[is_shared]], grounds[is_shared], counts[counts > 1])
    for node in np.flatnonzero(ground & (counts == 0)):
        graph = starts.searchsorted(node, "right") - 1
        own = slice(starts[graph], starts[graph + 1])
        if not ground[own].all():
            numbers[node] = np.median(numbers[own][~ground[own]], axis=0)


def _means(rows: Floats, groups: Indices, counts: Indices) -> Floats:
    """The mean row of each group: geometric, but for expansion, which can be zero or negative."""
    # Sorting makes the sums independent of the order of the elements.
    values = np.column_stack([column[np.lexsort((column, groups))] for column in rows.T])
    firsts = counts.cumsum() - counts
    means = np.add.reduceat(np.column_stack([np.log(values[:, :-1]), values[:, -1]]), firsts) / counts[:, None]
    means[:, :-1] = np.exp(means[:, :-1])
    return np.where(values[firsts] == values[firsts + counts - 1], values[firsts], means)
