"""Whatever an author chooses, the canonical graph and its volumes stay the same."""

import copy
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ienet_schema
from ienet.model import read_model
from ienet.model.to_document import write_model
from ienet.model.units import METRES
from ienet_canonical import CANONICAL, PAPER
from tests.support import drawing as draw

seeds = st.integers(0, 2**32)
NATURES = (draw.BOLTED, draw.WELDED, draw.PINNED)


def structure(rng):
    """A deck on skew piers, with a random frame on top."""
    seats = draw.grid(rng.randint(1, 3), rng.randint(1, 3), spacing=rng.uniform(2, 6), skew=rng.uniform(-40, 40))
    elements = [draw.part("deck", "deck", rng.uniform(20, 90), density=rng.uniform(2000, 2600))]
    relationships = []
    for number, seat in enumerate(seats):
        elements += [draw.part(f"c{number}", "column", rng.uniform(2, 9), axis="y"), draw.ground(f"g{number}")]
        relationships += [
            draw.joint("deck", f"c{number}", rng.choice(NATURES), seat),
            draw.boundary(f"c{number}", f"g{number}"),
        ]
    frame = ["deck"]
    for number in range(rng.randint(0, 6)):
        name, material = f"b{number}", rng.choice(["wood > oak", "metal", "other"])
        elements.append(draw.part(name, rng.choice(["beam", "cable"]), rng.uniform(1, 9), material=material))
        others = rng.sample(frame, rng.randint(1, min(3, len(frame))))
        kinds = [
            draw.connection(name, *others),
            draw.joint(name, others[0], rng.choice(NATURES)),
            draw.perfect(name, others[0]),
        ]
        relationships.append(rng.choice(kinds))
        frame.append(name)
    return elements, relationships


def split(elements, relationships, rng):
    """Cut an element into a tree or ring of pieces. Each relationship takes one piece, or is doubled across the cut."""
    whole = rng.choice([element for element in elements if element["type"] == "regular"])
    shares = [rng.uniform(0.1, 1) for _ in range(rng.randint(2, 4))]
    names = [f"{rng.getrandbits(48):x}" for _ in shares]
    elements.remove(whole)
    for name, share in zip(names, shares, strict=True):
        elements.append(copy.deepcopy(whole) | {"name": name})
        elements[-1]["geometry"]["dimensions"]["length"]["value"] *= share / sum(shares)
    for relationship in list(relationships):
        for end in [end for end in relationship["elements"] if end["name"] == whole["name"]]:
            end["name"], other = rng.sample(names, 2)
            if relationship["type"] == "connection" and rng.random() < 0.3:
                relationship["elements"].append(copy.deepcopy(end) | {"name": other})
            elif relationship["type"] != "boundary" and rng.random() < 0.5:
                relationships.append(copy.deepcopy(relationship))
                end["name"] = other
    relationships += [draw.perfect(name, rng.choice(names[:number])) for number, name in enumerate(names) if number]
    relationships += [draw.perfect(names[0], names[-1])] * rng.randint(0, 1)


def share_a_ground(elements, relationships, rng):
    grounds = [element for element in elements if element["type"] == "ground"]
    if len(grounds) > 1:
        kept, lost = rng.sample(grounds, 2)
        elements.remove(lost)
        for end in (end for each in relationships for end in each["elements"] if end["name"] == lost["name"]):
            end["name"] = kept["name"]


def rename(elements, relationships, rng):
    names = {element["name"]: f"{rng.getrandbits(48):x}" for element in elements}
    for named in {
        id(each): each for each in (*elements, *(end for r in relationships for end in r["elements"]))
    }.values():
        named["name"] = names[named["name"]]


def reorder(elements, relationships, rng):
    for items in (elements, relationships, *(each["elements"] for each in relationships)):
        rng.shuffle(items)


def change_units(elements, relationships, rng):
    waiting = [*elements, *relationships]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict) and node.get("unit") in METRES:
            unit = rng.choice(sorted(METRES))
            node.update(unit=unit, value=node["value"] * METRES[node["unit"]] / METRES[unit])
        elif isinstance(node, dict) and node.get("unit") == "kg/m^3":
            node.update(unit="g/cm^3", value=node["value"] / 1000)
        elif isinstance(node, dict | list):
            waiting += node.values() if isinstance(node, dict) else node


VARIATIONS = [split, split, share_a_ground, rename, reorder, change_units]


def retold(seed, variations):
    rng = random.Random(seed)
    elements, relationships = structure(rng)
    for vary in variations:
        vary(elements, relationships, rng)
    return draw.drawing(elements, relationships)


@settings(max_examples=200)
@given(seeds, st.lists(st.sampled_from(VARIATIONS), min_size=1, max_size=12))
def test_author_variations_never_change_the_canonical_graph_or_its_volumes(seed, variations):
    document = retold(seed, variations)
    assert [problem for problem in ienet_schema.check(document) if not problem.warning] == []
    expected, model = draw.reduced(CANONICAL, retold(seed, ())), draw.reduced(CANONICAL, document)
    assert draw.key(model) == draw.key(expected)
    volumes = [sorted(element.volume or 0 for element in each.elements) for each in (model, expected)]
    assert volumes[0] == pytest.approx(volumes[1], rel=1e-12)
    assert model.undecided == expected.undecided


@pytest.mark.parametrize("form", [CANONICAL, PAPER], ids=lambda form: form.name)
@given(seed=seeds, variations=st.lists(st.sampled_from(VARIATIONS), max_size=8), protected=st.integers(0, 3))
def test_reducing_loses_no_element_or_volume_and_is_done_in_one_go(form, seed, variations, protected):
    document = retold(seed, variations)
    source = read_model(document)
    protect = [element.name for element in random.Random(seed).sample(source.elements, protected)]
    model = draw.reduced(form, document, protect)
    assert form.reduce(model) is model

    regular = [[element for element in each.elements if not element.is_ground] for each in (source, model)]
    assert sorted(name for each in regular[1] for name in each.sources) == sorted(each.name for each in regular[0])
    assert math.isclose(*(sum(element.volume for element in each) for each in regular))
    assert {(name, (name,)) for name in protect} <= {(element.name, element.sources) for element in model.elements}
    for kind in ("element", "relationship"):
        gone = {each.name for each in getattr(source, kind + "s")} - {each.name for each in getattr(model, kind + "s")}
        assert gone <= {name for move in model.moves if move.kind == kind for name in move.sources}

    written = write_model(model, document)
    assert [problem for problem in ienet_schema.check(written) if not problem.warning] == []
    again = draw.reduced(form, written, protect)
    assert (draw.key(again), again.moves) == (draw.key(model), ())
