"""Finding which of the points under a deck lie on one line across it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import chain, pairwise
from statistics import median

from ienet.plugin import Point

Spot = tuple[int, int]
"""A point in plan: how far across the deck, then how far along it."""
Line = list[Spot]

# A slope is the distance along the deck for each step across it, so a square line has slope 0.
MOST_SKEW = math.tan(math.radians(61))
"""Sixty degrees, and one more for rounded coordinates."""
_MOST_SKEW_OF_A_STEP = math.tan(math.radians(72))
_WIDTH_OF_A_LINE = 1 / math.pi
"""A share of the usual distance between columns. It is irrational, so that round figures never tie with it."""
_TWIN_GAP = 0.45
"""Under a half, which is what alternate columns of one evenly spaced pier would give."""
_STEEPEST_DECK = 0.3
_RESOLUTION = 1e10
"""Plans have a grid this many times finer than the model is large, which hides the noise of unit conversion."""
_SAMPLED_SPOTS = 8
_FARTHEST_PARTNERS = 24
_NEAREST_PARTNERS = 4
_SHORTLIST = 24


def lines_across(points: Sequence[Point], length_axis: Point) -> list[list[int]]:
    """The indices of the points, grouped in lines up to 60 degrees from square to the axis.

    It takes the direction that gives the fewest lines, the squarest on a tie. The schema does not say whether y or z is
    up, so both are tried where the axis allows.
    """
    plans = _plans(points, length_axis)
    wide = [plan for plan in plans if min(plan)[0] != max(plan)[0]]
    if wide:
        drawn = [(*_fewest_lines(sorted(set(plan))), plan) for plan in wide]
        lines, _, plan = min(drawn, key=lambda drawing: (len(drawing[0]), drawing[1]))
        line_of = {spot: line[0] for line in lines for spot in line}
        keys = [line_of[spot] for spot in plan]
    else:
        keys = plans[0]
    groups: dict[Spot, list[int]] = {}
    for index, key in enumerate(keys):
        groups.setdefault(key, []).append(index)
    return list(groups.values())


def _plans(points: Sequence[Point], length_axis: Point) -> list[list[Spot]]:
    """The points as seen from above, for each axis that could be up."""
    zoom = _RESOLUTION / max(max(map(abs, chain.from_iterable(points))), 1e-100)
    x, y, z = length_axis if max(length_axis, key=abs) > 0 else (-part for part in length_axis)
    alongs = [round((x * px + y * py + z * pz) * zoom) for px, py, pz in points]
    steepest = max(_STEEPEST_DECK, min(abs(y), abs(z)))
    plans = []
    for rise, (a, b, c) in ((y, (-z, 0.0, x)), (z, (-y, x, 0.0))):
        if abs(rise) <= steepest:
            stretch = zoom / math.hypot(a, b, c)
            acrosses = [round((a * px + b * py + c * pz) * stretch) for px, py, pz in points]
            plans.append(list(zip(acrosses, alongs, strict=True)))
    return plans


def _fewest_lines(spots: Line) -> tuple[list[Line], float]:
    """The lines through distinct, sorted spots, and how skew they are."""
    square: defaultdict[int, Line] = defaultdict(list)
    for spot in spots:
        square[spot[1]].append(spot)
    if all(len(line) > 1 for line in square.values()):
        # Exactly square lines account for every column. Allowing for rounding could only confuse close piers.
        lines = [square[along] for along in sorted(square)]
        apart = not any(_runs_across(sorted(first + second)) for first, second in pairwise(lines))
        return (lines if apart else _mended(lines, _line_width(spots))), 0.0

    width = _line_width(spots)
    lines, skew = _bands(spots, 0.0, width, len(spots)), 0.0
    # Spots directly behind one another are on different lines in every direction.
    fewest_possible = max(Counter(across for across, _ in spots).values())
    if len(lines) > fewest_possible:
        for slope in _likely_slopes(spots, width):
            if fewer := _bands(spots, slope, width, len(lines) - 1):
                lines, skew = fewer, round(abs(slope), 6)
            if len(lines) == fewest_possible:
                break
    return (lines if len(lines) == fewest_possible else _mended(lines, width)), skew


def _line_width(spots: Line) -> float:
    nearest = (min([math.dist(sample, spot) for spot in spots if spot is not sample]) for sample in _evenly(spots))
    return _WIDTH_OF_A_LINE * median(nearest)


def _evenly(spots: Line) -> Line:
    if len(spots) <= _SAMPLED_SPOTS:
        return spots
    return [spots[step * (len(spots) - 1) // (_SAMPLED_SPOTS - 1)] for step in range(_SAMPLED_SPOTS)]


def _likely_slopes(spots: Line, width: float) -> list[float]:
    """Slopes from a few spots to others, squarest first. There is a bounded number, which keeps the search linear."""
    step = width / (spots[-1][0] - spots[0][0]) / 8
    slopes: dict[int, float] = {}
    for across, along in _evenly(spots):
        partners = [
            (abs(other_across - across), abs(other_along - along), (other_along - along) / (other_across - across))
            for other_across, other_along in spots
            if abs(other_along - along) < MOST_SKEW * abs(other_across - across)
        ]
        # Far partners give a precise slope; near ones are surer to be in the same pier.
        farthest = nsmallest(_FARTHEST_PARTNERS, partners, key=lambda partner: (-partner[0], partner[1]))
        nearest = nsmallest(_NEAREST_PARTNERS, partners, key=lambda partner: partner[0] + partner[1])
        for *_, slope in (*farthest, *nearest):
            slopes.setdefault(round(slope / step), slope)
    squarest_first = sorted(slopes.values(), key=lambda slope: (round(abs(slope), 6), slope))
    return squarest_first if len(squarest_first) <= _SHORTLIST else _shortlist(spots, squarest_first, width)


def _shortlist(spots: Line, slopes: list[float], width: float) -> list[float]:
    """The slopes, in order, at which the spots touch the fewest strips: a rough but quick guide to the fewest lines."""
    import numpy as np

    across, along = np.array(spots).T / width
    strips = [np.count_nonzero(np.diff(np.sort(np.floor(along - slope * across)))) for slope in slopes]
    return [slopes[index] for index in np.sort(np.argsort(strips, kind="stable")[:_SHORTLIST])]


def _bands(spots: Line, slope: float, width: float, most: int) -> list[Line]:
    """The spots in parallel bands of at most `width` that each run across; nothing if that takes over `most` bands."""
    lines: list[Line] = []
    for band, extent in _covering(spots, slope, width):
        if extent == 0 or _runs_across(band):
            lines.append(band)
        else:
            # Two piers stand closer together than columns usually do.
            lines += _bands(band, slope, extent / 2, len(band))
        if len(lines) > most:
            return []
    return lines


def _covering(spots: Line, slope: float, width: float) -> Iterator[tuple[Line, float]]:
    """Each band in turn along the deck, with how wide it really is."""
    ordered = sorted([(spot[1] - slope * spot[0], spot) for spot in spots])
    start = end = ordered[0][0]
    band: Line = []
    for offset, spot in ordered:
        if offset - start > width:
            yield sorted(band), end - start
            start, band = offset, []
        band.append(spot)
        end = offset
    yield sorted(band), end - start


def _runs_across(line: Line) -> bool:
    first, last = line[0], line[-1]
    return abs(last[1] - first[1]) <= MOST_SKEW * (last[0] - first[0]) and all(
        abs(second[1] - first[1]) <= _MOST_SKEW_OF_A_STEP * (second[0] - first[0]) for first, second in pairwise(line)
    )


def _mended(lines: list[Line], width: float) -> list[Line]:
    """Join neighbouring lines that make one straight line, as a pier does whose skew is not that of the rest."""
    mended = lines[:1]
    for line in lines[1:]:
        joined = sorted(mended[-1] + line)
        if _runs_across(joined) and _is_straight(joined, width) and not _are_twins(mended[-1], line):
            mended[-1] = joined
        else:
            mended.append(line)
    return mended


def _are_twins(first: Line, second: Line) -> bool:
    """Whether two lines stand one behind the other, column for column, rather than continuing or filling each other."""
    if len(first) < 2 or len(second) < 2:
        return False
    return _closest(sorted(first + second)) < _TWIN_GAP * min(_closest(first), _closest(second))


def _closest(line: Line) -> int:
    return min(second[0] - first[0] for first, second in pairwise(line))


def _is_straight(line: Line, width: float) -> bool:
    slope = (line[-1][1] - line[0][1]) / (line[-1][0] - line[0][0])
    offsets = [along - slope * across for across, along in line]
    return max(offsets) - min(offsets) <= width
