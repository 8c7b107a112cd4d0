"""Cross-sections as rings of (up, across) points, whose bounding box has a corner at the origin."""

from collections.abc import Callable
from math import cos, sin

import numpy as np

from ienet.model.graph import Floats

ROUND_POINTS = 16
AEROFOIL_POINTS = 32
Measure = Callable[[str], float]
"""The size of the dimension of a given name."""


def outline(shape: str, size: Measure, opening: float) -> list[Floats]:
    """The convex parts of a section. `opening` is the angle between the legs of an L-beam."""
    if shape in ("cylinder", "circular"):
        return [circle(size("radius"), ROUND_POINTS)]
    if shape == "lettered i-beam":
        return _flanged("i-beam", max(size("d"), size("h")), size("b"), size("s"), size("t"))
    height = size("height")
    if shape in ("i-beam", "t-beam", "c-beam"):
        return _flanged(shape, height, size("width"), size("webThickness"), size("flangeThickness"))
    if shape == "l-beam":
        return _angle(height, size("width"), size("thickness"), opening)
    if shape in ("u-beam", "um-beam"):
        return _trough(height, size("baseWidth"), size("topWidth"), size("openingWidth"))
    if shape in ("y-beam", "ye-beam", "m-beam"):
        return _trough(height, size("baseWidth"), size("topWidth"), 0)
    return [strip(0, height, 0, size("width"))]


def strip(bottom: float, top: float, left: float, right: float) -> Floats:
    """A rectangle."""
    return np.array([(bottom, left), (bottom, right), (top, right), (top, left)], np.float64)


def circle(radius: float, points: int) -> Floats:
    """A circle, starting where an aerofoil's trailing edge would be."""
    angles = np.arange(points) * (2 * np.pi / points)
    ring: Floats = radius * (1 + np.stack([np.sin(angles), np.cos(angles)], axis=1))
    return ring


def dense_rectangle(height: float, width: float) -> Floats:
    """A rectangle with a point for each of an aerofoil's, so that one can blend into the other."""
    spokes = circle(1, AEROFOIL_POINTS) - 1
    ring: Floats = (1 + spokes / np.abs(spokes).max(axis=1, keepdims=True)) * (height / 2, width / 2)
    return ring


def aerofoil(digits: str, chord: float, twist: float) -> Floats:
    """A NACA aerofoil, leading edge first along the chord. A five-digit one is given a four-digit one's camber line."""
    thickness = int(digits[-2:]) / 100
    if len(digits) == 4:
        camber, crest = int(digits[0]) / 100, int(digits[1]) / 10
    else:
        camber, crest = int(digits[0]) * 0.009, int(digits[1]) / 20
    side, x = (circle(0.5, AEROFOIL_POINTS) - (0.5, 0)).T
    half = 5 * thickness * (0.2969 * np.sqrt(x) - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1036 * x**4)
    mean = camber * (1 - ((x - crest) / np.where(x < crest, crest, 1 - crest)) ** 2) if crest else 0
    ring = chord * np.stack([mean + np.sign(side) * half, x], axis=1)
    ring -= ring.min(axis=0)
    middle = ring.max(axis=0) / 2
    twisted: Floats = middle + (ring - middle) @ np.array([(cos(twist), sin(twist)), (-sin(twist), cos(twist))])
    return twisted


def hollow(ring: Floats, wall: float) -> Floats:
    """The inside of a wall: exact for rectangles and circles, and near enough to look at for the rest."""
    low, high = ring.min(axis=0), ring.max(axis=0)
    shrinking = (1 - 2 * wall / (high - low).clip(min=1e-300)).clip(min=0)
    inner: Floats = (low + high) / 2 + (ring - (low + high) / 2) * shrinking
    return inner


def _flanged(shape: str, height: float, width: float, web: float, flange: float) -> list[Floats]:
    web, flange = min(web, width), min(flange, height if shape == "t-beam" else height / 2)
    left = 0 if shape == "c-beam" else (width - web) / 2
    lower = [] if shape == "t-beam" else [strip(0, flange, 0, width)]
    return [
        *lower,
        strip(flange * len(lower), height - flange, left, left + web),
        strip(height - flange, height, 0, width),
    ]


def _angle(height: float, width: float, thickness: float, opening: float) -> list[Floats]:
    along, inward = np.array([sin(opening), cos(opening)]), np.array([-cos(opening), sin(opening)])
    leg = np.array([(0, 0), thickness * inward, thickness * inward + height * along, height * along])
    parts = [strip(0, thickness, 0, width), leg]
    return [part - np.concatenate(parts).min(axis=0) for part in parts]


def _trough(height: float, base: float, top: float, opening: float) -> list[Floats]:
    """A trapezium, less a channel that leaves its floor and walls equally thick."""
    middle, wall = max(base, top) / 2, (top - opening) / 2
    if opening == 0 or not 0 < wall < height:
        parts = [[(0, -base / 2), (0, base / 2), (height, top / 2), (height, -top / 2)]]
    else:
        floor = (base + (top - base) * wall / height) / 2
        side = [(wall, floor), (height, top / 2), (height, opening / 2), (wall, max(floor - wall, 0))]
        bottom = [(0, -base / 2), (0, base / 2), (wall, floor), (wall, -floor)]
        parts = [bottom, side, [(up, -across) for up, across in side]]
    return [np.array(part, np.float64) + np.array([0, middle]) for part in parts]
