import pytest

from ienet.model import Move, read_model
from ienet_canonical import CANONICAL, PAPER
from tests.support.drawing import (
    PINNED,
    WELDED,
    boundary,
    connection,
    drawing,
    ground,
    joint,
    key,
    part,
    perfect,
    reduced,
)


def names(model):
    return [element.name for element in model.elements]


def joins(model):
    return sorted((each.type, *sorted(each.members)) for each in model.relationships)


@pytest.mark.parametrize("form", [CANONICAL, PAPER], ids=lambda form: form.name)
def test_each_boundary_gets_its_own_ground_under_a_free_and_short_enough_name(form):
    soil = "s" * 64
    elements = [part("a"), part(soil[:62] + "-2"), ground(soil)]
    model = reduced(form, drawing(elements, [boundary("a", soil), boundary(soil, "a"), boundary("a", soil)]))
    grounds = [element for element in model.elements if element.is_ground]
    assert [element.name for element in grounds] == [soil, soil[:62] + "-3", soil[:62] + "-4"]
    assert {element.sources for element in grounds} == {(soil,)}
    assert joins(model) == sorted(("boundary", "a", element.name) for element in grounds)
    assert model.moves == tuple(Move("individual-ground", "element", (soil,), each.name) for each in grounds[1:])


@pytest.mark.parametrize("cuts", ["ab bc cd", "ab ac ad", "ab bc cd da"], ids=["chain", "branch", "ring"])
def test_pieces_become_one_member_whose_properties_average_by_volume(cuts):
    pieces = [part(name, length=size, density=1000 * size) for name, size in zip("dcba", (1, 2, 3, 4), strict=True)]
    model = reduced(CANONICAL, drawing(pieces, [perfect(*pair) for pair in cuts.split()]))
    (member,) = model.elements
    assert (member.name, member.sources, member.volume) == ("a", tuple("abcd"), 10)
    assert member.properties[0] == 3000
    assert not model.relationships
    dropped = tuple(f"r{number}" for number in range(len(cuts.split())))
    assert model.moves == (
        Move("members", "element", tuple("abcd"), "a"),
        Move("members", "relationship", dropped, None),
    )


def test_a_piece_with_no_volume_leaves_the_member_without_one_and_the_average_plain():
    pieces = [part("a", length=9, density=1000), part("b", length=None, density=2000), part("c", density=6000)]
    (member,) = reduced(CANONICAL, drawing(pieces, [perfect("a", "b"), perfect("b", "c")])).elements
    assert (member.volume, member.properties[0], member.length_axis) == (None, 3000, (1, 0, 0))


def test_sums_do_not_depend_on_order_even_in_the_last_digit():
    pieces = [part(f"p{n}", length=size, density=7 / size) for n, size in enumerate((1e16, 1.0, 0.1, 1.0, 3.3))]
    cuts = [perfect(f"p{n}", f"p{n + 1}") for n in range(4)]
    assert (
        reduced(CANONICAL, drawing(pieces, cuts)).elements
        == reduced(CANONICAL, drawing(pieces[::-1], cuts[::-1])).elements
    )


def test_a_member_runs_the_way_that_most_of_it_does():
    pieces = [part("a", length=1, axis="x"), part("b", length=5, axis="z")]
    (member,) = reduced(CANONICAL, drawing(pieces, [perfect("a", "b")])).elements
    assert [abs(value) for value in member.length_axis] == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("unlike", [part("b", "column"), part("b", material="wood")])
def test_unlike_elements_stay_apart(unlike):
    model = read_model(drawing([part("a"), unlike], [perfect("a", "b")]))
    assert CANONICAL.reduce(model) is model


@pytest.mark.parametrize("form", [CANONICAL, PAPER], ids=lambda form: form.name)
def test_a_protected_element_is_left_alone_and_the_rest_is_reduced(form):
    document = drawing(
        [part(name) for name in "abcdefg"], [perfect(*pair) for pair in ["ab", "bc", "cd", "de", "ef", "fg"]]
    )
    model = reduced(form, document, protect="d")
    assert [(each.sources, each.volume) for each in model.elements if "d" in each.sources] == [(("d",), 1)]
    assert len(model.elements) == 3
    assert sum(element.volume for element in model.elements) == 7


def test_repeated_joints_become_one_but_joints_of_other_natures_stay():
    relationships = [perfect("a", "b"), joint("a", "c"), joint("c", "b"), joint("b", "c", PINNED), joint("a", "b")]
    model = reduced(CANONICAL, drawing([part("a"), part("b"), part("c", "column")], relationships))
    assert [(each.name, each.sources) for each in model.relationships] == [("r1", ("r1", "r2")), ("r3", ("r3",))]
    assert Move("members", "relationship", ("r0", "r4"), None) in model.moves
    assert Move("repeated-joints", "relationship", ("r1", "r2"), "r1") in model.moves


def test_a_connection_across_a_cut_is_the_joint_that_another_author_would_write():
    whole = drawing([part("a", length=2), part("c", "column")], [joint("a", "c", WELDED)])
    cut = drawing([part("a"), part("b"), part("c", "column")], [perfect("a", "b"), connection(*"abc", nature=WELDED)])
    assert key(reduced(CANONICAL, cut)) == key(reduced(CANONICAL, whole))


def test_a_member_keeps_a_ground_for_each_boundary_of_its_pieces():
    document = drawing([part("a"), part("b"), ground("g")], [perfect("a", "b"), boundary("g", "a"), boundary("g", "b")])
    assert joins(reduced(CANONICAL, document)) == [("boundary", "a", "g"), ("boundary", "a", "g-2")]


def test_paper_drops_the_later_joint_of_a_loop_and_keeps_both_pieces():
    document = drawing(
        [part("a"), part("b"), part("c", "column")], [perfect("a", "b"), joint("b", "c"), joint("c", "a")]
    )
    model = reduced(PAPER, document)
    assert joins(model) == [("joint", "b", "c"), ("perfect", "a", "b")]
    assert model.moves == (Move("perfect-joint-joint", "relationship", ("r1", "r2"), "r1"),)


def test_paper_removes_only_pieces_with_two_perfect_relationships_and_nothing_else():
    elements = [*(part(name) for name in "abcdef"), part("x", "column")]
    model = reduced(
        PAPER, drawing(elements, [*(perfect(*pair) for pair in ["ab", "bc", "cd", "de", "ef"]), joint("d", "x")])
    )
    assert {each.name: each.sources for each in model.elements} == {
        "a": ("a", "b", "c"),
        "d": ("d", "e"),
        "f": ("f",),
        "x": ("x",),
    }
    assert joins(model) == [("joint", "d", "x"), ("perfect", "a", "d"), ("perfect", "d", "f")]


def test_paper_stops_a_ring_at_two_pieces():
    model = reduced(
        PAPER, drawing([part(name) for name in "abcde"], [perfect(*p) for p in ["ab", "bc", "cd", "de", "ea"]])
    )
    assert len(names(model)) == 2
    assert sum(element.volume for element in model.elements) == 5


def test_paper_keeps_one_joint_of_a_fan_and_records_the_rest_once():
    relationships = [*(perfect(*pair) for pair in ("ab", "bc", "cd")), *(joint("x", name) for name in "dcba")]
    model = reduced(PAPER, drawing([*map(part, "abcd"), part("x", "column")], relationships))
    assert [move for move in model.moves if move.rule == "perfect-joint-joint"] == [
        Move("perfect-joint-joint", "relationship", ("r3", "r4", "r5", "r6"), "r3")
    ]
