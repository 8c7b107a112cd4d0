"""Scoring and explaining with a trained graph matching network."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import Explanation, Floats, Graph, IenetError, Match, Trainable, Trainer
from ienet_gmn.batches import MOST_NODES, WIDTHS, Shape, lay_out
from ienet_gmn.design import Design
from ienet_gmn.encoding import Encoded, without_natures
from ienet_gmn.trainer import MatchingTrainer

NODES_IN_A_BATCH = 1024
"""Few enough for a step's arrays to stay in the processor's cache."""
PAIR_ROOM = 64
"""More than a batch ever holds: the last few rows of a matrix product go through other code, which rounds otherwise."""
MESSAGES_FOR_EACH_NODE = 3
"""Enough for a bridge. Denser pairs get room for twice, four times as many and so on."""


class Prepared(NamedTuple):
    """Graphs in canonical order, with their keys and their counts of nodes and messages."""

    graphs: list[Encoded]
    keys: NDArray[np.str_]
    sizes: NDArray[np.intp]


class GraphMatchingNetwork(Trainable):
    """A neural network that learns which structures are alike, whatever their authors' choices. It must be trained.

    Nodes pass messages to their neighbours and attend to the nodes of the other graph. Each graph's nodes are then
    summed into a vector, and the score is 1 / (1 + d^2 / s), with d the distance between the two vectors and s a
    constant that is stored with the weights.

    Y. Li, C. Gu, T. Dullien, O. Vinyals and P. Kohli (2019), Graph matching networks for learning the similarity of
    graph structured objects.
    """

    name: ClassVar[str] = "gmn"
    trainer: ClassVar[type[Trainer]] = MatchingTrainer

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model is not None:
            _ = self.design

    @cached_property
    def design(self) -> Design:
        """The network's sizes and vocabulary."""
        return Design.of(self.weights)

    def prepare_block(self, graphs: Sequence[Graph]) -> Prepared:
        """Encode the graphs, refusing any that has a label that the model never saw."""
        canonical = [self._view(graph).canonical() for graph in graphs]
        encoded = [self.design.vocabulary.encode(graph) for graph in canonical]
        return Prepared(encoded, np.array([graph.key for graph in canonical]), _sizes(encoded))

    def compare_block(self, rows: Prepared, columns: Prepared) -> Floats:
        """Score the pairs in batches of like size.

        A pair's shape and the order of its graphs depend on that pair alone, which keeps rounding alike in any batch.
        """
        import jax

        from ienet_gmn.network import squared_distances

        is_needed = rows.keys[:, None] != columns.keys
        places = np.argwhere(np.triu(is_needed) if rows is columns else is_needed)
        pairs = [
            (rows.graphs[row], columns.graphs[column])[:: 1 if is_first else -1]
            for (row, column), is_first in zip(
                places.tolist(), rows.keys[places[:, 0]] < columns.keys[places[:, 1]], strict=True
            )
        ]
        buckets = _buckets(rows.sizes[places[:, 0]] + columns.sizes[places[:, 1]])
        arrays = jax.device_put({name: self.weights.arrays[name] for name in self.design.shapes()})
        distances = np.zeros(is_needed.shape)
        for bucket in np.unique(buckets, axis=0):
            shape = _shape(*bucket.tolist())
            members = np.flatnonzero((buckets == bucket).all(axis=1))
            for chosen in np.split(members, range(shape.rows, len(members), shape.rows)):
                batch = lay_out(
                    [pairs[pair] for pair in chosen], range(0, len(chosen) * shape.width, shape.width), shape
                )
                found = np.asarray(squared_distances(arrays, batch, self.design.steps, shape.pairs))
                distances[tuple(places[chosen].T)] = found[: len(chosen)]
        return self.design.similarity(distances)

    def explain(self, a: Graph, b: Graph) -> Explanation:
        """For each element of either graph, the element of the other that it attends to most."""
        from ienet_gmn.network import last_attention

        first, second = (self.design.vocabulary.encode(self._view(graph)) for graph in (a, b))
        shape = _shape(*_buckets(_sizes([first]) + _sizes([second]))[0].tolist())
        arrays = {name: self.weights.arrays[name] for name in self.design.shapes()}
        attention = np.asarray(last_attention(arrays, lay_out([(first, second)], [0], shape), self.design.steps))[0]
        in_a, in_b = slice(len(a)), slice(len(a), len(a) + len(b))
        forward, backward = attention[in_a, in_b], attention[in_b, in_a].T
        weights = np.maximum(forward * _favourites(forward), backward * _favourites(backward.T).T)
        matches = (Match(i, j, min(1.0, float(weights[i, j]))) for i, j in np.argwhere(weights).tolist())
        note = (
            "Each element is listed with the element of the other structure that it attends to most, at the network's "
            "last step. The weight is that element's share of its attention, which is split among look-alikes."
        )
        return Explanation(matches=tuple(sorted(matches, key=lambda match: -match.weight)), notes=(note,))

    def _view(self, graph: Graph) -> Graph:
        if len(graph) > MOST_NODES:
            raise IenetError(f"gmn scores graphs of at most {MOST_NODES:,} elements, and this has {len(graph):,}")
        return graph if self.design.natures else without_natures(graph)


def _sizes(graphs: Sequence[Encoded]) -> NDArray[np.intp]:
    return np.array([(len(graph.labels), len(graph.senders)) for graph in graphs]).reshape(-1, 2)


def _buckets(sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each pair's count of nodes and messages, the room for both in its row."""
    widths = np.array(WIDTHS)[np.searchsorted(WIDTHS, sizes[:, 0])]
    least = MESSAGES_FOR_EACH_NODE * widths
    doublings = np.ceil(np.log2(np.maximum(1, sizes[:, 1] / least))).astype(np.intp)
    return np.stack([widths, least << doublings], axis=1)


def _shape(width: int, messages: int) -> Shape:
    rows = max(1, NODES_IN_A_BATCH // width)
    return Shape(rows, width, rows * messages, PAIR_ROOM)


def _favourites(attention: NDArray[np.float32]) -> NDArray[np.bool_]:
    """True at the largest entry of each row."""
    is_largest: NDArray[np.bool_] = np.arange(attention.shape[1]) == attention.argmax(axis=1)[:, None]
    return is_largest
