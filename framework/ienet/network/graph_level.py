"""A network between its distinct graphs, in arrays: what communities, maps and exports are made from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.model.graph import Floats
from ienet.network.edges import Edge
from ienet.network.stored import StoredNetwork
from ienet.scoring import LeftOut
from ienet.store.network_contents import Member

ROW = np.dtype([("ends", np.int32, 2), ("similarity", np.float64), ("upper", np.float64), ("omission", np.int32)])


class Links(NamedTuple):
    """Edges between graphs, which are numbered. A graph's edge to itself joins the structures that share it."""

    ends: NDArray[np.int32]
    """Shape (m, 2), in order."""
    similarity: Floats
    upper: Floats
    omission: NDArray[np.int32]
    """Each edge's place in `left_out`."""
    left_out: list[LeftOut]
    cut_short: int
    """How many graphs may have further edges that reach the threshold but were not kept."""

    def caveats(self, threshold: float) -> list[str]:
        """What a reader should know of the edges between different graphs that reach the threshold, or may."""
        between = self.ends[:, 0] != self.ends[:, 1]
        partial = np.count_nonzero(between & (self.similarity >= threshold) & (self.omission > 0))
        unproven = np.count_nonzero(between & (self.upper >= threshold) & (self.upper > self.similarity))
        notes = (
            (partial, "of the edges leave out something that the two models do not both describe."),
            (unproven, "of the scores are unproven: each may be higher, so edges may be missing."),
        )
        return [f"{count:,} {text}" for count, text in notes if count]


def members_by_graph(network: StoredNetwork) -> dict[str, list[Member]]:
    """The structures that each graph stands for. Graphs come in the order of their first ids."""
    groups = defaultdict(list)
    for member in network.contents.members():
        if member.graph:
            groups[member.graph].append(member)
    return dict(groups)


def read_links(network: StoredNetwork, keys: Sequence[str], threshold: float, *, directed: bool = False) -> Links:
    """The kept edges among these graphs that reach the threshold. Unless `directed`, each comes once, low end first."""
    numbers = {key: number for number, key in enumerate(keys)}
    omissions: dict[LeftOut, int] = {(): 0}

    def omission(edge: Edge) -> int:
        return omissions.setdefault(tuple(edge.get("left_out", ())), len(omissions))

    # Where every graph keeps every edge, each pair stands in two lists, and one of them is enough.
    is_mirrored = (
        network.definition.against is None
        and network.status.current
        and network.status.graphs <= network.definition.room
    )
    tables, cut_short = [np.zeros(0, ROW)], 0
    for kept in network.lists(keys):
        own = numbers[kept["graph"]]
        first = own if is_mirrored else 0
        rows = [
            ((own, other), score, edge.get("upper", score), omission(edge))
            for edge in kept["edges"]
            if (score := edge["similarity"]) >= threshold and (other := numbers.get(edge["graph"], -1)) >= first
        ]
        tables.append(np.array(rows, ROW))
        cut_short += not network.is_whole(kept) and kept["edges"][-1]["similarity"] >= threshold
    table = np.concatenate(tables)
    del tables
    ends = table["ends"]
    if not directed:
        ends.sort(axis=1)
    table = table[np.unique(ends[:, 0].astype(np.int64) * len(keys) + ends[:, 1], return_index=True)[1]]
    return Links(table["ends"], table["similarity"], table["upper"], table["omission"], list(omissions), cut_short)
