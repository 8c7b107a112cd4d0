"""Areas of cross-sections. A wall too thick for its section fills it, so no area is negative."""

import math
from functools import lru_cache

SOLID = math.inf
"""The wall thickness of a section that is not hollow."""

# Half the depth of a NACA four- or five-digit aerofoil of unit chord and depth, as (coefficient, power of x).
_NACA_TERMS = ((1.4845, 0.5), (-0.63, 1.0), (-1.758, 2.0), (1.4215, 3.0), (-0.5075, 4.0))
_NACA_FULLNESS = 2 * sum(coefficient / (power + 1) for coefficient, power in _NACA_TERMS)
_AEROFOIL_STATIONS = 200


def rectangle(width: float, height: float, wall: float = SOLID) -> float:
    """A bar or a box section."""
    if 2 * wall >= width or 2 * wall >= height:
        return width * height
    return 2 * wall * (width + height - 2 * wall)


def circle(radius: float, wall: float = SOLID) -> float:
    """A rod or a tube, by its outer radius."""
    return math.pi * (radius * radius if wall >= radius else wall * (2 * radius - wall))


def aerofoil(chord: float, depth: float, wall: float = SOLID) -> float:
    """A NACA aerofoil. Camber bends the section and changes its area very little, so it is ignored."""
    if 2 * wall >= depth:
        return _NACA_FULLNESS * chord * depth
    return chord * chord * _aerofoil_skin(depth / chord, wall / chord)


@lru_cache(maxsize=256)
def _aerofoil_skin(depth: float, wall: float) -> float:
    """The area within `wall` of the outline, at unit chord. The hollow lies under every tangent, moved in by `wall`."""
    import numpy as np

    edges = np.linspace(0, 1, _AEROFOIL_STATIONS + 1) ** 2
    x = (edges[1:] + edges[:-1]) / 2
    outline = depth * sum(coefficient * x**power for coefficient, power in _NACA_TERMS)
    slope = depth * sum(coefficient * power * x ** (power - 1) for coefficient, power in _NACA_TERMS)
    tangents = outline - wall * np.hypot(1, slope) + slope * (x[:, None] - x)
    return float(2 * np.diff(edges) @ (outline - tangents.min(axis=1).clip(min=0)))


def two_flanges(width: float, height: float, web: float, flange: float) -> float:
    """An I-beam or a channel."""
    return one_flange(width, height, web, 2 * flange)


def one_flange(width: float, height: float, web: float, flange: float) -> float:
    """A T-beam."""
    flange = min(flange, height)
    return width * flange + min(web, width) * (height - flange)


def lettered_i_beam(d: float, h: float, s: float, b: float, t: float) -> float:
    """An I-beam of schema 1.1, which does not say what its letters mean, and handbooks differ.

    The greater of `d` and `h` is the whole height. The flanges are `t` thick and the web `s`, as in European section
    tables, unless `d` is the greater and `s` better fits the gap between the two, as in American handbooks.
    """
    if d > h and abs(d - h - 2 * s) < abs(d - h - 2 * t):
        s, t = t, s
    return two_flanges(b, max(d, h), s, t)


def angle(width: float, height: float, thickness: float, opening: float) -> float:
    """An L-beam whose legs, measured on the outside, meet at `opening` radians."""
    shorter = min(width, height)
    thickness = min(thickness, shorter)
    return thickness * (width + height - min(thickness / math.tan(opening / 2), shorter))


def trapezium(height: float, base: float, top: float) -> float:
    """A Y-, YE- or M-beam, of which the schema gives only the outline."""
    return height * (base + top) / 2


def trough(height: float, base: float, top: float, opening: float) -> float:
    """A U- or UM-beam whose floor and walls are all as thick as the walls are at the top."""
    wall = (top - opening) / 2
    if not 0 < wall < height or opening == 0:
        return trapezium(height, base, top)
    floor = base + (top - base) * wall / height - 2 * wall
    # Where the walls meet above the floor, the hollow is a triangle.
    hollow = (height - wall) * (opening + floor if floor >= 0 else opening * opening / (opening - floor)) / 2
    return trapezium(height, base, top) - hollow
