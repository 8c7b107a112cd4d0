import pytest

import ienet_schema
from ienet.model.materials import material_properties
from ienet.model.type_paths import material_path, nest
from ienet.model.typical_materials import TYPICAL, typical_properties
from tests.support.data import REPOSITORY

STEEL = "metal > ferrousAlloy > steel"


def material(path, *stated):
    properties = [{"type": name, "unit": unit, "value": value} for name, unit, value in stated]
    return {"type": nest(path), **({"properties": properties} if properties else {})}


def properties(described):
    return material_properties(described, material_path(described))


def when(value, degrees, unit="C"):
    return {"value": value, "environmental": {"temperature": {"unit": unit, "value": degrees}}}


def composite(base, method, embedded):
    return {"type": {"name": "composite"}, "matrix": {"base": base, "embedded": [embedded | {"method": method}]}}


def test_stated_values_are_converted_and_the_rest_are_typical():
    stated = material(STEEL, ("density", "t/m^3", 7.2), ("yieldStrength", "MPa", 355), ("youngsModulus", "MPa", 1e5))
    assert properties(stated) == pytest.approx((7200, 500e6, 100e9, 12e-6))


@pytest.mark.parametrize(
    ("unit", "value"), [("kg/m^3", 0), ("kg/m^3", -5), ("other", 9), ("t/m^3", 1e308), ("t/m^3", [])]
)
def test_an_unusable_value_is_missing(unit, value):
    assert properties(material(STEEL, ("density", unit, value)))[0] == 7850
    assert properties(material("other", ("density", unit, value))) == (None,) * 4


@pytest.mark.parametrize("value", [0, -1e-6])
def test_expansion_may_be_zero_or_negative(value):
    assert properties(material(STEEL, ("linearThermalExpansionCoefficient", "C^-1", value)))[3] == value


def test_volumetric_expansion_stands_in_for_linear():
    assert properties(material("other", ("volumetricThermalExpansionCoefficient", "K^-1", 3e-5)))[3] == pytest.approx(
        1e-5
    )


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ([when(1, 20, "K"), when(2, 75, "F"), when(3, 400), when(4, 20, "other"), when(0, 20)], 2),
        ([when(1, 30), when(2, 50, "F")], 2),
        ([{"value": 5, "parameters": {"rate": {"unit": "Hz", "value": 1}}}], 5),
    ],
)
def test_the_value_nearest_room_temperature_is_taken_in_any_order(conditions, expected):
    for listed in (conditions, conditions[::-1]):
        assert properties(material("other", ("density", "kg/m^3", listed)))[0] == expected
        assert properties(material("other", *(("density", "kg/m^3", [each]) for each in listed)))[0] == expected


def test_a_composite_mixes_its_matrix_unless_it_states_a_value():
    reinforced = composite(material("concrete", ("density", "kg/m^3", 2350)), "bar", material(STEEL))
    assert properties(reinforced) == pytest.approx((2460, 12.94e6, 33.6e9, 10.04e-6))
    assert properties(reinforced | material("composite", ("density", "kg/m^3", 2500)))[:2] == pytest.approx(
        (2500, 12.94e6)
    )
    assert properties(composite(material("other"), "woven", material(STEEL))) == typical_properties(
        "composite > fibre-reinforced"
    )


def test_a_matrix_has_the_type_that_earlier_versions_name():
    paths = {
        material_path(composite(material("concrete"), each, material(STEEL))) for each in ienet_schema.EMBEDDING_METHODS
    }
    assert paths == {
        " > ".join(path) for path in ienet_schema.material_types("1.1.0") if path[0] == "composite" and path[1:]
    }


def test_an_unchecked_matrix_on_a_plain_material_is_ignored():
    assert properties(material(STEEL) | {"matrix": 7}) == typical_properties(STEEL)


def test_every_material_type_has_typical_values_and_they_are_documented():
    paths = {" > ".join(path) for version in ienet_schema.VERSIONS for path in ienet_schema.material_types(version)}
    assert paths - {"other"} == set(TYPICAL)
    page = (REPOSITORY / "docs" / "attributes.md").read_text(encoding="utf-8")
    for path, values in TYPICAL.items():
        assert f"| `{path}` | {' | '.join(map(str, values))} |" in page
