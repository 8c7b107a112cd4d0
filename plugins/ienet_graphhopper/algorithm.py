"""The `graphhopper` algorithm."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np

from ienet.plugin import AttributedKernel, Floats, Graph, IenetError, Mask, parameter
from ienet.plugin.kernel_stack import Stack, starts_of
from ienet_graphhopper.parts import Part, cut_into_parts

if TYPE_CHECKING:
    from ienet_graphhopper.paths import Survey
    from ienet_graphhopper.table import Table

COUNT_UNIT = 2.0**-460
"""What a path weighs under paths=count. It cancels in the similarity, and lets counts reach 1e283 without overflow."""


class GraphHopper(AttributedKernel):
    """Compares elements that lie at the same place on shortest paths, by type, material and size.

    M_v[j, i] sums the shortest paths of j nodes on which v is the i-th, over all ordered pairs of ends.
    k(G, H) is the sum of <M_v, M_w> k_node(v, w) over all nodes v of G and w of H.

    Feragen et al., "Scalable kernels for graphs with continuous attributes", NeurIPS 26 (2013).
    """

    name: ClassVar[str] = "graphhopper"
    block_size: ClassVar[int] = 512
    merge_identical: ClassVar[bool] = False
    pivots: ClassVar[int] = 32
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {**AttributedKernel.presets["paper"], "paths": "count"}
    }

    paths: Literal["weighted", "count"] = parameter(
        "weighted",
        "Whether the shortest paths between two elements weigh 1 together, or 1 each as in the paper, "
        "which lets the longest paths of a braced structure swamp the rest.",
    )

    def features(self, graphs: Sequence[Graph]) -> list[Part]:
        """The graphs in parts, each small enough to be worked on at once."""
        from ienet_graphhopper.paths import survey_paths

        survey, starts = survey_paths(graphs), starts_of(list(map(len, graphs)))
        entries = np.add.reduceat(survey.lengths.sum(axis=1, dtype=np.int64), starts[:-1])
        return [
            Part(run, partial(self._table, graphs[run], survey.between(starts[run.start], starts[run.stop])))
            for run in cut_into_parts(entries)
        ]

    def kernel_block(self, rows: list[Part], columns: list[Part]) -> Floats:
        """k for every row and column."""
        return self.kernel_wanted(rows, columns, None)

    def kernel_wanted(self, rows: list[Part], columns: list[Part], wanted: Mask | None) -> Floats:
        """k where it is wanted, and elsewhere some of its terms."""
        from ienet_graphhopper.sweep import inner_products

        if len(rows) == len(columns) == 1:
            return inner_products(rows[0].table(), columns[0].table(), wanted, below=rows is not columns)
        values = np.zeros((rows[-1].graphs.stop, columns[-1].graphs.stop))
        for place, row in enumerate(rows):
            table = row.table()
            for column in columns[place if rows is columns else 0 :]:
                own = None if wanted is None else wanted[row.graphs, column.graphs]
                values[row.graphs, column.graphs] = inner_products(
                    table, table if column is row else column.table(), own, below=column is not row
                )
        return values

    def kernel_diagonal(self, features: list[Part]) -> Floats:
        """k(G, G) for each graph."""
        from ienet_graphhopper.sweep import inner_products

        def diagonal(table: "Table") -> Floats:
            return inner_products(table, table, below=False, above=False).diagonal()

        return np.concatenate([diagonal(part.table()) for part in features])

    def kernel_shares(self, features: list[Part]) -> Floats | None:
        """One part, wherever the node kernel is an inner product."""
        return np.ones(1) if self.scaling == "log" else None

    def node_terms(self, a: Graph, b: Graph) -> Floats:
        """For each node v of `a`, the sum of <M_v, M_w> k_node(v, w) over the nodes w of `b`."""
        from ienet_graphhopper.paths import survey_paths
        from ienet_graphhopper.sweep import inner_products

        nodes = self._table([a], survey_paths([a]), by_node=True)
        return inner_products(nodes, self.features([b])[0].table())[:, 0].clip(min=0)

    def gram(self, rows: Sequence[Graph], columns: Sequence[Graph] | None = None) -> Floats:
        """The kernel itself, not normalised, for every row and column; by default the columns are the rows."""
        values, scale = super().gram(rows, columns), COUNT_UNIT**2 if self.paths == "count" else 1.0
        if values.max() > np.finfo(np.float64).max * scale:
            raise IenetError("the kernel is too large for a floating-point number; use paths=weighted")
        return values / scale

    def _table(self, graphs: Sequence[Graph], survey: "Survey", *, by_node: bool = False) -> "Table":
        from ienet_graphhopper.table import make_table

        stack = Stack.of(graphs)
        owners = np.arange(len(stack.owners)) if by_node else stack.owners
        unit = COUNT_UNIT if self.paths == "count" else None
        return make_table(stack, owners, self.node_attributes(graphs), survey, unit)
