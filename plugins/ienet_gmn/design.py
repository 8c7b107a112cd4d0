"""The sizes and vocabulary of one network, which its weights file records."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import IenetError, Weights
from ienet_gmn.encoding import QUANTITIES, Vocabulary

FORMAT_VERSION = 1
MOST_STEPS = 50


@dataclass(frozen=True)
class Design:
    """All of a network but its arrays."""

    vocabulary: Vocabulary
    node_state: int
    graph_vector: int
    steps: int
    natures: bool
    half_distance: float = 1.0
    """The squared distance that scores 0.5."""

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each array. As in Li et al., a message is twice as long as a node state."""
        state, vector = self.node_state, self.graph_vector
        return {
            "labels": (len(self.vocabulary.labels), state),
            "numbers": (2 * len(self.vocabulary.centres), state),
            "receiver": (state, 2 * state),
            "sender": (state, 2 * state),
            "relationships": (max(1, len(self.vocabulary.relationships)), 2 * state),
            "update_input": (3 * state, 3 * state),
            "update_state": (state, 3 * state),
            "update_bias": (3 * state,),
            "readout": (state, 2 * vector),
            "readout_bias": (2 * vector,),
            "graph": (vector, vector),
        }

    def random_arrays(self, rng: np.random.Generator) -> dict[str, NDArray[np.float32]]:
        """Arrays to start from. Graph vectors are sums over nodes, so they start small."""
        arrays = {}
        for name, shape in self.shapes().items():
            spread = 1 / math.sqrt(max(1, shape[0]))
            spread = {"labels": 1.0, "relationships": 0.5, "graph": 0.1 * spread}.get(name, spread)
            arrays[name] = rng.normal(0, spread if len(shape) == 2 else 0, shape).astype(np.float32)
        return arrays

    def similarity(self, squared_distances: NDArray[Any]) -> NDArray[np.float64]:
        """1 / (1 + d^2 / half_distance). An exponential would round all distant pairs to 0 and lose their order."""
        return 1 / (1 + squared_distances.astype(np.float64) / self.half_distance)

    def settings(self) -> dict[str, Any]:
        """This design as JSON values, for the weights' settings."""
        return {"network": {"format": FORMAT_VERSION, **asdict(self)}}

    @classmethod
    def of(cls, weights: Weights) -> Self:
        """The design that the weights record, checked against their arrays."""
        try:
            fields = dict(weights.settings["network"])
            if (version := fields.pop("format")) != FORMAT_VERSION:
                raise IenetError(f"these weights are from a newer gmn (network format {version}); upgrade ienet")
            design = cls(Vocabulary(**fields.pop("vocabulary")), **fields)
            fault = design._fault(weights)
        except (KeyError, TypeError, ValueError):
            fault = "their settings do not describe a network"
        if fault:
            raise IenetError(f"these weights are damaged: {fault}")
        return design

    def _fault(self, weights: Weights) -> str | None:
        are_steps = isinstance(self.steps, int) and 1 <= self.steps <= MOST_STEPS
        are_centres = np.array(self.vocabulary.centres, dtype=float).shape in ((0,), (len(QUANTITIES),))
        if not (are_steps and are_centres and 0 < self.half_distance < math.inf):
            raise ValueError
        for name, shape in self.shapes().items():
            array = weights.arrays.get(name)
            if array is None:
                return f"the array {name!r} is missing"
            if array.shape != shape or array.dtype != np.float32:
                return f"the array {name!r} is {array.dtype} {array.shape}, and should be float32 {shape}"
            if not np.isfinite(array).all():
                return f"the array {name!r} holds values that are not finite"
        return None
