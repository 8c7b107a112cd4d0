import math
import random

import pytest

import ienet_schema
from ienet.model import read_model
from ienet_canonical import CANONICAL, piers
from tests.support.drawing import (
    BOLTED,
    PINNED,
    at,
    boundary,
    bridge,
    connection,
    grid,
    key,
    part,
    reduced,
)


def found(document):
    """The numbers of the columns in each pier."""
    connections = [each for each in reduced(CANONICAL, document).relationships if each.type == "connection"]
    return sorted(sorted(int(name[1:]) for name in each.members if name != "deck") for each in connections)


def rows(count, columns):
    return [list(range(row * columns, (row + 1) * columns)) for row in range(count)]


def turned_deck(degrees):
    deck = part("deck", "deck", 100) | at((0, 0, 0))
    angles = zip(("alpha", "beta", "gamma"), (0, degrees, 0), strict=True)
    deck["coordinates"]["global"]["rotational"] = {name: {"unit": "degrees", "value": value} for name, value in angles}
    return deck


def test_two_piers_of_three_differ_from_six_of_one():
    assert found(bridge(grid(2, 3))) == rows(2, 3)
    single = read_model(bridge(grid(6, 1)))
    assert CANONICAL.reduce(single) is single


@pytest.mark.parametrize("skew", [0, 7, -20, 35, 45, -55, 60])
@pytest.mark.parametrize(("count", "columns"), [(1, 2), (1, 5), (2, 2), (3, 4), (9, 2), (12, 7)])
def test_skew_piers(skew, count, columns):
    assert found(bridge(grid(count, columns, skew=skew))) == rows(count, columns)


def test_columns_more_than_sixty_degrees_from_square_are_no_pier():
    assert found(bridge(grid(2, 3, span=80, skew=66))) == []


@pytest.mark.parametrize("step", [0.01, 0.1, 0.5])
def test_rounded_and_surveyed_coordinates(step):
    rng = random.Random(1)
    for _ in range(60):
        count, columns = rng.randint(1, 8), rng.randint(2, 6)
        seats = grid(count, columns, span=rng.uniform(15, 40), spacing=rng.uniform(3, 7), skew=rng.uniform(-50, 50))
        rounded = [tuple(round(value / step) * step for value in seat) for seat in seats]
        surveyed = [tuple(value + rng.uniform(-step, step) / 2 for value in seat) for seat in seats]
        assert found(bridge(rounded)) == found(bridge(surveyed)) == rows(count, columns)


@pytest.mark.parametrize(
    ("axis", "place"),
    [("x", lambda x, y, z: (x, z, y)), ("y", lambda x, y, z: (z, x, y)), ("z", lambda x, y, z: (z, y, -x))],
    ids=["along x, z up", "along y, z up", "along z, y up"],
)
@pytest.mark.parametrize("skew", [0, 30])
def test_either_axis_may_be_up_and_the_deck_may_climb(axis, place, skew):
    seats = [place(x, y + 0.06 * x + 0.02 * z, z) for x, y, z in grid(12, 2, span=40, skew=skew)]
    assert found(bridge(seats, deck=part("deck", "deck", axis=axis))) == rows(12, 2)


@pytest.mark.parametrize("degrees", [30, 45, 90, 200])
def test_the_deck_may_be_rotated(degrees):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    for count, columns, expected in ((3, 4, rows(3, 4)), (5, 1, [])):
        seats = [(x * cosine + z * sine, y, z * cosine - x * sine) for x, y, z in grid(count, columns)]
        assert found(bridge(seats, deck=turned_deck(degrees))) == expected


@pytest.mark.parametrize(("unit", "factor"), [("mm", 1000), ("km", 0.001), ("other", 37)])
def test_units_and_a_far_origin_make_no_difference(unit, factor):
    seats = [((x + 4e5) * factor, y * factor, (z + 5e6) * factor) for x, y, z in grid(4, 3, skew=25)]
    assert found(bridge(seats, unit=unit)) == rows(4, 3)


def test_single_columns_stay_single_on_a_slope_a_curve_or_close_together():
    stations = [0, 40, 42, 80, 120, 160, 200]
    assert found(bridge([(x, 0.08 * x, 0) for x in stations])) == []
    assert found(bridge([(x, 0, (x - 100) ** 2 / 600) for x in stations])) == []


def test_piers_may_differ_in_columns_and_in_skew():
    seats = [*grid(1, 3), (20, 6, 4), *((40 + x, y, z) for x, y, z in grid(1, 4, skew=35))]
    assert found(bridge(seats)) == [[0, 1, 2], [4, 5, 6, 7]]


def test_the_radial_piers_of_a_curved_deck():
    angles = [math.radians(degrees) for degrees in range(-30, 31, 12)]
    seats = [(radius * math.sin(angle), 6, radius * math.cos(angle)) for angle in angles for radius in (146, 150, 154)]
    assert found(bridge(seats)) == rows(6, 3)


@pytest.mark.parametrize("inset", [0, 0.6])
def test_twin_piers_at_an_expansion_joint_stay_apart(inset):
    seats = [*grid(3, 2, spacing=10), (40.04, 6, inset), (40.04, 6, 10 - inset)]
    assert found(bridge(seats)) == rows(4, 2)


def test_hundreds_of_columns():
    assert found(bridge(grid(5, 300, spacing=1, skew=30))) == rows(5, 300)


def test_a_pier_past_the_limits_of_a_model_is_left_undecided():
    assert (piers.MOST_MEMBERS, piers.MOST_EDGES) == (ienet_schema.MAX_CONNECTION_MEMBERS, ienet_schema.MAX_EDGES)
    for seats in (grid(1, 500), grid(5, 480)):
        model = reduced(CANONICAL, bridge(seats))
        assert (model.undecided, model.moves) == ({"piers"}, ())


def test_without_joint_coordinates_the_rule_is_undecided():
    model = reduced(CANONICAL, bridge([None] * 3))
    assert (model.undecided, model.moves) == ({"piers"}, ())
    assert CANONICAL.reduce(model) is model
    assert not reduced(CANONICAL, bridge([None])).undecided
    assert reduced(CANONICAL, bridge([*grid(2, 2), None])).undecided == {"piers"}


def test_a_deck_of_no_stated_direction():
    deck = part("deck", "deck", None)
    assert found(bridge(grid(3, 2), deck=deck)) == rows(3, 2)
    # One pier across x, or three piers along z?
    assert reduced(CANONICAL, bridge(grid(1, 3), deck=deck)).undecided == {"piers"}
    for ends, expected in ((((-20, 6, 4), (20, 6, 4)), rows(1, 3)), (((0, 6, -9), (0, 6, 17)), [])):
        document = bridge(grid(1, 3), deck=deck, more=[boundary("deck", "soil", end) for end in ends])
        assert found(document) == expected
        assert not reduced(CANONICAL, document).undecided


def test_a_pier_written_as_a_connection_is_the_same_pier():
    expected = key(reduced(CANONICAL, bridge(grid(1, 3))))
    written = bridge([None] * 3)
    written["models"]["irreducibleElement"]["relationships"] = [connection("c2", "deck", "c0", "c1") | {"name": "pier"}]
    model = read_model(written)
    assert CANONICAL.reduce(model) is model
    assert key(model) == expected
    assert key(reduced(CANONICAL, bridge(grid(1, 3), more=[connection("deck", "c0", "c1")]))) == expected


def test_bearings_stay_beside_the_pier():
    fixed, pinned = (reduced(CANONICAL, bridge(grid(1, 2), nature=nature)) for nature in (BOLTED, PINNED))
    assert [each.natures for each in fixed.relationships] == [(BOLTED,) * 3]
    assert [each.natures for each in pinned.relationships] == [(PINNED,) * 2, (PINNED,) * 2, ("static > other",) * 3]
    assert CANONICAL.reduce(pinned) is pinned


def test_the_lines_are_as_few_as_trying_every_direction_gives():
    rng = random.Random(2)
    for _ in range(150):
        skew, spacing = rng.uniform(-58, 58), rng.uniform(2, 4)
        whole = grid(rng.randint(2, 6), rng.randint(2, 5), span=rng.uniform(40, 60), spacing=spacing, skew=skew)
        seats = rng.sample(whole, rng.randint(3, len(whole)))
        pairs = [(a, b) for a in seats for b in seats if a[2] < b[2]]
        slopes = [0, *((b[0] - a[0]) / (b[2] - a[2]) for a, b in pairs)]
        fewest = min(
            len({round(x - slope * z, 6) + 0.0 for x, _, z in seats}) for slope in slopes if abs(slope) < math.sqrt(3)
        )
        assert len(seats) - sum(len(pier) - 1 for pier in found(bridge(seats))) == fewest
