"""Each graph's part in a round. They are held as columns, since a round that adds one graph must look at them all."""

from collections.abc import Iterator, Mapping, Set
from enum import IntEnum
from itertools import product, repeat
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ienet.model.filling import Mask
from ienet.model.graph import Floats
from ienet.store.network_contents import Summaries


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


class Roster(NamedTuple):
    """Some graphs, with what each wants and offers."""

    keys: NDArray[np.object_]
    wants: NDArray[np.int64]
    offers: NDArray[np.int64]
    cuts: Floats
    """The merit that an edge must reach to enter each one's list; minus infinity if that is not full."""

    def where(self, chosen: Mask) -> Self:
        """Only these graphs."""
        return type(self)(self.keys[chosen], self.wants[chosen], self.offers[chosen], self.cuts[chosen])

    def bands(self, most: int, begun: Mapping[str, int] | None) -> Iterator[Self]:
        """The graphs that take part in each sweep, which writes at `most` so many lists.

        The first may be one that was `begun` with these wants.
        """
        waiting = self.wants.copy()
        while (waiting != Wants.NOTHING).any():
            if begun:
                wants, begun = np.fromiter(map(begun.get, self.keys, repeat(Wants.NOTHING)), np.int64), None
            else:
                wants = waiting.copy()
                wants[np.argsort(waiting, kind="stable")[most:]] = Wants.NOTHING
            waiting[wants != Wants.NOTHING] = Wants.NOTHING
            yield self._replace(wants=wants)._taking_part()

    def by_role(self) -> dict[Role, list[str]]:
        """The keys, in an order that does not depend on which lists are stored."""
        return {role: sorted(self.keys[chosen]) for role, chosen in self._roles().items()}

    def _taking_part(self) -> Self:
        """The graphs that have a list to be written, or are needed by one that has."""
        roles, is_active = self._roles(), self.wants == Wants.ALL
        for a, b in product(roles, roles):
            if a.needs(b):
                is_active |= roles[a] | roles[b]
        return self.where(is_active)

    def _roles(self) -> dict[Role, Mask]:
        every = map(Role._make, product(Wants, Offers))
        masks = {role: (self.wants == role.wants) & (self.offers == role.offers) for role in every}
        return {role: mask for role, mask in masks.items() if mask.any()}


def draw_up(
    lists: Summaries, sources: Set[str], targets: Set[str], settled: Set[str], round: int
) -> tuple[Roster, Set[str]]:
    """The roster of a round, and the graphs that have a list but should not."""
    unlisted, strays = differences(sources, set(lists.graphs))
    only_sources, only_targets = differences(sources, targets)
    keys, new = lists.graphs + sorted({*unlisted, *(only_targets - strays)}), targets - settled

    def among(some: Set[str]) -> Mask:
        return np.fromiter(map(some.__contains__, keys), bool) if some else np.zeros(len(keys), bool)

    wants, offers = np.full(len(keys), Wants.ALL), np.where(among(new), Offers.NEW, Offers.SETTLED)
    wants[: len(lists.graphs)] = np.where((np.array(lists.rounds) != round) & bool(new), Wants.NEW, Wants.NOTHING)
    wants[among(only_targets | strays)] = Wants.NOTHING
    offers[among(only_sources | (strays - targets))] = Offers.NOTHING
    cuts = np.full(len(keys), -np.inf)
    cuts[: len(lists.cuts)] = np.nan_to_num(np.array(lists.cuts, float), nan=-np.inf)
    return Roster(np.array(keys, object), wants, offers, cuts), strays


def differences(first: Set[str], second: Set[str]) -> tuple[Set[str], Set[str]]:
    """What only the first has, and what only the second has. Their sizes often spare the second pass."""
    only_first = first - second
    return only_first, second - first if len(first) - len(only_first) < len(second) else set()
