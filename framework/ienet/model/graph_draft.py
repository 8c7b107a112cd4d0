"""What an algorithm reads of one model, as plain values."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain, combinations, repeat
from math import comb
from operator import attrgetter
from typing import NamedTuple, Self

from ienet.model.model import GROUND, Element, MaterialProperties, Model, Relationship
from ienet.model.reads import Reads, normal_labels

_members = attrgetter("members")


class GraphDraft(NamedTuple):
    """A graph before its arrays are made and its gaps are filled, which is far quicker for many graphs at once."""

    names: tuple[str, ...]
    sources: tuple[tuple[str, ...], ...]
    labels: tuple[str, ...]
    ground: bytes
    members: tuple[int, ...]
    """The nodes of one relationship after another."""
    member_counts: tuple[int, ...]
    edge_labels: tuple[str, ...] | None
    """For the distinct edges, in order of their lower node and then their higher one."""
    volumes: tuple[float | None, ...]
    properties: tuple[MaterialProperties, ...]
    unitless: bool

    @classmethod
    def of(cls, model: Model, reads: Reads) -> Self:
        """A node for each element, to be joined to every other member of its relationships."""
        names, contexts, sources, _, _, volumes, properties, _, _ = zip(*model.elements, strict=True)
        index = dict(zip(names, range(len(names)), strict=True))
        joined = list(map(_members, model.relationships))
        return cls(
            names,
            sources,
            contexts if reads.labels == "context" else _labels(model.elements, normal_labels(reads.labels)),
            bytes([context == GROUND for context in contexts]),
            tuple(map(index.__getitem__, chain.from_iterable(joined))),
            tuple(map(len, joined)),
            _edge_labels(model.relationships, index) if reads.joints else None,
            volumes if reads.size else (),
            properties if reads.material else (),
            model.unitless_lengths and reads.size,
        )

    def size(self) -> int:
        """How many nodes and edges it has, counting any edge that is repeated."""
        return len(self.names) + sum(map(comb, self.member_counts, repeat(2)))

    def without_names(self) -> Hashable:
        """Equal only for drafts of one graph, with its nodes in one order."""
        return self[2:]


def _labels(elements: Sequence[Element], choice: str) -> tuple[str, ...]:
    if choice == "none":
        return ("",) * len(elements)
    parts = [attrgetter(part) for part in choice.split(",")]
    return tuple(GROUND if element.is_ground else " | ".join(part(element) for part in parts) for element in elements)


def _edge_labels(relationships: Sequence[Relationship], index: dict[str, int]) -> tuple[str, ...]:
    kinds: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for relationship in relationships:
        ends = sorted(
            (index[member], f"{relationship.type}: {nature}" if nature else relationship.type)
            for member, nature in zip(relationship.members, relationship.natures, strict=True)
        )
        for (first, first_kind), (second, second_kind) in combinations(ends, 2):
            kinds[first, second].update((first_kind, second_kind))
    return tuple("; ".join(sorted(kinds[pair])) for pair in sorted(kinds))
