"""The `random-walk` algorithm."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Context
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ienet.plugin import AttributedKernel, Floats, Graph, IenetError, Mask, Reads, parameter

if TYPE_CHECKING:
    from ienet_random_walk.quotients import Quotients

SAFE = 1 - 1e-6
"""The most that lambda rho(A) rho(B) may be. The series diverges at 1."""


class RandomWalk(AttributedKernel):
    """Counts the walks that two structures share, weighted by how alike the elements along them are.

    With D the diagonal matrix of k_node over all pairs of nodes, A and B the adjacency matrices and
    W = D (A kron B) D, k(G, H) is the sum of D plus, for every n from 1, lambda^n times the sum of W^n.
    lambda is `decay` / (rho(A) rho(B)), where rho is the spectral radius, at least 1.

    Borgwardt et al., "Protein function prediction via graph kernels", Bioinformatics 21 (2005).
    """

    name: ClassVar[str] = "random-walk"
    block_size: ClassVar[int] = 128
    pivots: ClassVar[int] = 32

    decay: float = parameter(0.5, "How much each further step of a walk counts.", minimum=0, maximum=0.999)
    fixed_lambda: float | None = parameter(
        None,
        "One weight for every step of every pair, as in the paper, in place of decay. Too large a one is refused.",
        minimum=0,
    )
    joints: bool = parameter(False, "Whether relationships must match in type and nature.")

    def reads(self) -> Reads:
        """Labels and the chosen attributes, and joints if asked."""
        return replace(super().reads(), joints=self.joints)

    def features(self, graphs: Sequence[Graph]) -> "Quotients":
        """The graphs, with nodes that no walk can tell apart merged."""
        from ienet_random_walk.quotients import make_quotients

        return make_quotients(graphs, self.node_attributes(graphs))

    def kernel_block(self, rows: "Quotients", columns: "Quotients") -> Floats:
        """k for every row and column."""
        wanted = np.ones((len(rows.radii), len(columns.radii)), bool)
        return self.kernel_wanted(rows, columns, np.triu(wanted) if rows is columns else wanted)

    def kernel_wanted(self, rows: "Quotients", columns: "Quotients", wanted: Mask) -> Floats:
        """k where it is wanted, and else 0."""
        from ienet_random_walk.walks import walk_sums

        radius = max(rows.radii.max(), columns.radii.max())
        if self._diverges(radius):
            safe = Context(prec=4, rounding=ROUND_DOWN).create_decimal(SAFE / radius**2)
            raise IenetError(
                f"fixed_lambda={self.fixed_lambda:g} can make the sum over walks diverge; "
                f"the largest safe value here is {safe:f}"
            )
        values, pairs = np.zeros(wanted.shape), np.divmod(np.flatnonzero(wanted), wanted.shape[1])
        values[pairs] = walk_sums(rows, columns, pairs, self._lambdas(rows.radii[pairs[0]], columns.radii[pairs[1]]))
        return values

    def kernel_diagonal(self, features: "Quotients") -> Floats:
        """k(G, G) for each graph."""
        from ienet_random_walk.walks import walk_sums

        # A graph that would diverge is refused with each partner, so that the value advised is safe for both.
        lambdas = np.where(self._diverges(features.radii), 0, self._lambdas(features.radii, features.radii))
        graphs = np.arange(len(lambdas))
        return walk_sums(features, features, (graphs, graphs), lambdas)

    def kernel_shares(self, features: "Quotients") -> Floats | None:
        """One part, wherever the node kernel is an inner product and no pair can diverge."""
        return np.ones(1) if self.scaling == "log" and self.fixed_lambda is None else None

    def node_terms(self, a: Graph, b: Graph) -> Floats:
        """For each node of `a`, the sum over the walks that start there."""
        from ienet_random_walk.walks import walk_sums_by_node

        first, second = self.features([a]), self.features([b])
        return walk_sums_by_node(first, second, self._lambdas(first.radii, second.radii).item())

    def _lambdas(self, row_radii: Floats, column_radii: Floats) -> Floats:
        if self.fixed_lambda is not None:
            return np.full(len(row_radii), self.fixed_lambda)
        lambdas: Floats = self.decay / (np.maximum(row_radii, 1) * np.maximum(column_radii, 1))
        return lambdas

    def _diverges(self, radii: Any) -> Any:
        return (self.fixed_lambda or 0) * radii**2 > SAFE
