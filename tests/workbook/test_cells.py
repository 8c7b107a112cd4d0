import math
import random
import re

import pytest

from ienet import Structure
from ienet_workbook import words
from tests.support.workbooks import changed, csv_files, footbridge, ods, parts, read_files, read_sheets, xlsx


def deck(**cells):
    entry = read_sheets(changed("Elements", **cells))
    return parts(entry)[0]["D"], Structure.from_document(entry.document).model.elements[0], entry.warnings


def test_the_footbridge():
    elements, joints = parts(read_sheets(footbridge()))
    assert list(elements) == ["D", "1", "2", "G"]
    assert elements["1"]["description"] == "Pier\nLevel: 4.1m\nComments: Côté nord"
    assert elements["D"]["geometry"]["dimensions"]["height"] == {
        "axis": "z",
        "source": "nominal",
        "unit": "mm",
        "value": 200,
    }
    assert {name: (each["axis"], each["value"]) for name, each in elements["1"]["geometry"]["dimensions"].items()} == {
        "length": ("z", 4.125),
        "radius": ("xy", 0.25),
    }
    assert elements["1"]["material"]["matrix"]["base"] == {"type": {"name": "concrete"}}
    assert [joint["type"] for joint in joints.values()] == ["boundary", "boundary", "joint", "joint"]
    assert joints["4"]["nature"] == {"name": "dynamic", "nature": {"name": "expansion"}}
    assert joints["4"]["description"] == "Type: Expansion\nDisp DoF: x"
    place = joints["4"]["elements"][1]["coordinates"]["global"]["translational"]
    assert place == {
        axis: {"unit": "m", "value": value} for axis, value in zip("xyz", (19.75, 1.25, 4.125), strict=True)
    }


@pytest.mark.parametrize(
    ("shape", "dimensions", "volume"),
    [
        ("Cuboid", "length=2 m; WIDTH = 300cm; Height: 0.5 metres", 3),
        ("Cuboid", "Length 2m Width 3m Depth 0.5m", 3),
        ("Cuboid", "L2m W3m D0.5m", 3),
        ("Cuboid", "Length: 2m Width: 3m Depth: 0.5m (approx)", 3),
        ("Cuboid", "Length:2m,Width:3m,Depth:.5m.", 3),
        ("Cuboid", "2 x 3 x 0.5 m", 3),
        ("Cuboid", "2m\u00d73m\u00d7500mm", 3),
        ("Cuboid", "Length: 1,200.5mm, Width: 1 000 mm, Depth: 1m", 1.2005),
        ("Cuboid", "Length: 10ft, Width: 10 in, Depth: 1m", 3.048 * 0.254),
        ("Cuboid", "Length: 2m, Width: 3m, Thickness: 0.5m", 3),
        ("Cylinder", "Length: 2m, Width: 1m, Depth: 1000mm", math.pi / 2),
        ("Cylinder", "Height: 2m, Diameter: 1m", math.pi / 2),
        ("Sphere", "Radius: 1m", math.pi * 4 / 3),
        ("Disc", "Diameter: 2m, Thickness: 0.1m", math.pi / 10),
        ("Continuous slab", "Length: 2m, Width: 3m, Thickness: 0.5m", 3),
        ("Plate", "Length: 2m, Width: 0.5m, Depth: 3m", 3),
        ("CHS", "Length: 2m, Diameter: 2m, Wall thickness: 0.5m", math.pi * 1.5),
        ("RHS", "Length: 1m, Width: 9m, Depth: 2m, Thickness: 0.25m", 9 * (2 - 0.5 * 1.5)),
        ("I-beam", "Length: 9m, Width: 1m, Depth: 2m, Web thickness: 0.1m Flange thickness: 0.25m", 9 * (0.5 + 0.15)),
        ("Angle section", "Length: 9m, Width: 1m, Depth: 1m, Thickness: 0.5m", 9 * 0.75),
        ("U", "Length: 9m, Width: 1m, Depth: 2m", 18),
        ("Other", "Length: 9m, Width: 1m, Depth: 2m", 18),
        ("Cuboid", "Length: , Width: , Depth:", None),
    ],
)
def test_dimensions_give_the_volume(shape, dimensions, volume):
    _, element, warnings = deck(G2=shape, H2=dimensions)
    assert (element.volume, warnings) == (pytest.approx(volume), ())


@pytest.mark.parametrize(
    "dimensions",
    ["Length: 2m, Width: 3m", "Length: 2m, Width: 3m, Depth: 1.2m - 1.5m", "see drawing 4", "Length: 2 kg"],
)
def test_dimensions_that_cannot_be_used_are_kept_with_a_warning(dimensions):
    written, element, (warning,) = deck(H2=dimensions)
    assert (element.volume, written["description"]) == (None, f"Deck\nDimensions: {dimensions}")
    assert warning.startswith("Elements.csv!H2: ")


def test_units_may_stand_in_headers():
    sheets = changed("Joints", C1="x-location (mm)", C4="250")
    sheets["Elements"] = changed("Elements", H1="Dimensions [cm]", H2="200 x 300 x 50")["Elements"]
    model = Structure.from_document(read_sheets(sheets).document).model
    assert model.elements[0].volume == pytest.approx(3)
    assert model.relationships[2].positions[0] == pytest.approx((0.25, 1.25, 4.125))


def test_the_sheets_other_numbers_settle_what_a_comma_means():
    sheets = footbridge()
    sheets["Elements"] = [[re.sub(r"(\d)\.", r"\1,", str(cell)) for cell in row] for row in sheets["Elements"]]
    assert parts(read_sheets(sheets))[0]["1"]["geometry"]["dimensions"]["length"]["value"] == 4.125
    sheets["Elements"][1][7] = "Length: 20.000mm"
    assert "could mean 20000 or 20,000" in read_sheets(sheets).problems[0]


def test_material_properties():
    written, _, warnings = deck(
        E2="Young's Modulus: 210 kN/mm2 Poisson's ratio: 0.3, density 7.8 t/m³, Yield strength:"
    )
    assert warnings == ()
    assert written["material"]["properties"] == [
        {"type": "youngsModulus", "unit": "GPa", "value": 210},
        {"type": "poissonsRatio", "value": 0.3},
        {"type": "density", "unit": "t/m^3", "value": 7.8},
    ]


@pytest.mark.parametrize(
    ("cell", "field", "becomes"),
    [
        ("F2", "context", "other"),
        ("G2", "geometry", "solid > translate > other"),
        ("C2", "material", "other"),
        ("D2", "material", "metal > ferrousAlloy > steel"),
        ("E2", "material", "metal > ferrousAlloy > steel"),
    ],
)
def test_an_unknown_word_is_kept_with_a_warning(cell, field, becomes):
    written, element, (warning,) = deck(**{cell: "Whatsit"})
    assert getattr(element, field) == becomes
    assert warning.startswith(f'Elements.csv!{cell}: "Whatsit"')
    assert "Whatsit" in written["description"]


@pytest.mark.parametrize("kind", words.WORDS)
def test_every_word_has_one_meaning(kind):
    assert all(
        words.meaning(kind, word.upper()) == meaning for meaning, each in words.WORDS[kind].items() for word in each
    )


@pytest.mark.parametrize(
    ("members", "type_", "kinds", "nature", "warned"),
    [
        ("1, 2", "Perfect", ["perfect"], None, False),
        ("1, 2", "Lashed", ["joint"], "other", True),
        ("1, 2, D", "welded joint", ["connection"], "welded", False),
        ("1, 2, D", "Pinned", ["connection"], "other", True),
        ("D, G", "", ["boundary"], None, False),
        ("D, G, 2", "Hinge", ["joint", "boundary", "boundary"], "hinge", False),
    ],
)
def test_kinds_of_relationship(members, type_, kinds, nature, warned):
    entry = read_sheets(changed("Joints", B5=members, F5=type_))
    made = list(parts(entry)[1].values())[3:]
    assert [each["type"] for each in made] == kinds
    assert (made[0] | made[0]["elements"][0]).get("nature", {}).get("nature", {}).get("name") == nature
    assert any(warning.startswith("Joints.csv!F5") for warning in entry.warnings) == warned
    assert type_ in made[0]["description"]


def test_part_of_a_location_is_left_out_with_a_warning():
    entry = read_sheets(changed("Joints", D2=""))
    assert "coordinates" not in parts(entry)[1]["1"]
    assert entry.warnings == ("Joints.csv!D2: there is no y-location, so the joint has no location",)


@pytest.mark.parametrize(
    ("sheet", "cell", "value", "cause"),
    [
        ("Elements", "B4", 1, 'the ID "1" is already used in Elements.csv!B3'),
        ("Elements", "B2", "", "this row has no Element ID"),
        ("Elements", "B2", "x" * 65, "longer than the 64"),
        ("Elements", "H1", "Dimensons", 'did you mean "Dimensions"'),
        ("Elements", "H2", "a: 1 " * 2001, "limit of 10,000 characters"),
        ("Elements", "H2", "Length: 5", "has no unit"),
        ("Elements", "H2", "Length: -5m", "is negative"),
        ("Elements", "H2", "Depth: 5m, Height: 4m", "a second time"),
        ("Elements", "H2", "Length: 1,200mm", "could mean 1200 or 1.200"),
        ("Boundary conditions", "B2", "D", "already used in Elements.csv!B2"),
        ("Joints", "A3", 1, "already used"),
        ("Joints", "B4", 1.2, "single number 1.2"),
        ("Joints", "B4", "1, Q", 'the ID "Q"'),
        ("Joints", "B4", "D", "two IDs or more"),
        ("Joints", "B4", "D, d", "more than once"),
        ("Joints", "B4", "D, " * 501, "the limit is 500"),
        ("Joints", "C4", "north", "is not a number"),
        ("Joints", "C4", "nan", "is not a number"),
        ("Joints", "C4", "1e999", "is not a number"),
        ("Joints", "C4", "3 kg", "not a unit of length"),
        ("Joints", "C4", "#REF!", "its formula gives the error #REF!"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_cell_is_named(sheet, cell, value, cause):
    problem = read_sheets(changed(sheet, **{cell: value})).problems[0]
    assert problem.startswith(f"{sheet}.csv!{cell}: ")
    assert cause in problem


def test_a_missing_sheet_or_column_is_named():
    assert "no sheet named Joints" in read_sheets({"Elements": footbridge()["Elements"]}).problems[0]
    assert read_sheets(changed("Joints", F1="")).problems == ('Joints.csv, row 1: the header has no column "Type"',)


def test_fuzzed_cells_and_bytes_never_break_the_reader():
    rng = random.Random(9)
    cells = [str(cell) for rows in footbridge().values() for row in rows for cell in row]
    shapes = [each[0] for each in words.WORDS["shape"].values()]
    scraps = [
        *',;:=."x-\n\0\u0663\u00b2\u0130',
        "1e308",
        "0",
        "1,234",
        "m",
        "Radius:",
        "Thickness: 1m",
        "(",
        "#N/A",
        " ",
    ]

    def garbled():
        text = rng.choice(cells)
        cut = rng.randint(0, len(text))
        mixed = text[:cut] + "".join(rng.choices(scraps, k=rng.randint(0, 3))) + text[cut + rng.randint(0, 9) :]
        return rng.choice([mixed, mixed, mixed, "", rng.choice(shapes), rng.uniform(-9, 9)])

    def damaged(content):
        position = rng.randrange(len(content))
        return content[:position] + rng.randbytes(rng.randint(0, 2)) + content[position + rng.randint(0, 9) :]

    entries = []
    for _ in range(1500):
        sheets = changed(
            "Elements", G2=rng.choice(shapes), **{rng.choice(["E2", "H2"]): garbled()} if rng.random() < 0.5 else {}
        )
        row = rng.choice(rng.choice(list(sheets.values())))
        row[rng.randrange(len(row))] = garbled()
        entries.append(read_sheets(sheets))
    entries += [read_files({name: damaged(data) for name, data in csv_files(footbridge()).items()}) for _ in range(300)]
    for name, content in {"a.xlsx": xlsx(footbridge()), "a.ods": ods(footbridge())}.items():
        entries += [read_files({name: damaged(content)}) for _ in range(8)]

    problems = {problem for entry in entries for problem in entry.problems}
    # The reader's own messages name a sheet or the workbook. Any other is a crash or an invalid document.
    assert not [line for line in problems if not re.match(r"[\w ]+\.csv|the workbook|there is no sheet", line)]
    assert 200 < sum(entry.document is not None for entry in entries) < 1500
