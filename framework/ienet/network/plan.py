"""Which blocks an update must score, in an order that any process can work out again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from ienet.network.roster import Role, Wants
from ienet.plugin import Algorithm
from ienet.scoring import Chunk, Representation, cut_into_chunks


class Plan:
    """The graphs in a row, those with lists to write first, cut into chunks of one role each.

    First each chunk meets itself, since graphs of like size give the edges that are hardest to displace. Then each in
    turn meets the later ones, so a pair is scored once, and a list is complete when its turn ends.
    """

    def __init__(
        self, algorithm: Algorithm, roles: Mapping[Role, Sequence[str]], graphs: Mapping[str, Representation]
    ) -> None:
        self.keys: list[str] = []
        self.roles: list[Role] = []
        self.chunks: dict[Role, list[Chunk]] = defaultdict(list)
        for role, group in roles.items():
            # Blocks of graphs of like size waste the least on padding. Lists are written during the slow, last ones.
            keys = sorted(group, key=lambda key: len(graphs[key].graph.labels))
            self._add(role, keys, cut_into_chunks(algorithm, [graphs[key] for key in keys]))
        self.owners = sum(len(group) for role, group in roles.items() if role.wants != Wants.NOTHING)
        """How many graphs have a list to write."""
        self.beginners = sum(len(group) for role, group in roles.items() if role.wants == Wants.ALL)
        """How many of those, the first, have no list yet."""

    def _add(self, role: Role, keys: Sequence[str], chunks: list[Chunk]) -> None:
        for chunk in chunks:
            start = len(self.keys)
            self.keys += [keys[index] for index in chunk.indices.tolist()]
            self.roles += [role] * len(chunk.members)
            self.chunks[role].append(Chunk(chunk.algorithm, chunk.members, np.arange(start, len(self.keys))))

    def _partners(self, role: Role) -> list[Role]:
        return [other for other in self.chunks if other >= role and (role.needs(other) or other.needs(role))]

    def all_chunks(self) -> list[Chunk]:
        """The chunks of every role, in the order of `keys`."""
        return [chunk for chunks in self.chunks.values() for chunk in chunks]

    def pairs(self) -> Iterator[tuple[Chunk, Chunk]]:
        """The blocks to score."""
        for role, chunks in self.chunks.items():
            if role.needs(role):
                yield from zip(chunks, chunks, strict=True)
        for role, chunks in self.chunks.items():
            partners = self._partners(role)
            for (place, chunk), other in product(enumerate(chunks), partners):
                yield from ((chunk, partner) for partner in self.chunks[other][place + 1 if other == role else 0 :])

    def size(self) -> int:
        """How many scores the blocks hold."""
        sizes = {role: [len(chunk.members) for chunk in chunks] for role, chunks in self.chunks.items()}
        return sum(
            (sum(own) ** 2 + sum(size**2 for size in own)) // 2 if other == role else sum(own) * sum(sizes[other])
            for role, own in sizes.items()
            for other in self._partners(role)
        )
