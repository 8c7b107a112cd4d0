"""Each mistake gets one line that names its place and its cause."""

import copy
import datetime
import math
import random
import subprocess
import sys

import bson
import numpy as np
import pytest

import ienet_schema as schema
from ienet_schema import check, for_bson, is_model
from tests.support.documents import Author, catalogue, nested
from tests.support.mutations import Mutator

DELETE = object()
MODEL = "models.irreducibleElement"
DECK, PIER, BEARING, FOOTING = (
    f"{MODEL}.{part}" for part in ("elements.0", "elements.1", "relationships.0", "relationships.1")
)


def element(name, context="deck"):
    sizes = {
        side: {"axis": "x", "source": "nominal", "unit": "m", "value": 2} for side in ("length", "width", "height")
    }
    return {
        "name": name,
        "type": "regular",
        "contextual": {"type": context},
        "geometry": {"type": nested(("solid", "translate", "cuboid")), "dimensions": sizes},
        "material": {"type": nested(("metal", "ferrousAlloy", "steel"))},
    }


def link(name, type_, *members):
    static = {"nature": nested(("static", "bolted"), "nature")}
    ends = [{"name": member} | (static if type_ == "connection" else {}) for member in members]
    return {"name": name, "type": type_, "elements": ends} | (static if type_ == "joint" else {})


def model(elements, relationships=()):
    return Author(0).model_of(list(elements), list(relationships)) | {"health": {"state": 0}}


def bridge(*changes):
    """A sound model, with the value at each dotted path replaced."""
    elements = [element("deck"), element("pier", "column"), {"name": "soil", "type": "ground"}]
    document = model(elements, [link("bearing", "joint", "deck", "pier"), link("footing", "boundary", "pier", "soil")])
    for path, value in changes:
        *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
        container = document
        for key in parents:
            container = container[key]
        if value is DELETE:
            del container[last]
        else:
            container[last] = value
    return document


def lines(document, **options):
    return [str(problem) for problem in check(document, **options)]


LENGTH = f"{DECK}.geometry.dimensions.length"
ERRORS = [
    (
        f"{DECK}.contextual.type",
        "dekc",
        ['element "deck", contextual.type: "dekc" is not one of wall, slab', 'mean "deck"?'],
    ),
    (f"{DECK}.contextual.type", "Deck", ['did you mean "deck" (letter case matters)?']),
    (f"{DECK}.type", "regualr", ['"regualr" is not one of regular, ground; did you mean "regular"?']),
    (f"{DECK}.geometry.type.type.type.name", "cubiod", ["geometry.type.type.type.name", 'did you mean "cuboid"?']),
    (f"{DECK}.material.type", {"name": "Steel"}, ["did you mean the nested types metal > ferrousAlloy > steel?"]),
    (f"{DECK}.material.type", {"name": "composite"}, ["material.matrix: is missing; from version 1.2.1"]),
    (f"{DECK}.material.properties", [{"type": "elongation", "value": 1}], ["symmetry: is needed with properties"]),
    (f"{DECK}.geometry.type", nested(("beam", "rectangular")), ["solid, shell", "would be valid as version 1.1.1"]),
    (f"{DECK}.geometry", DELETE, ['element "deck", geometry: is missing']),
    (f"{DECK}.name", DELETE, [f"{MODEL}.elements[0].name: is missing"]),
    (f"{DECK}.contextual.type", "\ud800", [r'"\ud800" is not one of']),
    (f"{DECK}.contextual", {"type": "deck", 1: 2}, ["contextual: has a field whose name is not valid text"]),
    (f"{LENGTH}.value", math.nan, ["dimensions.length.value: must be a finite number, not NaN"]),
    (f"{LENGTH}.value", math.inf, ["must be a finite number, not Infinity"]),
    (f"{LENGTH}.value", True, ["must be a number, not true"]),
    (f"{LENGTH}.value", 10**400, ["must be a finite number"]),
    (f"{LENGTH}.value", "2,5", ['must be a number, not the text "2,5"']),
    (f"{LENGTH}.value", np.float32(2), ['must be a number, not a value of type "float32"']),
    (f"{LENGTH}.value", -2.5, ['element "deck", geometry.dimensions.length.value: must be zero or more, not -2.5']),
    (
        f"{BEARING}.nature.nature.name",
        "hinge",
        ['relationship "bearing", nature.nature.name: "hinge" is not one of bolted'],
    ),
    (f"{BEARING}.elements.1.name", "peir", ['elements[1].name: there is no element "peir"; did you mean "pier"?']),
    (f"{PIER}.name", "piers", ['there is no element "pier" (named 2 times); did you mean "piers"?']),
    (f"{BEARING}.elements.1.name", "deck", ['relationship "bearing", elements: names "deck" more than once']),
    (f"{BEARING}.elements.1.name", "soil", ['"soil" is a ground, which only a boundary may join']),
    (f"{FOOTING}.elements.1.name", "deck", ["one ground and one regular element, not two regular elements"]),
    (f"{FOOTING}.name", "bearing", ['relationship "bearing", name: 2 relationships have this name']),
    (f"{MODEL}.elements", [], ["a model needs at least one element"]),
    (f"{MODEL}.elements", DELETE, ["a model needs at least one element"]),
    ("models", {}, ["models: is empty"]),
    ("timestamp", "2024-05-01T12:00:00Z", ['timestamp: must be a whole number, not the text "2024', "nanoseconds"]),
    ("timestamp", 1.7e18, ["timestamp: must be a whole number, not 1.7e+18"]),
    ("timestamp", 2**63, ["to 9223372036854775807, not 9223372036854775808"]),
    ("timestamp", datetime.datetime(2024, 5, 1), ['not a value of type "datetime"']),
    ("version", "1.5.0", ['version: "1.5.0" is not one of 1.1.0, 1.1.1']),
    ("version", DELETE, ["version: is missing; give one of 1.1.0"]),
    ("population", "bridges", ['population: must have 8 to 64 characters, but "bridges" has 7']),
    ("channels", [], ["the document may hold only one of models, channels and features"]),
    ("health", DELETE, ["health: is missing"]),
    ("health.state", 100, ["health.state: must be -1 to 99, not 100"]),
    ("health.state", 3, ["health.description: is missing; a damaged structure needs one"]),
    ("health.description", "fine", ["health: has a description, which is only for a state of 1 to 99"]),
]


@pytest.mark.parametrize(("path", "value", "expected"), ERRORS)
def test_one_mistake_gives_one_line(path, value, expected):
    [problem] = check(bridge((path, value)))
    assert not problem.warning
    for part in expected:
        assert part in str(problem)


@pytest.mark.parametrize(
    ("parent", "right", "wrong"),
    [
        (f"{DECK}.", "geometry", "geometery"),
        (f"{DECK}.", "type", "Type"),
        (f"{DECK}.geometry.dimensions.", "length", "lenght"),
        (f"{DECK}.geometry.", "dimensions", "dimension"),
        (f"{MODEL}.", "elements", "element"),
        (f"{MODEL}.", "relationships", "Relationships"),
        ("", "models", "model"),
        ("", "timestamp", "timeStamp"),
    ],
)
def test_a_misspelt_field_gives_one_line(parent, right, wrong):
    value = bridge()
    for key in (parent + right).split("."):
        value = value[int(key) if key.isdigit() else key]
    [line] = lines(bridge((parent + right, DELETE), (parent + wrong, value)))
    assert f"{wrong}: is " in line
    assert f'did you mean "{right}"' in line


def test_other_is_not_suggested_by_chance():
    assert lines(bridge((f"{LENGTH}.unit", "meter")))[0].endswith("is not one of mm, cm, m, km, other")


@pytest.mark.parametrize(("value", "shown"), [([], "a list"), (None, "null"), ("a", 'the text "a"'), (3, "3")])
def test_a_document_must_be_an_object(value, shown):
    assert lines(value) == [f"the document must be an object, not {shown}"]
    assert not is_model(value)


def test_grounds_and_the_type_of_the_model_must_agree():
    assert lines(bridge((f"{MODEL}.type", "free"))) == [
        'element "soil": a ground needs a model of type grounded',
        'relationship "footing": a boundary needs a model of type grounded',
    ]
    floating = model([element("deck")])
    floating["models"]["irreducibleElement"]["type"] = "grounded"
    assert "a grounded model needs a ground element" in lines(floating)[0]


def test_repeated_element_names():
    assert lines(model([element("a"), element("a")])) == [
        'element "a", name: 2 elements have this name; each needs its own'
    ]


def test_every_length_must_be_positive_but_angles_need_not():
    author = Author(1, detail=1, units=["m"])
    for path in schema.GEOMETRY_TYPES:
        document = model([element("a") | {"geometry": author.geometry(path)}])
        stack = [document["models"]["irreducibleElement"]["elements"][0]["geometry"]]
        while stack:
            part = stack.pop()
            stack += [inner for inner in part.values() if isinstance(inner, dict)]
            if "axis" in part:
                part["value"] *= -1
                assert len(check(document)) == (part["unit"] in ("m", "kg")), (path, part)
                part["value"] *= -1


def test_later_geometries_need_their_version_and_their_faces():
    wing = Author(2, detail=1).geometry(("shell", "translateAndScale", "compound"))
    assert lines(bridge((f"{DECK}.geometry", wing), ("version", "1.3.0"))) == []
    assert "valid as version 1.3.0" in lines(bridge((f"{DECK}.geometry", wing), ("version", "1.2.1")))[0]
    for side, other in (("left", "right"), ("right", "left")):
        twin = wing | {"faces": wing["faces"] | {side: wing["faces"][other]}}
        assert lines(bridge((f"{DECK}.geometry", twin)))[0].endswith(
            "one face of a compound must have the type aerofoil"
        )
    blade = Author(2).geometry(("solid", "translate", "aerofoil"))
    blade["profile"] |= {"type": "naca-five-digit-series", "value": "2412"}
    assert "must have exactly 5 characters" in lines(bridge((f"{DECK}.geometry", blade)))[0]


def test_warnings():
    elements = [*map(element, "abcd"), element("e", "beam"), element("spare")]
    joints = [link("ab", "joint", "a", "b"), link("ba", "joint", "b", "a"), link("welded", "joint", "a", "b")]
    joints[-1]["nature"] = nested(("static", "welded"), "nature")
    document = model(elements, [*joints, link("cd", "perfect", "c", "d"), link("de", "perfect", "d", "e")])
    assert all(problem.warning for problem in check(document))
    assert lines(document) == [
        'element "spare": is in no relationship',
        'the model is in 2 pieces; nothing leads from "a" to "c"',
        'relationship "ba": repeats "ab"',
        'relationship "de": is perfect, but "d" and "e" differ in contextual type',
    ]


def test_an_outline_needs_no_geometry_or_material_but_what_it_has_is_checked():
    assert lines(bridge((f"{DECK}.geometry", DELETE), (f"{PIER}.material", DELETE)), outline=True) == []
    assert len(lines(bridge((f"{LENGTH}.unit", "ft")), outline=True)) == 1


def test_values_from_mongodb_and_numpy_are_understood():
    extras = [("_id", bson.ObjectId()), ("surveyed", datetime.datetime(2024, 5, 1)), ("timestamp", bson.Int64(5))]
    assert lines(bridge(*extras)) == []
    assert lines(bridge(*extras, (f"{LENGTH}.value", np.float64(2)))) == []
    assert len(lines(bridge(*extras, (f"{LENGTH}.value", bson.Int64(2)), (f"{LENGTH}.unit", "ft")))) == 1


def test_users_text_cannot_break_the_line():
    hostile = 'a"\n\x1b[2J\u2028\u202e' + "b" * 10_000
    for line in lines(bridge((f"{DECK}.name", hostile), (f"{DECK}.contextual", {hostile: 1, "type": hostile}))):
        assert line.isprintable()
        assert len(line) < 400
        assert line.startswith(r'element "a\"\n\u001b[2J\u2028\u202ebbb')


def chain(count):
    names = [f"segment-{index}" for index in range(count)]
    return model(map(element, names), (link(f"j{i}", "joint", *names[i : i + 2]) for i in range(count - 1)))


def test_one_typo_in_a_large_model_gives_one_line():
    document = chain(5000)
    assert lines(document) == []
    parts = document["models"]["irreducibleElement"]
    parts["relationships"][4000]["elements"][0]["name"] = "segmnet-4000"
    [line] = lines(document)
    assert line.endswith('did you mean "segment-4000"?')
    parts["elements"][4321]["contextual"]["type"] = "dekc"
    [line] = lines(document)
    assert line.startswith('element "segment-4321", contextual.type')


def test_the_list_of_problems_is_capped():
    found = lines(model([element(f"e{index}", "dekc") for index in range(100)]))
    assert len(found) == schema.MAX_PROBLEMS + 1
    assert found[-1] == "there are more problems; only the first 20 are listed"


def test_limits():
    assert lines(bridge((f"{MODEL}.elements", [None] * 20_001)))[0].endswith("has 20,001 elements; the limit is 20,000")
    assert lines(bridge((f"{MODEL}.relationships", [None] * 60_001)))[0].endswith("the limit is 60,000")
    names = [f"e{index}" for index in range(schema.MAX_CONNECTION_MEMBERS + 1)]
    elements = list(map(element, names))
    assert lines(model(elements[1:], [link("hub", "connection", *names[1:])])) == []
    [line] = lines(model(elements, [link("hub", "connection", *names)]))
    assert line.endswith("has 501 members; the limit is 500")
    [line] = lines(model(elements, [link(f"hub-{index}", "connection", *names[1:]) for index in range(5)]))
    assert line.endswith("join 623,750 pairs of elements; the limit is 500,000")


def test_numbers_are_stored_in_the_types_that_the_validators_demand():
    properties = [{"type": "youngsModulus", "unit": "Pa", "value": value} for value in (2**31 - 1, 2**31, -(2**31) - 1)]
    material = {"type": {"name": "metal"}, "symmetry": "isotropic", "properties": properties}
    document = bridge((f"{DECK}.material", material), ("timestamp", 5), ("serial", 2**60 + 1))
    before = copy.deepcopy(document)
    stored = bson.decode(bson.encode(for_bson(document, bson.Int64)))
    assert repr(document) == repr(before)
    assert stored == document
    assert type(stored["timestamp"]) is bson.Int64
    found = stored["models"]["irreducibleElement"]["elements"][0]["material"]["properties"]
    assert [type(entry["value"]) for entry in found] == [int, float, float]

    channels = [{"name": name, "type": name, "value": bson.Int64(5)} for name in ("integer", "double", "date")]
    stored = for_bson(Author(0).document(channels=channels), bson.Int64)
    assert [type(channel["value"]) for channel in stored["channels"]] == [int, float, bson.Int64]


@pytest.mark.parametrize("version", ["1.1.0", "1.2.1", "1.4.1"])
def test_any_refusal_is_explained(version):
    rng = random.Random(version)
    stock = [*catalogue(version), *(Author(seed, version).model(3) for seed in range(20))]
    odd = [
        math.nan,
        -math.inf,
        2**63,
        -(10**30),
        10**400,
        "\ud800",
        "a\nb",
        b"bytes",
        bson.Int64(1),
        {1: 2},
        (1, 2),
        bson.ObjectId(),
    ]
    mutator = Mutator(rng, stock, odd)
    refused = 0
    for _ in range(1000):
        problems = check(mutator.mutated(rng.choice(stock), rng.choice([1, 1, 3])), outline=rng.random() < 0.2)
        refused += any(not problem.warning for problem in problems)
        assert len({problem.warning for problem in problems}) <= 1
        for line in map(str, problems):
            assert line.isprintable()
            assert "does not follow version" not in line
    assert refused > 500


def test_deep_nesting_is_refused_without_recursing_into_it():
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert lines(bridge((f"{BEARING}.elements", deep)))[0].endswith("elements[0]: must be an object, not a list")


def test_importing_loads_no_validator():
    program = "import sys, ienet_schema; print({'jsonschema', 'jsonschema_rs', 'bson', 'ienet'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
