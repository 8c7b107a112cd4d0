"""A network as something to draw: one node for each distinct graph."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ienet.display import Displayed, html_text
from ienet.errors import UsageError, unknown
from ienet.model.graph import Floats
from ienet.network.communities import Community, partition
from ienet.network.edges import check_threshold
from ienet.network.graph_level import members_by_graph, read_links
from ienet.network.stored import StoredNetwork

MOST_NODES = 1000
COLOURINGS = ("community", "population")


class Node(NamedTuple):
    """A distinct graph."""

    graph: str
    typical: str
    """The first id among its structures, which are all alike to the algorithm."""
    size: int
    populations: dict[str, int]
    """How many of its structures come from each population, most first."""
    community: int
    """Its place in the map's `communities`."""


@dataclass(frozen=True, eq=False)
class GraphMap(Displayed):
    """The nodes and edges to draw."""

    nodes: list[Node] = field(repr=False)
    kept_edges: Floats = field(repr=False)
    """Rows of (node, node, similarity), whatever the threshold, for a layout that keeps still as it moves."""
    communities: list[Community] = field(repr=False)
    """Among the nodes of this map."""
    threshold: float
    graphs: int
    """How many the whole network has."""
    current: bool
    caveats: list[str]

    @property
    def edges(self) -> Floats:
        """The rows of `kept_edges` at or above the threshold."""
        reaching: Floats = self.kept_edges[self.kept_edges[:, 2] >= self.threshold]
        return reaching

    def figures(self) -> list[dict[str, Any]]:
        """The map coloured by community, then by population."""
        return [self.figure(colour) for colour in COLOURINGS]

    def _repr_html_(self) -> str:
        counts = f"{len(self.nodes):,} distinct graphs in {len(self.communities):,} communities at {self.threshold:g}."
        return "".join(map(html_text, [counts, *self.caveats]))

    def figure(self, colour: str = "community", **options: Any) -> dict[str, Any]:
        """The map, coloured by community or population. Options go to ``ienet.plots.network_map``."""
        from ienet.plots import network_map

        if colour not in COLOURINGS:
            raise unknown("colouring", colour, COLOURINGS)
        groups = [
            f"community {node.community + 1}" if colour == "community" else next(iter(node.populations))
            for node in self.nodes
        ]
        names, sizes = [node.typical for node in self.nodes], [node.size for node in self.nodes]
        return network_map(names, self.kept_edges, sizes=sizes, groups=groups, threshold=self.threshold, **options)


def map_graphs(network: StoredNetwork, threshold: float, most_nodes: int, seed: int) -> GraphMap:
    """The map of the network, or of as many of its graphs as can be drawn."""
    check_threshold(threshold)
    if most_nodes < 1:
        raise UsageError(f"a map needs room for at least 1 node, not {most_nodes}")
    groups = members_by_graph(network)
    # After the reference forms and the largest, key order is a fair sample, since keys are hashes.
    merits = {key: (not any(member.target for member in own), -len(own), key) for key, own in groups.items()}
    chosen = set(sorted(groups, key=merits.__getitem__)[:most_nodes])
    keys = [key for key in groups if key in chosen]
    links = read_links(network, keys, 0)
    communities, places = partition([groups[key] for key in keys], links, threshold, seed)
    nodes = [
        Node(key, own[0].structure, len(own), dict(Counter(one.population for one in own).most_common()), place)
        for key, place in zip(keys, places, strict=True)
        for own in [groups[key]]
    ]
    edges = np.column_stack([links.ends, links.similarity])[links.ends[:, 0] != links.ends[:, 1]]
    current, caveats = network.verdict()
    if len(keys) < len(groups):
        caveats.append(f"The map and its communities cover {len(keys):,} of the {len(groups):,} distinct graphs.")
    return GraphMap(nodes, edges, communities, threshold, len(groups), current, caveats + links.caveats(threshold))
