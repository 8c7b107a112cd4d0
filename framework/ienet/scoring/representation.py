"""A structure as one algorithm sees it, and what two structures can be compared on."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, Self

from ienet.model.graph import Graph
from ienet.model.model import MATERIAL_PROPERTIES
from ienet.model.reads import MATERIAL, SIZE, Reads

LeftOut = tuple[str, ...]
"""What a pair was not compared on: ``size``, ``material``, single material properties, or rules such as ``piers``."""


class Coverage(NamedTuple):
    """What a model describes. All pairs between two coverages leave out the same things."""

    lengths: str
    """``metric``, ``unitless``, or empty text where there are no volumes."""
    properties: tuple[str, ...]
    applied: tuple[str, ...]
    """The rules that needed optional data, had it, and changed the model."""
    undecided: tuple[str, ...]

    def left_out(self, other: "Coverage", reads: Reads) -> LeftOut:
        """What the algorithm would read, but the two models do not both describe."""
        aspects = []
        if reads.size and not (self.lengths and self.lengths == other.lengths):
            aspects.append(SIZE)
        if reads.material:
            lacking = [
                name for name in MATERIAL_PROPERTIES if name not in self.properties or name not in other.properties
            ]
            aspects += [MATERIAL] if len(lacking) == len(MATERIAL_PROPERTIES) else lacking
        rules = (set(self.applied) & set(other.undecided)) | (set(other.applied) & set(self.undecided))
        return (*aspects, *sorted(rules))


@dataclass(frozen=True, eq=False)
class Representation:
    """Every graph that one structure can be scored as. Equal keys give equal scores against anything."""

    graph: Graph
    undecided: tuple[str, ...] = ()
    alternatives: Mapping[tuple[str, ...], Graph] = field(default_factory=dict)
    """The graph when reduced without the named rules, for comparing with models on which those are undecided."""

    @property
    def coverage(self) -> Coverage:
        """What the structure describes."""
        graph = self.graph
        lengths = "" if graph.volumes is None else "unitless" if graph.unitless else "metric"
        applied = max(self.alternatives, key=len) if self.alternatives else ()
        return Coverage(lengths, graph.known_properties, applied, self.undecided)

    def graph_without(self, left_out: Collection[str]) -> Graph:
        """The graph to score when these aspects are left out."""
        if not left_out:
            return self.graph
        skipped_rules = tuple(rule for rule in self.coverage.applied if rule in left_out)
        return self.alternatives.get(skipped_rules, self.graph).without(left_out)

    def without(self, aspects: Collection[str]) -> "Representation":
        """The same for an algorithm that does not read these of ``size`` and ``material``."""
        return self._with_each_graph(lambda graph: graph.without(aspects))

    def canonical(self) -> "Representation":
        """The same, with every graph in canonical order."""
        return self._with_each_graph(Graph.canonical)

    def _with_each_graph(self, change: Callable[[Graph], Graph]) -> "Representation":
        alternatives = {rules: change(graph) for rules, graph in self.alternatives.items()}
        return Representation(change(self.graph), self.undecided, alternatives)

    @cached_property
    def key(self) -> str:
        """The graph key: shared by the structures that are identical in all that the algorithm reads."""
        parts = [self.graph.key, self.undecided, [(rules, graph.key) for rules, graph in self.alternatives.items()]]
        return blake2b(repr(parts).encode(), digest_size=16).hexdigest()

    def to_record(self) -> dict[str, Any]:
        """Plain values for storing, which depend on the key alone."""
        alternatives = [
            {"without": list(rules), "graph": graph.to_bytes()} for rules, graph in self.alternatives.items()
        ]
        return {"graph": self.graph.to_bytes(), "undecided": list(self.undecided), "alternatives": alternatives}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """What `to_record` described, in canonical order and without element names."""
        alternatives = {tuple(other["without"]): Graph.from_bytes(other["graph"]) for other in record["alternatives"]}
        return cls(Graph.from_bytes(record["graph"]), tuple(record["undecided"]), alternatives)
