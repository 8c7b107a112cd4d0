"""Where each node lies on the shortest paths of its graph.

M_v[a, b] sums the shortest paths on which v is a steps from the start and b from the end. It is symmetric, so only
b <= a is kept. Part of a shortest path is a shortest path, so each row a is positive up to some b and zero after:
a first pass finds the lengths of these rows, and a second fills them in.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import Floats, Graph, IenetError
from ienet.plugin.kernel_lanes import compiled, inlined, load, store
from ienet.plugin.kernel_stack import Indices, Stack
from ienet_graphhopper.search import Search, make_search, search_from
from ienet_graphhopper.symmetry import first_images

MOST_ENTRIES = 2**26
"""For one graph: 640 MiB."""
MOST_NODES_ON_A_PATH = 812
"""A path of more nodes passes MOST_ENTRIES all by itself."""
RUN = 8

Lengths = NDArray[np.uint16]


class Survey(NamedTuple):
    """What the first pass finds for each node v."""

    to_image: Indices
    """How many nodes back lies the first with the same M."""
    lengths: Lengths
    """For each a, how many of M_v[a, 0], ..., M_v[a, a] are positive."""

    def between(self, start: int, end: int) -> "Survey":
        """The survey of these nodes, which are whole graphs."""
        return Survey(self.to_image[start:end], self.lengths[start:end])


class _Work(NamedTuple):
    """Room for one source, by place in the search."""

    counts: Floats
    """The number of shortest paths from the source."""
    onward: Floats
    """A zero, then for each b the weight of the ways to go b steps further."""
    window: Floats
    """RUN ones, then RUN zeros: loading from it gives a run of so many ones."""


def survey_paths(graphs: Sequence[Graph]) -> Survey:
    """The first pass, which refuses a graph before any memory is spent on it."""
    stack = Stack.of(graphs)
    images = first_images(graphs, stack)
    lengths = np.zeros((len(images), min(np.diff(stack.starts).max(), MOST_NODES_ON_A_PATH)), np.uint16)
    longest, fits = _measure(
        make_search(stack), stack.starts, images, np.bincount(images, minlength=len(images)), lengths
    )
    if not fits:
        raise IenetError(
            f"its diameter is too large for graphhopper: with shortest paths of {longest:,} elements or more it needs "
            f"over {MOST_ENTRIES:,} path sums (640 MiB), which is the limit; use wl or random-walk"
        )
    return Survey(np.arange(len(images)) - images, lengths[images, :longest])


def path_sums(stack: Stack, survey: Survey, term_of: Indices, unit: float | None) -> tuple[Indices, Floats]:
    """The rows of M, summed over the nodes of each term: ``starts[term, a]`` is where a row begins in the sums.

    Every path weighs `unit`; if that is None, the paths between two ends weigh 1 together.
    """
    images, lengths = np.arange(len(term_of)) - survey.to_image, survey.lengths
    copies = np.bincount(images, minlength=len(images))
    term_count = term_of.max() + 1
    # Nodes with one M gather their paths in a pool after the terms, which is shared out at the end.
    pool_of = np.where(copies[images] > 1, term_count + np.cumsum(copies > 1)[images] - 1, term_of)
    starts = np.zeros((max(term_count, pool_of.max() + 1), lengths.shape[1] + 1), np.int64)
    _lay_out(term_of, pool_of, lengths, starts)
    sums = np.zeros(starts[-1, -1] + RUN)
    places = np.diff(stack.starts).max() + 1
    work = _Work(np.zeros(places), np.zeros((places, lengths.shape[1] // 2 + 2 * RUN)), np.repeat([1.0, 0.0], RUN))
    _add_paths(make_search(stack), copies, starts, pool_of, unit or 0.0, work, sums)
    _share_out(starts, pool_of, term_of, copies[images], sums)
    sums.resize(starts[term_count - 1, -1], refcheck=False)
    return starts[:term_count], sums


@compiled
def _measure(search: Search, starts: Indices, images: Indices, copies: Indices, lengths: Lengths) -> tuple[int, bool]:
    """Fill in the first images' lengths. Returns the most nodes on a path, and False once a graph passes the limit."""
    longest = 0
    for graph in range(len(starts) - 1):
        entries = 0
        for source in range(starts[graph], starts[graph + 1]):
            if not copies[source]:
                continue
            last = search_from(search, source)
            longest = max(longest, search.heights[1] + 1)
            if longest > MOST_NODES_ON_A_PATH:
                return longest, False
            for place in range(1, last + 1):
                image, a = images[search.nodes[place]], search.depths[place]
                gain = max(0, np.int64(min(a, search.heights[place])) + 1 - lengths[image, a])
                lengths[image, a] += gain
                entries += gain * copies[image]
            if entries > MOST_ENTRIES:
                return longest, False
    return longest, True


@compiled
def _lay_out(term_of: Indices, pool_of: Indices, lengths: Lengths, starts: Indices) -> None:
    """Give each row of each term and pool room for its longest member, one row after another."""
    for node in range(len(term_of)):
        for group in (term_of[node], pool_of[node]):
            for a in range(lengths.shape[1]):
                starts[group, a] = max(starts[group, a], lengths[node, a])
    start = 0
    for group in range(starts.shape[0]):
        for a in range(starts.shape[1]):
            starts[group, a], start = start, start + starts[group, a]


@compiled
def _add_paths(
    search: Search, copies: Indices, starts: Indices, pool_of: Indices, unit: float, work: _Work, sums: Floats
) -> None:
    """From each source: M_v[a, b] += (paths from the source to v) * (weight of the ways to go b steps onward)."""
    counts = work.counts
    for source in range(len(copies)):
        if not copies[source]:
            continue
        last = search_from(search, source)
        for place in range(last + 1):
            counts[place] = place == 1
        for step in range(search.step_starts[last + 1]):
            counts[search.children[step]] += counts[search.parents[step]]
        for place in range(last, 0, -1):
            row = starts[pool_of[search.nodes[place]], search.depths[place]]
            _go_onward(search, place, unit or 1 / counts[place], copies[source] * counts[place], work, sums, row)


@inlined
def _go_onward(search: Search, place: int, ending: float, arrivals: float, work: _Work, sums: Floats, row: int) -> None:
    """Work out the ways onward from this place, where a path that ends weighs `ending`, and add them to its row."""
    length, stride = np.int64(min(search.depths[place], search.heights[place])) + 1, work.onward.shape[1]
    # One more than the length, since a parent reads one place further along.
    for b in range(0, length + 1, RUN):
        ways = ending * load(work.window, RUN if b else RUN - 1, RUN)
        for child in search.children[search.step_starts[place] : search.step_starts[place + 1]]:
            if np.int64(search.heights[child]) + 1 >= b:
                ways += load(work.onward, child * stride + b, RUN)
        store(work.onward, place * stride + 1 + b, ways)
        inside = load(work.window, max(0, RUN + b - length), RUN)
        store(sums, row + b, load(sums, row + b, RUN) + arrivals * (inside * ways))


@compiled
def _share_out(starts: Indices, pool_of: Indices, term_of: Indices, copies: Indices, sums: Floats) -> None:
    """Add to the term of each node in a pool its part of that pool."""
    for node, pool in enumerate(pool_of):
        if copies[node] > 1:
            for a in range(starts.shape[1] - 1):
                row = sums[starts[term_of[node], a] :]
                for b, value in enumerate(sums[starts[pool, a] : starts[pool, a + 1]]):
                    row[b] += value / copies[node]
