"""Averages that do not depend on the order of what is averaged."""

from collections.abc import Iterable, Sequence
from math import fsum

from ienet.plugin import Point

# A set of directions has a main one only if it outweighs the next by this factor.
_CLEAR_LEAD = 1.001


def mean(values: Sequence[float | None], weights: Sequence[float]) -> float | None:
    """The weighted mean of the values that are known."""
    known = [(value, weight) for value, weight in zip(values, weights, strict=True) if value is not None]
    if len({value for value, _ in known}) <= 1:
        return known[0][0] if known else None
    return fsum(value * weight for value, weight in known) / fsum(weight for _, weight in known)


def centre(points: Iterable[Point | None]) -> Point | None:
    """The mean of the known points, each counted once however often it is repeated."""
    distinct = {point for point in points if point is not None}
    if len(distinct) <= 1:
        return distinct.pop() if distinct else None
    xs, ys, zs = zip(*distinct, strict=True)
    return (fsum(xs) / len(xs), fsum(ys) / len(xs), fsum(zs) / len(xs))


def main_direction(vectors: Sequence[Point | None], weights: Sequence[float]) -> Point | None:
    """The unit vector that the known vectors lie along most, forwards or backwards; None if there is no one such."""
    import numpy as np

    known = sorted((*vector, weight) for vector, weight in zip(vectors, weights, strict=True) if vector is not None)
    if not known:
        return None
    table = np.array(known)
    spreads, directions = np.linalg.eigh(table[:, :3].T * table[:, 3] @ table[:, :3])
    if not spreads[2] > _CLEAR_LEAD * spreads[1]:
        return None
    x, y, z = directions[:, 2].tolist()
    return (x, y, z)
