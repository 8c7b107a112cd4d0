"""Which populations exist: Louvain communities of the structures, worked out on their distinct graphs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ienet.network.answer import Answer
from ienet.network.edges import check_threshold
from ienet.network.graph_level import Links, members_by_graph, read_links
from ienet.network.stored import StoredNetwork
from ienet.store.network_contents import Member

DEFAULT_THRESHOLD = 0.5
POPULATIONS_SHOWN = 4


class Community(NamedTuple):
    """Structures that are more like each other than like the rest."""

    size: int
    typical: str
    """The member with the greatest summed similarity to the others."""
    populations: dict[str, int]
    """How many members come from each stored population, most first."""
    members: list[str]

    def to_json(self) -> dict[str, Any]:
        """The community as plain values."""
        return self._asdict()


class Communities(Answer[Community]):
    """A network's communities, largest first."""

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        """The headers and rows to show to a person."""
        rows = ([number, one.size, one.typical, _shares(one.populations)] for number, one in enumerate(self, 1))
        return ["community", "size", "most typical", "populations"], rows


def _shares(populations: dict[str, int]) -> str:
    shares = [f"{name} ({count:,})" for name, count in populations.items()]
    return ", ".join(shares[:POPULATIONS_SHOWN] + ["..."] * (len(shares) > POPULATIONS_SHOWN))


def find_communities(network: StoredNetwork, threshold: float, seed: int) -> Communities:
    """The communities on the kept edges that reach the threshold."""
    check_threshold(threshold)
    groups = members_by_graph(network)
    links = read_links(network, list(groups), threshold)
    communities, _ = partition(list(groups.values()), links, threshold, seed)
    current, caveats = network.verdict()
    return Communities(communities, current, caveats + links.caveats(threshold))


def partition(
    groups: Sequence[list[Member]], links: Links, threshold: float, seed: int
) -> tuple[list[Community], list[int]]:
    """The communities of graphs with these members, largest first, and each graph's place among them.

    An edge weighs as much as all the pairs of structures that it stands for, so modularity is that of the structures.
    """
    import networkx

    sizes = np.array([len(members) for members in groups], dtype=np.float64)
    used = (links.similarity >= threshold) & (links.similarity > 0) & (links.ends[:, 0] != links.ends[:, 1])
    (low, high), scores = links.ends[used].T, links.similarity[used]
    graph: networkx.Graph[int] = networkx.empty_graph(len(groups))
    graph.add_weighted_edges_from(
        (node, node, size * (size - 1) / 2) for node, size in enumerate(sizes.tolist()) if size > 1
    )
    graph.add_weighted_edges_from(
        zip(low.tolist(), high.tolist(), (scores * sizes[low] * sizes[high]).tolist(), strict=True)
    )
    parts = [sorted(part) for part in networkx.community.louvain_communities(graph, seed=seed)]
    parts.sort(key=lambda part: (-sizes[part].sum(), groups[part[0]][0].structure))

    places = np.zeros(len(groups), dtype=np.intp)
    for place, part in enumerate(parts):
        places[part] = place
    inside = scores * (places[low] == places[high])
    closeness = sizes - 1
    for own, other in ((low, high), (high, low)):
        closeness += np.bincount(own, inside * sizes[other], len(groups))
    communities = []
    for part in parts:
        members = sorted(member for node in part for member in groups[node])
        typical = groups[part[int(closeness[part].round(9).argmax())]][0].structure
        populations = dict(Counter(member.population for member in members).most_common())
        communities.append(Community(len(members), typical, populations, [member.structure for member in members]))
    return communities, places.tolist()
