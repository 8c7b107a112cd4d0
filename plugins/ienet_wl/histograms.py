"""Colour histograms of a block of graphs, and their inner products."""

import math
from typing import NamedTuple

import numpy as np

from ienet.plugin import Floats
from ienet.plugin.kernel_lanes import aligned_zeros, compiled, load, store, zero_lanes
from ienet.plugin.kernel_stack import Colours, Indices, starts_of

WIDE = 64
COMMON_SHARE = 1 / 24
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
    """The counts of the common colours, in panels of WIDE graphs, each small enough to stay in the cache."""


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
    is_common = spread >= COMMON_SHARE * max(graph_count, WIDE)
    common_rows = np.where(is_common, np.cumsum(is_common) - 1, -1)
    shape = -(-graph_count // WIDE), is_common.sum(), WIDE
    common = aligned_zeros(math.prod(shape)).reshape(shape)
    chosen = is_common[colours]
    common[graphs[chosen] // WIDE, common_rows[colours[chosen]], graphs[chosen] % WIDE] = counts[chosen]
    by_graph = starts_of(np.bincount(graphs)), colours, counts
    return Histograms(palette, *by_graph, starts_of(spread), graphs[by_colour], counts[by_colour], common_rows, common)


def inner_products(rows: Histograms, columns: Histograms) -> Floats:
    """Every row's histogram times every column's."""
    places = np.searchsorted(columns.palette, rows.palette).clip(max=len(columns.palette) - 1)
    places[columns.palette[places] != rows.palette] = -1
    common_rows = np.where(places < 0, -1, columns.common_rows[places])[rows.colours]
    is_common = common_rows >= 0
    products = np.empty((len(rows.graph_starts) - 1, len(columns.common) * WIDE))
    starts = starts_of(is_common)[rows.graph_starts]
    _multiply_common(starts, common_rows[is_common], rows.counts[is_common], columns.common, products)
    _add_rare(rows, columns, places, products)
    return products[:, : len(columns.graph_starts) - 1]


@compiled
def _multiply_common(starts: Indices, common_rows: Indices, counts: Floats, common: Floats, products: Floats) -> None:
    for panel in range(len(common)):
        for row in range(len(products)):
            sums = zero_lanes(WIDE)
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                sums += counts[entry] * load(common[panel], common_rows[entry] * WIDE, WIDE)
            store(products[row], panel * WIDE, sums)


@compiled
def _add_rare(rows: Histograms, columns: Histograms, places: Indices, products: Floats) -> None:
    for row in range(len(products)):
        for entry in range(rows.graph_starts[row], rows.graph_starts[row + 1]):
            colour = places[rows.colours[entry]]
            if colour >= 0 and columns.common_rows[colour] < 0:
                for holder in range(columns.colour_starts[colour], columns.colour_starts[colour + 1]):
                    products[row, columns.holders[holder]] += rows.counts[entry] * columns.held[holder]
