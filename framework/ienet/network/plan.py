"""Which blocks an update must score, in an order that any process can work out again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ienet.network.roster import Role, Wants
from ienet.plugin import Algorithm
from ienet.scoring import Chunk, Profiler, Representation, cut_into_chunks

LARGE_FROM = 512
"""How many scores a plan must have for each graph, for ceilings to be worth their cost."""
NEAR_FOR_EACH_EDGE = 6


class Meeting(NamedTuple):
    """A block to score."""

    rows: Chunk
    columns: Chunk
    complete: int
    """How many of the first graphs have no part in it, or in any later one."""


class Plan:
    """The graphs in a row, those with lists to write first, cut into chunks of one role each.

    First each chunk meets itself and any that are near, since graphs of like size give the edges that are hardest to
    displace. Then each in turn meets the later ones, so no pair comes twice, and a list is complete after its turn.
    """

    def __init__(
        self,
        algorithm: Algorithm,
        roles: Mapping[Role, Sequence[str]],
        graphs: Mapping[str, Representation],
        room: int,
        profiler: Profiler | None = None,
    ) -> None:
        self.keys: list[str] = []
        self.roles: list[Role] = []
        self.chunks: dict[Role, list[Chunk]] = defaultdict(list)
        for role, group in roles.items():
            # Blocks of graphs of like size waste the least on padding. Lists are written during the slow, last ones.
            keys = sorted(group, key=lambda key: len(graphs[key].graph.labels))
            self._add(role, keys, cut_into_chunks(algorithm, [graphs[key] for key in keys]), profiler)
        self.owners = sum(len(group) for role, group in roles.items() if role.wants != Wants.NOTHING)
        """How many graphs have a list to write."""
        self.beginners = sum(len(group) for role, group in roles.items() if role.wants == Wants.ALL)
        """How many of those, the first, have no list yet."""
        near = NEAR_FOR_EACH_EDGE * room
        self.is_selective = self.size() >= LARGE_FROM * len(self.keys) and near < len(self.keys)
        """Whether so few of its scores are kept that it pays to pass over pairs by their ceilings."""
        self.reach = near * len(self.all_chunks()) // (2 * len(self.keys)) if self.is_selective else 0
        """How many chunks to either side are near."""

    def _add(self, role: Role, keys: Sequence[str], chunks: list[Chunk], profiler: Profiler | None) -> None:
        for chunk in chunks:
            start = len(self.keys)
            self.keys += [keys[index] for index in chunk.indices.tolist()]
            self.roles += [role] * len(chunk.members)
            self.chunks[role].append(Chunk(chunk.algorithm, chunk.members, np.arange(start, len(self.keys)), profiler))

    def _partners(self, role: Role) -> list[Role]:
        return [other for other in self.chunks if other >= role and (role.needs(other) or other.needs(role))]

    def needs(self, owners: Chunk, others: Chunk) -> bool:
        """Whether the lists of one chunk need its scores against the other."""
        return self.roles[int(owners.indices[0])].needs(self.roles[int(others.indices[0])])

    def all_chunks(self) -> list[Chunk]:
        """The chunks of every role, in the order of `keys`."""
        return [chunk for chunks in self.chunks.values() for chunk in chunks]

    def meetings(self) -> Iterator[Meeting]:
        """The blocks to score."""
        for distance, (role, chunks) in product(range(self.reach + 1), self.chunks.items()):
            if role.needs(role):
                yield from (Meeting(*pair, 0) for pair in zip(chunks, chunks[distance:], strict=False))
        for role, chunks in self.chunks.items():
            partners = self._partners(role)
            for (place, chunk), other in product(enumerate(chunks), partners):
                later = self.chunks[other][place + 1 + self.reach if other == role else 0 :]
                yield from (Meeting(chunk, partner, int(chunk.indices[0])) for partner in later)

    def size(self) -> int:
        """How many scores the blocks hold."""
        sizes = {role: [len(chunk.members) for chunk in chunks] for role, chunks in self.chunks.items()}
        return sum(
            (sum(own) ** 2 + sum(size**2 for size in own)) // 2 if other == role else sum(own) * sum(sizes[other])
            for role, own in sizes.items()
            for other in self._partners(role)
        )
