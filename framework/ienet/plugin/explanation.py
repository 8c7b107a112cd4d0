"""What an algorithm can say about why two graphs score as they do."""

from dataclasses import dataclass
from typing import NamedTuple

from ienet.model.graph import Floats


class Step(NamedTuple):
    """One rung of a ladder: the score when only some attributes are read."""

    name: str
    similarity: float


class Match(NamedTuple):
    """A node of the first graph that goes with a node of the second, and how strongly (0 to 1)."""

    a: int
    b: int
    weight: float = 1.0


@dataclass(frozen=True)
class Explanation:
    """The reasons for a score. Every part is optional; nodes are indices into the graphs that were explained."""

    ladder: tuple[Step, ...] = ()
    shares: tuple[Floats, Floats] | None = None
    """For each graph, every node's share of the score. Each array sums to the score."""
    matches: tuple[Match, ...] = ()
    notes: tuple[str, ...] = ()
