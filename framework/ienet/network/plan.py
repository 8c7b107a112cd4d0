"""Which blocks an update must score, in an order that any process can work out again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from ienet.plugin import Algorithm
from ienet.scoring import Chunk, Representation, cut_into_chunks


class Wants(IntEnum):
    """What a graph's list of edges lacks."""

    ALL = 0
    NEW = 1
    NOTHING = 2


class Offers(IntEnum):
    """What a graph is to the lists of others."""

    NEW = 0
    SETTLED = 1
    NOTHING = 2


class Role(NamedTuple):
    """A graph's part in an update."""

    wants: Wants
    offers: Offers

    def needs(self, other: "Role") -> bool:
        """Whether a graph in this role needs its score against one in the other."""
        if self.wants == Wants.ALL:
            return other.offers != Offers.NOTHING
        return self.wants == Wants.NEW and other.offers == Offers.NEW


def taking_part(roles: Mapping[str, Role]) -> dict[str, Role]:
    """The graphs that have a list to be written, or are needed by one that has."""
    kinds = set(roles.values())
    active = {role for role in kinds if role.wants == Wants.ALL}
    active |= {role for a, b in product(kinds, kinds) if a.needs(b) for role in (a, b)}
    return {key: role for key, role in roles.items() if role in active}


class Plan:
    """The graphs in a row, those with lists to write first, cut into chunks of one role each.

    Each chunk meets itself and the later ones, so a pair is scored once, and a list is complete when its turn ends.
    """

    def __init__(self, algorithm: Algorithm, roles: Mapping[str, Role], graphs: Mapping[str, Representation]) -> None:
        self.keys: list[str] = []
        self.roles: list[Role] = []
        self.chunks: dict[Role, list[Chunk]] = defaultdict(list)
        by_role = defaultdict(list)
        # Blocks of graphs of like size waste the least on padding.
        for key in sorted(roles, key=lambda key: (len(graphs[key].graph), key)):
            by_role[roles[key]].append(key)
        for role, keys in sorted(by_role.items()):
            self._add(role, keys, cut_into_chunks(algorithm, [graphs[key] for key in keys]))
        self.owners = sum(role.wants != Wants.NOTHING for role in self.roles)
        """How many graphs have a list to write."""

    def _add(self, role: Role, keys: Sequence[str], chunks: list[Chunk]) -> None:
        # Keys are hashes, so this shuffles the chunks. In order of size, each would displace the edges to the last.
        for chunk in sorted(chunks, key=lambda chunk: keys[chunk.indices[0]]):
            start = len(self.keys)
            self.keys += [keys[index] for index in chunk.indices.tolist()]
            self.roles += [role] * len(chunk.members)
            self.chunks[role].append(Chunk(chunk.algorithm, chunk.members, np.arange(start, len(self.keys))))

    def _partners(self, role: Role) -> list[Role]:
        return [other for other in self.chunks if other >= role and (role.needs(other) or other.needs(role))]

    def pairs(self) -> Iterator[tuple[Chunk, Chunk]]:
        """The blocks to score."""
        for role, chunks in self.chunks.items():
            partners = self._partners(role)
            for (place, chunk), other in product(enumerate(chunks), partners):
                yield from ((chunk, partner) for partner in self.chunks[other][place if other == role else 0 :])

    def size(self) -> int:
        """How many scores the blocks hold."""
        sizes = {role: [len(chunk.members) for chunk in chunks] for role, chunks in self.chunks.items()}
        return sum(
            (sum(own) ** 2 + sum(size**2 for size in own)) // 2 if other == role else sum(own) * sum(sizes[other])
            for role, own in sizes.items()
            for other in self._partners(role)
        )
