"""From a graph to the indices and numbers that the network takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import MATERIAL_PROPERTIES, Floats, Graph, IenetError

Indices = NDArray[np.int32]

QUANTITIES = ("volume", *MATERIAL_PROPERTIES)
SPREADS = (2.0, 1.0, 1.0, 1.0, 1e-5)
"""What counts as one unit of ln volume, ln density, ln strength, ln modulus and expansion. They are fixed, since a
spread measured on all-concrete bridges is zero."""


class Encoded(NamedTuple):
    """One graph. Each edge is there in both directions, sorted by the node that receives its message."""

    labels: Indices
    numbers: NDArray[np.float32]
    """Shape (n, 2, 5): the QUANTITIES, then 1 for each that is known; both 0 for the rest. (n, 2, 0) if unread."""
    receivers: Indices
    senders: Indices
    relationships: Indices


@dataclass(frozen=True)
class Vocabulary:
    """All that a network met in training."""

    labels: Sequence[str]
    relationships: Sequence[str]
    centres: Sequence[float | None]
    """The mean of each of the QUANTITIES, or None if no graph had it. Empty where no numbers are read."""

    @classmethod
    def of(cls, graphs: Sequence[Graph]) -> Self:
        """The vocabulary of these graphs."""
        labels = sorted({label for graph in graphs for label in graph.labels})
        relationships = sorted({label for graph in graphs for label in graph.edge_labels or ()})
        described = [_quantities(graph) for graph in graphs if graph.volumes is not None or graph.known_properties]
        columns = (column[~np.isnan(column)] for column in (np.concatenate(described).T if described else ()))
        return cls(labels, relationships, [float(known.mean()) if known.size else None for known in columns])

    def encode(self, graph: Graph) -> Encoded:
        """The graph as the network takes it. A label that it never met has no meaning to it, and is refused."""
        labels = _indices(graph.labels, self.labels, "label")
        relationships = np.tile(_indices(graph.edge_labels or (), self.relationships, "relationship type"), 2)
        receivers, senders = np.concatenate([graph.edges, graph.edges[:, ::-1]]).T
        order = np.lexsort((senders, receivers))
        return Encoded(labels, self._numbers(graph), receivers[order], senders[order], relationships[order])

    def _numbers(self, graph: Graph) -> NDArray[np.float32]:
        if not self.centres:
            return np.zeros((len(graph), 2, 0), np.float32)
        values = (_quantities(graph) - np.array(self.centres, dtype=float)) / SPREADS
        return np.stack([np.nan_to_num(values), ~np.isnan(values)], axis=1).astype(np.float32)


def without_natures(graph: Graph) -> Graph:
    """The graph with only the types of the relationships on its edges."""
    types = tuple(map(_types, graph.edge_labels or ()))
    return graph if types == graph.edge_labels else replace(graph, edge_labels=types)


@cache
def _types(edge_label: str) -> str:
    return "; ".join(sorted({kind.partition(":")[0] for kind in edge_label.split("; ")}))


def _quantities(graph: Graph) -> Floats:
    """The QUANTITIES of each node, all but the last as logarithms, and NaN where they are not known."""
    values = np.full((len(graph), len(QUANTITIES)), np.nan)
    if graph.volumes is not None:
        values[:, 0] = graph.volumes
    if graph.materials is not None:
        is_known = [name in graph.known_properties for name in MATERIAL_PROPERTIES]
        values[:, 1:] = np.where(is_known, graph.materials, np.nan)
    values[:, :-1] = np.log(values[:, :-1])
    return values


def _indices(labels: Sequence[str], known: Sequence[str], kind: str) -> Indices:
    index = {label: place for place, label in enumerate(known)}
    if unseen := sorted(set(labels).difference(index)):
        raise IenetError(
            f"the model never saw the {kind}{'s' * (len(unseen) > 1)} {', '.join(map(repr, unseen))} in training; "
            f"train one on structures that have {'them' if len(unseen) > 1 else 'it'}"
        )
    return np.array([index[label] for label in labels], np.int32)
