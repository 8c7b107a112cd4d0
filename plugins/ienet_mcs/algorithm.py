"""The `mcs` algorithm."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ienet.plugin import Algorithm, Bounded, Explanation, Floats, Graph, Match, Reads, parameter

if TYPE_CHECKING:
    from ienet_mcs.pieces import Pieces


class JaccardMcs(Algorithm):
    """The Jaccard index of the largest common subgraph: exact, or with a proven upper bound.

    The score is m / (|G| + |H| - m), where m counts the nodes of the largest connected, induced subgraph that the two
    graphs share, with equal labels. Where a graph is in several pieces, m is the best total over one-to-one pairings
    of pieces.
    """

    name = "mcs"
    bounded = True
    # One hard pair takes a second, so small blocks are what keeps every core busy.
    block_size = 8

    joints: bool = parameter(False, "Whether edges match only where their relationship types and natures are equal.")
    budget: int = parameter(
        250_000_000,
        "The most search steps for one pair; the default takes about a second. A pair that needs more gets bounds.",
        minimum=1,
        maximum=1e15,
    )

    def reads(self) -> Reads:
        """Labels and, on request, joints."""
        return Reads(self.labels, joints=self.joints)

    def prepare(self, graph: Graph) -> "Pieces":
        """The graph as a block of one."""
        return self.prepare_block([graph])

    def compare(self, a: "Pieces", b: "Pieces") -> Bounded:
        """The score of two prepared graphs, and its upper bound."""
        return Bounded(*(layer.item() for layer in self.compare_block(a, b)))

    def prepare_block(self, graphs: Sequence[Graph]) -> "Pieces":
        """The graphs' connected pieces, packed for the search."""
        from ienet_mcs.pieces import Pieces

        return Pieces(graphs)

    def compare_block(self, rows: "Pieces", columns: "Pieces") -> Bounded:
        """The scores of all rows against all columns, and their upper bounds."""
        from ienet_mcs.pairing import common_sizes

        both = rows.sizes[:, None] + columns.sizes
        return Bounded(*(common / (both - common) for common in common_sizes(rows, columns, self.budget)))

    def profiles(self, block: "Pieces") -> Floats:
        """Each graph's number of nodes."""
        return block.sizes[:, None].astype(np.float64)

    def ceilings(self, rows: Floats, columns: Floats) -> Floats:
        """The score if the smaller graph matched whole."""
        ratios: Floats = np.minimum(rows, columns.T) / np.maximum(rows, columns.T)
        return ratios

    def explain(self, a: Graph, b: Graph) -> Explanation:
        """The matched nodes behind the score."""
        from ienet_mcs.pairing import matching

        pairs, most = matching(self.prepare(a), self.prepare(b), self.budget)
        verdict = (
            "No larger match exists."
            if most == len(pairs)
            else f"The budget ran out: a larger match may exist, of at most {most}. Raise `budget` to narrow the gap."
        )
        note = f"{len(pairs)} elements match, of {len(a)} and {len(b)}. {verdict}"
        return Explanation(matches=tuple(Match(*pair) for pair in sorted(pairs)), notes=(note,))
