"""The base class of similarity algorithms."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ienet.model.filling import Mask
from ienet.model.graph import Floats, Graph
from ienet.model.reads import Reads, normal_labels
from ienet.plugin.explanation import Explanation
from ienet.plugin.parameters import Parameterised, parameter


class Bounded(NamedTuple):
    """A score that may be too low, with a proven upper bound: two numbers, or two matrices."""

    similarity: Any
    upper: Any


class Algorithm(Parameterised):
    """Scores how alike two graphs are, from 0 to 1.

    Give it a `name`, a `version`, parameters and `compare`; the rest is optional. It must be pure, and safe to call
    from several threads. To refuse a graph or a pair, raise: ienet records the reason and scores the others.
    """

    name: ClassVar[str]
    version: ClassVar[str] = "1"
    """Change it whenever scores or profiles change: stored networks then show as stale."""
    bounded: ClassVar[bool] = False
    """Whether scores come as `Bounded`."""
    block_size: ClassVar[int] = 64
    """The most graphs on one side of a block."""
    merge_identical: ClassVar[bool] = True
    """Whether `ienet.compare` puts graphs that look alike in canonical order, to score identical ones once. Turn it off
    only if scoring costs less than that; graphs that were written alike are then still scored once."""
    pivots: ClassVar[int] = 0
    """How many graphs of a large network are given to `profiler`."""

    labels: str = parameter(
        "context",
        "What must be equal for two elements to match: context, geometry, material, a comma-separated mix, or none.",
        normalise=normal_labels,
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def reads(self) -> Reads:
        """The attributes that matter to this algorithm. The fewer, the more graphs are identical to it."""
        return Reads(self.labels, joints=True, material=True, size=True)

    def required_form(self) -> str | None:
        """The only form that this algorithm can score, if there is one, such as the form that it was trained on."""
        return None

    def prepare(self, graph: Graph) -> Any:
        """What `compare` receives, worked out once for each graph. By default, a read-only networkx graph."""
        import networkx

        return networkx.freeze(graph.to_networkx())

    def compare(self, a: Any, b: Any) -> float | Bounded:
        """The similarity of two prepared graphs. Write this, or `compare_block`."""
        raise NotImplementedError(f"{type(self).__name__} has neither compare nor compare_block")

    def prepare_block(self, graphs: Sequence[Graph]) -> Any:
        """What `compare_block` receives. By default, the list of prepared graphs."""
        return [self.prepare(graph) for graph in graphs]

    def compare_block(self, rows: Any, columns: Any) -> Floats | Bounded:
        """A new matrix of the similarity of every row to every column, for speed.

        Where ``rows is columns``, only the diagonal and the part above it are read.
        """
        scores = np.zeros((len(rows), len(columns), 2) if self.bounded else (len(rows), len(columns)))
        compare = self.compare
        for row, a in enumerate(rows):
            first = row if rows is columns else 0
            scores[row, first:] = [compare(a, b) for b in columns[first:]]
        return Bounded(scores[..., 0], scores[..., 1]) if self.bounded else scores

    def compare_wanted(self, rows: Any, columns: Any, wanted: Mask) -> Floats | Bounded:
        """`compare_block`, but a pair that is not `wanted` may get anything from 0 up to its score."""
        return self.compare_block(rows, columns)

    def profiles(self, block: Any) -> Floats | None:
        """A row of a few numbers for each prepared graph, always as many, from which `ceilings` can bound its scores.

        A large stored network then scores only the pairs that could be among its edges.
        """
        return None

    def profiler(self, pivots: Any) -> Callable[[Any], Floats | None]:
        """What takes the place of `profiles` where there is a block of `pivots`. It can give lower ceilings."""
        return self.profiles

    def ceilings(self, rows: Floats, columns: Floats) -> Floats:
        """For every row and column of `profiles`, a number that their similarity cannot pass."""
        raise NotImplementedError(f"{type(self).__name__} has profiles but no ceilings")

    def explain(self, a: Graph, b: Graph) -> Explanation:
        """Why the two graphs score as they do."""
        return Explanation(notes=(f"{self.name} gives no reasons for its scores.",))
