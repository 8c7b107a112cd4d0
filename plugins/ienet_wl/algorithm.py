"""The `wl` algorithm."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ienet.plugin import Floats, Graph, Kernel, Reads, parameter
from ienet.plugin.kernel_stack import Colours, Stack

if TYPE_CHECKING:
    from ienet_wl.histograms import Histograms

PARTS = 64
"""With half as many, a new bridge has to be scored against twice as many of a network's graphs."""


class WeisfeilerLehman(Kernel):
    """Counts the neighbourhoods that two structures share, by type alone. The fastest algorithm.

    Each round gives a node a new colour, made of its own and its neighbours'. k(G, H) is the number of pairs of
    nodes, one from each graph, of equal colour, summed over rounds 0 to `iterations`.

    Shervashidze et al., "Weisfeiler-Lehman graph kernels", JMLR 12 (2011).
    """

    name: ClassVar[str] = "wl"
    block_size: ClassVar[int] = 512
    merge_identical: ClassVar[bool] = False

    iterations: int = parameter(3, "How many joints away a neighbourhood reaches.", minimum=0, maximum=100)
    joints: bool = parameter(False, "Whether relationships must match in type and nature.")

    def reads(self) -> Reads:
        """Labels, and joints if asked."""
        return Reads(self.labels, joints=self.joints)

    def features(self, graphs: Sequence[Graph]) -> "Histograms":
        """How often each colour occurs in each graph."""
        from ienet_wl.histograms import count_colours

        stack = Stack.of(graphs)
        return count_colours(self._colours(stack), stack.starts)

    def kernel_block(self, rows: "Histograms", columns: "Histograms") -> Floats:
        """The inner products of the histograms."""
        from ienet_wl.histograms import inner_products

        return inner_products(rows, columns)

    def kernel_diagonal(self, features: "Histograms") -> Floats:
        """The squared length of each histogram."""
        return np.add.reduceat(features.counts**2, features.graph_starts[:-1])

    def kernel_shares(self, features: "Histograms") -> Floats:
        """The colours, dealt into PARTS by their hashes."""
        graphs = np.repeat(np.arange(len(features.graph_starts) - 1), np.diff(features.graph_starts))
        cells = graphs * PARTS + (features.palette % np.uint64(PARTS)).astype(np.intp)[features.colours]
        parts = np.bincount(cells, features.counts**2, (graphs[-1] + 1) * PARTS).reshape(-1, PARTS)
        shares: Floats = parts / parts.sum(axis=1, keepdims=True)
        return shares

    def node_terms(self, a: Graph, b: Graph) -> Floats:
        """For each node of `a`, how often `b` has each of its colours."""
        ours, theirs = self._colours(Stack.of([a])), np.sort(self._colours(Stack.of([b])), axis=None)
        matches = np.searchsorted(theirs, ours, "right") - np.searchsorted(theirs, ours, "left")
        terms: Floats = matches.sum(axis=1, dtype=np.float64)
        return terms

    def _colours(self, stack: Stack) -> Colours:
        """A row for each node and a column for each round."""
        rounds = [stack.labels]
        for _ in range(self.iterations):
            rounds.append(stack.refined(rounds[-1]))
        return np.column_stack(rounds)
