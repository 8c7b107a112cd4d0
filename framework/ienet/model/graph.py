"""The graph that algorithms see."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from sys import intern
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from ienet.model.canonical_order import canonical_order
from ienet.model.model import MATERIAL_PROPERTIES
from ienet.model.reads import MATERIAL, SIZE
from ienet.model.rounding import rounded

if TYPE_CHECKING:
    import networkx
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]

NEUTRAL_PROPERTIES = (1.0, 1.0, 1.0, 0.0)
"""What every node holds for a material property that is not known, so that it makes no difference."""
LONGEST_SHARED = 2048
"""Many small stored graphs have the same header, which is then decoded and held once."""
_BOOL, _INT, _FLOAT = np.dtype("?"), np.dtype("<i4"), np.dtype("<f8")


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A simple undirected graph with a node for each element. Its arrays are read-only and have no gaps."""

    names: tuple[str, ...]
    sources: tuple[tuple[str, ...], ...]
    """For each node, the elements of the source document that it stands for."""
    labels: tuple[str, ...]
    ground: NDArray[np.bool_]
    edges: NDArray[np.int32]
    """Shape (m, 2): each edge once, the lower node first."""
    edge_labels: tuple[str, ...] | None = None
    """For each edge, its set of (relationship type, nature) as text; None unless joints are read."""
    volumes: Floats | None = None
    """None where size is not read, or is left out. A ground has the geometric mean of what it supports."""
    materials: Floats | None = None
    """Shape (n, 4), the MATERIAL_PROPERTIES in SI units; None where material is not read, or is left out."""
    known_properties: tuple[str, ...] = ()
    """The columns of `materials` that say something. The others hold NEUTRAL_PROPERTIES."""
    unitless: bool = False
    """Whether the volumes come from lengths in the unit ``other``, rather than being cubic metres."""

    def __post_init__(self) -> None:
        for array in (self.ground, self.edges, self.volumes, self.materials):
            if array is not None:
                array.setflags(write=False)

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<Graph of {len(self)} nodes and {len(self.edges)} edges>"

    @cached_property
    def adjacency(self) -> "csr_array":
        """The symmetric adjacency matrix."""
        from scipy.sparse import csr_array

        ends = np.concatenate([self.edges, self.edges[:, ::-1]])
        return csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(len(self), len(self)))

    def to_networkx(self) -> "networkx.Graph":
        """A networkx graph on nodes 0 to n - 1.

        Nodes have ``label``, ``ground``, ``name``, ``sources`` and, where known, ``volume`` and ``material``.
        Edges have ``label`` where joints are read.
        """
        import networkx

        columns: dict[str, Any] = {"label": self.labels, "ground": self.ground.tolist()}
        columns |= {"name": self.names, "sources": self.sources}
        if self.volumes is not None:
            columns["volume"] = self.volumes.tolist()
        if self.materials is not None:
            columns["material"] = map(tuple, self.materials.tolist())
        graph = networkx.Graph()
        graph.add_nodes_from(
            enumerate(dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        )
        if self.edge_labels is None:
            graph.add_edges_from(self.edges.tolist())
        else:
            labelled = zip(self.edges.tolist(), self.edge_labels, strict=True)
            graph.add_edges_from((low, high, {"label": label}) for (low, high), label in labelled)
        return graph

    def without(self, aspects: Collection[str]) -> Self:
        """This graph less any of ``size``, ``material`` and single material properties."""
        graph = self
        if SIZE in aspects and self.volumes is not None:
            graph = replace(graph, volumes=None, unitless=False)
        kept = () if MATERIAL in aspects else tuple(name for name in self.known_properties if name not in aspects)
        if self.materials is not None and kept != self.known_properties:
            is_kept = [name in kept for name in MATERIAL_PROPERTIES]
            materials = np.where(is_kept, self.materials, NEUTRAL_PROPERTIES) if kept else None
            graph = replace(graph, materials=materials, known_properties=kept)
        return graph

    def unlabelled(self) -> Self:
        """This graph's topology, with one label for every node and none for edges."""
        return replace(self, labels=("",) * len(self), edge_labels=None)

    def canonical(self) -> Self:
        """This graph with rounded numbers and its nodes in an order that does not depend on how it was written."""
        if self.__dict__.get("_is_canonical"):
            return self
        volumes, materials = (None if values is None else rounded(values) for values in (self.volumes, self.materials))
        numbers = [values.tolist() for values in (self.ground, volumes) if values is not None]
        if materials is not None:
            numbers += materials.T.tolist()
        order = canonical_order(list(zip(self.labels, *numbers, strict=True)), self.edges, self.edge_labels)
        edges = np.argsort(order).astype(np.int32)[self.edges]
        edges.sort(axis=1)
        edge_order = np.lexsort((edges[:, 1], edges[:, 0]))
        nodes = order.tolist()
        graph = replace(
            self,
            names=tuple(map(self.names.__getitem__, nodes)),
            sources=tuple(map(self.sources.__getitem__, nodes)),
            labels=tuple(map(self.labels.__getitem__, nodes)),
            ground=self.ground[order],
            edges=edges[edge_order],
            edge_labels=self.edge_labels and tuple(map(self.edge_labels.__getitem__, edge_order.tolist())),
            volumes=None if volumes is None else volumes[order],
            materials=None if materials is None else materials[order],
        )
        graph.__dict__["_is_canonical"] = True
        return graph

    @cached_property
    def key(self) -> str:
        """Equal for two graphs exactly when they are the same but for names and order."""
        return blake2b(self.to_bytes(), digest_size=16).hexdigest()

    def to_bytes(self) -> bytes:
        """The canonical graph without its names: a line of JSON, then the arrays, little-endian."""
        graph = self.canonical()
        header = [graph.labels, len(graph.edges), graph.edge_labels, graph.volumes is not None]
        header += [graph.known_properties, graph.unitless]
        arrays = [(graph.ground, "?"), (graph.edges, "<i4"), (graph.volumes, "<f8"), (graph.materials, "<f8")]
        parts = (array.astype(kind, copy=False).tobytes() for array, kind in arrays if array is not None)
        return b"".join([orjson.dumps(header), b"\n", *parts])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The graph that `to_bytes` wrote. Its nodes have empty names."""
        header, _, body = data.partition(b"\n")
        fields, edge_count, has_volumes = (_shared_header if len(header) < LONGEST_SHARED else _header)(header)
        count = len(fields["labels"])
        start = count + 8 * edge_count
        # A network loads graphs by the thousand. Views of bytes are read-only, so __init__ has nothing to add.
        graph = object.__new__(cls)
        values = graph.__dict__
        values.update(fields)
        values["ground"] = np.ndarray(count, _BOOL, body)
        values["edges"] = np.ndarray((edge_count, 2), _INT, body, count)
        if has_volumes:
            values["volumes"] = np.ndarray(count, _FLOAT, body, start)
        if fields["known_properties"]:
            values["materials"] = np.ndarray((count, 4), _FLOAT, body, start + 8 * count * has_volumes)
        return graph


def _header(header: bytes) -> tuple[dict[str, Any], int, bool]:
    """A stored graph's fields other than its arrays, its number of edges, and whether it has volumes."""
    labels, edge_count, edge_labels, has_volumes, known_properties, unitless = orjson.loads(header)
    fields = {
        "names": ("",) * len(labels),
        "sources": ((),) * len(labels),
        "labels": tuple(map(intern, labels)),
        "edge_labels": None if edge_labels is None else tuple(map(intern, edge_labels)),
        "known_properties": tuple(known_properties),
        "unitless": unitless,
        "_is_canonical": True,
    }
    return fields, edge_count, has_volumes


_shared_header = lru_cache(4096)(_header)
