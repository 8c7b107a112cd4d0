"""The base class of graph kernels: it turns an inner product into a similarity, and explains it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from ienet.errors import IenetError
from ienet.model.filling import Mask
from ienet.model.graph import Floats, Graph
from ienet.model.reads import MATERIAL, SIZE, Reads
from ienet.plugin.algorithm import Algorithm
from ienet.plugin.explanation import Explanation, Step
from ienet.plugin.parameters import parameter

RIDGE = 1e-3
"""Keeps the matrix of the pivots invertible when some are alike. It only shortens the projections."""
PROJECTED = 0.99
"""A little less than all is projected on the pivots, so that rounding cannot make what is left over too short."""


class _Block(NamedTuple):
    features: Any
    selves: Floats
    """k(G, G) for each graph."""


class Kernel(Algorithm):
    """An algorithm given by an inner product of graphs, k(G, H). Write `kernel`; the rest is optional.

    The similarity is k(G, H) / (k(G, G) + k(H, H) - k(G, H)), the Tanimoto form, or with ``normalise=cosine``
    k(G, H) / sqrt(k(G, G) k(H, H)).
    """

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": {"normalise": "cosine"}}

    normalise: Literal["tanimoto", "cosine"] = parameter(
        "tanimoto", "How the kernel becomes a similarity. Cosine is nearly blind to how often a pattern repeats."
    )

    def reads(self) -> Reads:
        """Labels alone. Subclass `AttributedKernel` to read materials and sizes too."""
        return Reads(self.labels)

    def kernel(self, a: Any, b: Any) -> float:
        """k(a, b) for two prepared graphs, by default networkx graphs. It must be positive where a is b."""
        raise NotImplementedError(f"{type(self).__name__} has neither kernel nor kernel_block")

    def features(self, graphs: Sequence[Graph]) -> Any:
        """What `kernel_block` and `kernel_diagonal` receive. By default, the list of prepared graphs."""
        return [self.prepare(graph) for graph in graphs]

    def kernel_block(self, rows: Any, columns: Any) -> Floats:
        """A new matrix of k for every row and column. Where ``rows is columns``, nothing below the diagonal is read."""
        values = np.zeros((len(rows), len(columns)))
        kernel = self.kernel
        for row, a in enumerate(rows):
            first = row if rows is columns else 0
            values[row, first:] = [kernel(a, b) for b in columns[first:]]
        return values

    def kernel_wanted(self, rows: Any, columns: Any, wanted: Mask) -> Floats | None:
        """`kernel_block` where `wanted`, and elsewhere anything from 0 up to k. None if that would be no faster."""
        return None

    def kernel_diagonal(self, features: Any) -> Floats:
        """k(G, G) for each graph."""
        return np.array([self.kernel(graph, graph) for graph in features], dtype=np.float64)

    def node_terms(self, a: Graph, b: Graph) -> Floats | None:
        """What each node of `a` adds to k(a, b), if the kernel is such a sum. It gives `explain` its shares."""
        return None

    def kernel_shares(self, features: Any) -> Floats | None:
        """If k is a sum of positive semi-definite parts: for each graph, or for all, each part's share of k(G, G).

        It gives the kernel its `profiles`. The finer the parts, the lower the `ceilings`.
        """
        return None

    def gram(self, rows: Sequence[Graph], columns: Sequence[Graph] | None = None) -> Floats:
        """The kernel itself, not normalised, for every row and column; by default the columns are the rows."""
        return self.kernel_block(self.features(rows), self.features(rows if columns is None else columns))

    def prepare_block(self, graphs: Sequence[Graph]) -> _Block:
        """The graphs' features, with each one's kernel against itself."""
        features = self.features(graphs)
        selves = self.kernel_diagonal(features)
        if not (usable := np.isfinite(selves) & (selves > 0)).all():
            raise IenetError(f"its kernel with itself is {selves[~usable][0]}, where a positive number is needed")
        return _Block(features, selves)

    def compare_block(self, rows: _Block, columns: _Block) -> Floats:
        """The normalised kernel of every row and column."""
        return self._normalised(self.kernel_block(rows.features, columns.features), rows.selves, columns.selves)

    def compare_wanted(self, rows: _Block, columns: _Block, wanted: Mask) -> Floats:
        """The normalised `kernel_wanted`."""
        if (values := self.kernel_wanted(rows.features, columns.features, wanted)) is None:
            return self.compare_block(rows, columns)
        return self._normalised(values, rows.selves, columns.selves)

    def profiles(self, block: _Block) -> Floats | None:
        """Each graph's length in each part of the kernel."""
        shares = self.kernel_shares(block.features)
        return None if shares is None else np.sqrt(shares * block.selves[:, None])

    def profiler(self, pivots: _Block) -> Callable[[_Block], Floats | None]:
        """A graph's coordinates in the span of the pivots (Nystrom's method), then the length of what is left over."""
        if self.kernel_shares(pivots.features) is None:
            return self.profiles
        lengths = np.sqrt(pivots.selves)
        cosines = self.kernel_block(pivots.features, pivots.features) / lengths / lengths[:, None]
        # Unlike eigenvectors, Cholesky's factor is the same on every machine. It reads only the lower triangle.
        factor = np.linalg.cholesky(cosines.T + RIDGE * np.eye(len(lengths)))
        to_coordinates = PROJECTED**0.5 * np.linalg.inv(factor).T / lengths[:, None]

        def profiles(block: _Block) -> Floats:
            along = self.kernel_block(block.features, pivots.features) @ to_coordinates
            return np.column_stack([along, np.sqrt(block.selves - np.einsum("ij,ij->i", along, along))])

        return profiles

    def ceilings(self, rows: Floats, columns: Floats) -> Floats:
        """By the Cauchy-Schwarz inequality, a part known only by its lengths is at most their product."""
        return self._normalised(rows @ columns.T, *(np.einsum("ij,ij->i", side, side) for side in (rows, columns)))

    def explain(self, a: Graph, b: Graph) -> Explanation:
        """The score as attributes are added one at a time, and each node's share of it."""
        ladder = tuple(
            Step(name, self._similarity(left, right))
            for (name, left), (_, right) in zip(_rungs(a), _rungs(b), strict=True)
        )
        left, right = self.node_terms(a, b), self.node_terms(b, a)
        if left is None or right is None:
            return Explanation(ladder)
        score = ladder[-1].similarity
        return Explanation(ladder, (_scaled_to_sum(left, score), _scaled_to_sum(right, score)))

    def _normalised(self, values: Floats, row_selves: Floats, column_selves: Floats) -> Floats:
        if self.normalise == "cosine":
            values /= np.multiply.outer(np.sqrt(row_selves), np.sqrt(column_selves))
        else:
            union = np.add.outer(row_selves, column_selves)
            union -= values
            values /= union
        return values

    def _similarity(self, a: Graph, b: Graph) -> float:
        return float(self.compare_block(self.prepare_block([a]), self.prepare_block([b])).clip(0, 1).item())


def _rungs(graph: Graph) -> Iterator[tuple[str, Graph]]:
    """The graph's topology alone, then with each further thing that it holds."""
    bare = graph.without([MATERIAL, SIZE])
    yield "topology", bare.unlabelled()
    if any(graph.labels):
        yield "types", replace(bare, edge_labels=None)
    if graph.edge_labels is not None:
        yield "joints", bare
    if graph.materials is not None:
        yield "materials", graph.without([SIZE])
    if graph.volumes is not None:
        yield "sizes", graph


def _scaled_to_sum(terms: Floats, total: float) -> Floats:
    return terms / terms.sum() * total if total and terms.any() else np.zeros(len(terms))
