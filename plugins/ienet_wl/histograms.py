"""Colour histograms of a block of graphs, and their inner products."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ienet.plugin import Floats
from ienet.plugin.kernel_stack import Colours, Indices, starts_of

COMMON_SHARE = 1 / 12
"""Adding a whole row of counts beats visiting the graphs one by one, once this share of them have the colour."""


class Histograms(NamedTuple):
    """A sparse matrix of counts, held both by graph and by colour."""

    palette: Colours
    """The distinct colours, ascending. Elsewhere a colour is its place here."""
    graph_starts: Indices
    colours: Indices
    counts: Floats
    colour_starts: Indices
    holders: Indices
    """For each colour, the graphs that have it."""
    held: Floats
    common_rows: Indices
    """For each colour, its row in `common`, or -1."""
    common: Floats


def count_colours(node_colours: Colours, starts: Indices) -> Histograms:
    """The histograms of graphs whose nodes, the rows, begin at `starts`."""
    graph_count = len(starts) - 1
    palette, places = np.unique(node_colours.ravel(), return_inverse=True)
    owners = np.repeat(np.arange(graph_count), np.diff(starts) * node_colours.shape[1])
    cells, tallies = np.unique(owners * len(palette) + places, return_counts=True)
    graphs, colours = np.divmod(cells, len(palette))
    counts = tallies.astype(np.float64)
    by_colour = np.argsort(colours, kind="stable")
    spread = np.bincount(colours)
    is_common = spread >= COMMON_SHARE * graph_count
    common_rows = np.where(is_common, np.cumsum(is_common) - 1, -1)
    common = np.zeros((is_common.sum(), graph_count))
    chosen = is_common[colours]
    common[common_rows[colours[chosen]], graphs[chosen]] = counts[chosen]
    by_graph = starts_of(np.bincount(graphs)), colours, counts
    return Histograms(palette, *by_graph, starts_of(spread), graphs[by_colour], counts[by_colour], common_rows, common)


def inner_products(rows: Histograms, columns: Histograms) -> Floats:
    """Every row's histogram times every column's."""
    places = np.searchsorted(columns.palette, rows.palette).clip(max=len(columns.palette) - 1)
    places[columns.palette[places] != rows.palette] = -1
    products = np.zeros((len(rows.graph_starts) - 1, len(columns.graph_starts) - 1))
    _add_products(rows, columns, places, products)
    return products


@njit(nogil=True, cache=True)
def _add_products(rows: Histograms, columns: Histograms, places: Indices, products: Floats) -> None:
    for row in range(len(products)):
        for entry in range(rows.graph_starts[row], rows.graph_starts[row + 1]):
            colour, count = places[rows.colours[entry]], rows.counts[entry]
            if colour < 0:
                continue
            common_row = columns.common_rows[colour]
            if common_row >= 0:
                for column in range(products.shape[1]):
                    products[row, column] += count * columns.common[common_row, column]
            else:
                for holder in range(columns.colour_starts[colour], columns.colour_starts[colour + 1]):
                    products[row, columns.holders[holder]] += count * columns.held[holder]
