"""Connected graphs as the flat arrays that compiled code reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import Floats, Graph
from ienet.plugin.kernel_stack import hashed

Records = Any
"""A structured array, whose fields compiled code reads as attributes."""

BLURS = (1, 3, 8, 24)
"""A node's profile has one number for each of these distances."""

PACKED_GRAPH = np.dtype(
    [("key", "i8", 2), *((field, "i8") for field in ("node", "nodes", "link", "links", "kind", "kinds"))]
)
"""Where a graph's nodes, links and kinds start, and how many it has of each."""
PACKED_NODE = np.dtype([("label", "i8"), ("number", "u4"), ("degree", "u4"), ("profile", "f4", len(BLURS))])
PACKED_LINK = np.dtype([("kind", "i8"), ("node", "u4")], align=True)
"""An edge seen from one end. Its kind stands for the labels of both ends and of the edge itself."""


class Packed(NamedTuple):
    """Several graphs end to end. Each has its nodes in order of label, and each node its links in order of kind."""

    graphs: Records
    nodes: Records
    links: Records
    kinds: NDArray[np.int64]
    """The distinct kinds of each graph's links, ascending."""


def pack(graphs: Sequence[Graph]) -> Packed:
    """The graphs, which are connected and in canonical order."""
    nodes, links = zip(*map(_nodes_and_links, graphs), strict=True)
    kinds = [np.unique(own["kind"]) for own in links]
    index = np.zeros(len(graphs), PACKED_GRAPH)
    index["key"] = [np.frombuffer(bytes.fromhex(graph.key), "<i8") for graph in graphs]
    for field, arrays in (("node", nodes), ("link", links), ("kind", kinds)):
        counts = np.array([len(array) for array in arrays])
        index[field], index[f"{field}s"] = counts.cumsum() - counts, counts
    packed = Packed(index, np.concatenate(nodes), np.concatenate(links, dtype=PACKED_LINK), np.concatenate(kinds))
    neighbours = packed.links["node"] + np.repeat(index["node"], index["links"])
    packed.nodes["profile"] = _profiles(packed.nodes["label"], packed.nodes["degree"], neighbours)
    return packed


def _nodes_and_links(graph: Graph) -> tuple[Records, Records]:
    labels = hashed(graph.labels).view(np.int64)
    order = np.argsort(labels, kind="stable")
    low, high = graph.edges.T
    # The products wrap round, which mixes the three hashes.
    kinds = np.minimum(labels[low], labels[high]) * 0x2545F4914F6CDD1D + np.maximum(labels[low], labels[high])
    if graph.edge_labels:
        kinds = kinds * 0x5851F42D4C957F2D + hashed(graph.edge_labels).view(np.int64)
    kinds = np.tile(kinds, 2)
    tails, heads = np.argsort(order)[np.concatenate([graph.edges, graph.edges[:, ::-1]])].T
    link_order = np.lexsort((heads, kinds, tails))

    nodes, links = np.zeros(len(graph), PACKED_NODE), np.zeros(len(kinds), PACKED_LINK)
    nodes["label"], nodes["number"], nodes["degree"] = labels[order], order, np.bincount(tails, minlength=len(graph))
    links["kind"], links["node"] = kinds[link_order], heads[link_order]
    return nodes, links


def _profiles(labels: NDArray[np.int64], degrees: NDArray[np.uint32], neighbours: NDArray[np.int64]) -> Floats:
    """Labels and degrees blurred over ever wider surroundings. Nodes with close profiles are tried together first."""
    owners = np.repeat(np.arange(len(labels)), degrees)
    values = labels / 2.0**63 + np.sqrt(degrees)
    columns = []
    for distance in range(1, BLURS[-1] + 1):
        values = (values + np.bincount(owners, values[neighbours], len(values))) / (1 + degrees)
        if distance in BLURS:
            columns.append(values)
    return np.column_stack(columns)
