"""The questions that one network answers."""

import warnings
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ienet.database.network_export import Export, export_network
from ienet.model.graph import Floats
from ienet.network.communities import DEFAULT_THRESHOLD, Communities, find_communities
from ienet.network.edges import rounded
from ienet.network.graph_map import MOST_NODES, GraphMap, map_graphs
from ienet.network.matrix import Matrix
from ienet.network.nearest import Search, Sieve
from ienet.network.sources import Nearest, Source
from ienet.network.status import NetworkStatus, StaleNetworkWarning
from ienet.network.stored import StoredNetwork
from ienet.network.structure_edges import StructureEdges
from ienet.progress import Progress, silent
from ienet.scoring import Comparison, ExplainedPair, Scorer, compare, explain
from ienet.scoring.inputs import StructureLike, as_structure
from ienet.store.catalogue import Names
from ienet.store.store import Store
from ienet.structure import Structure

if TYPE_CHECKING:
    import networkx
    import pandas


class Network:
    """A stored network. Each call reads it afresh, and says so if it is not up to date.

    Wherever a structure is asked for, text is a stored id and is never opened as a path. One that is not stored is
    given as a Structure, a document or a ``pathlib.Path``.
    """

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self.name = name

    def __repr__(self) -> str:
        return f"<Network {self.name!r}>"

    def status(self) -> NetworkStatus:
        """Its definition, its condition, and what it could not score."""
        return self._open().status

    def scorer(self) -> Scorer:
        """Its algorithm, with parameters and weights, and its form."""
        return self._open().scorer

    def nearest(
        self,
        structure: StructureLike,
        k: int = 10,
        *,
        threshold: float | None = None,
        with_data: bool = False,
        population: Names = None,
        tags: Names = None,
        progress: Progress = silent,
    ) -> Nearest:
        """The `k` best sources for a structure, other than itself. A `threshold` marks each as suitable or not.

        Sources can be limited to those `with_data`, in any of the populations, and with all of the tags.
        """
        subject = structure if isinstance(structure, str) else as_structure(structure)
        network = self._open()
        return Search(network, subject, Sieve(network, population, tags, with_data), progress).nearest(k, threshold)

    def score(self, a: StructureLike, b: StructureLike) -> Source:
        """`b` as a source for `a`, scored now by the network's method, whether or not that edge is kept."""
        scorer, (a, b) = self.scorer(), map(self._structure, (a, b))
        pair = compare(a, b, algorithm=scorer.algorithm, form=scorer.form, threads=1)
        upper = None if pair.upper is None else rounded(pair.upper).item()
        return Source(b.id, rounded(pair.similarity).item(), upper, pair.left_out(a.id, b.id))

    def explain(self, a: StructureLike, b: StructureLike) -> ExplainedPair:
        """Why two structures score as they do by the network's method."""
        scorer = self.scorer()
        return explain(self._structure(a), self._structure(b), algorithm=scorer.algorithm, form=scorer.form)

    def communities(self, threshold: float = DEFAULT_THRESHOLD, *, seed: int = 0) -> Communities:
        """The Louvain communities on the kept edges at or above the threshold, largest first."""
        return find_communities(self._open(), threshold, seed)

    def map(self, threshold: float = DEFAULT_THRESHOLD, *, most_nodes: int = MOST_NODES, seed: int = 0) -> GraphMap:
        """The distinct graphs, or a sample of `most_nodes` of them, with their edges and communities, for drawing."""
        return map_graphs(self._open(), threshold, most_nodes, seed)

    def edges(self, threshold: float = 0, *, progress: Progress = silent) -> StructureEdges:
        """The kept edges between structures, at or above the threshold, to stream as CSV or GraphML."""
        return StructureEdges(self._open(), threshold, progress)

    def to_networkx(self, threshold: float = 0) -> "networkx.Graph[str]":
        """Those edges as a graph of ids. The method is in its ``graph`` attributes."""
        edges = self.edges(threshold)
        _warn_unless(edges.current, edges.caveats)
        return edges.to_networkx()

    def to_pandas(self, threshold: float = 0) -> "pandas.DataFrame":
        """Those edges as a data frame, where pandas is installed. The method is in its ``attrs``."""
        edges = self.edges(threshold)
        _warn_unless(edges.current, edges.caveats)
        return edges.to_pandas()

    def matrix(self, *, progress: Progress = silent) -> Comparison:
        """Every pair's score, with the ids and the method. Edges that were not kept are computed."""
        network = self._open()
        comparison = Matrix(network, progress).comparison()
        _warn_unless(*network.verdict())
        return comparison

    def to_numpy(self) -> Floats:
        """The similarities of `matrix`, in id order. A pair that has no score is NaN."""
        return self.matrix().similarity

    def export(
        self, path: str | PathLike[str], *, matrix: bool = False, threshold: float = 0, progress: Progress = silent
    ) -> Export:
        """Write the edges as .csv or .graphml, or the full `matrix` as .csv or .npy, streaming."""
        return export_network(self._open(), Path(path), matrix, threshold, progress)

    def _open(self) -> StoredNetwork:
        return StoredNetwork(self._store, self.name)

    def _structure(self, given: StructureLike) -> Structure:
        return self._store.catalogue.structure(given) if isinstance(given, str) else as_structure(given)


def _warn_unless(current: bool, caveats: list[str]) -> None:
    """Another library's object has no place where its reader would see this."""
    if not current:
        warnings.warn(caveats[0], StaleNetworkWarning, stacklevel=3)
