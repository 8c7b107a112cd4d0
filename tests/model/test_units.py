import pytest
from scipy import constants

import ienet_schema
from ienet.model import units


def test_every_unit_of_the_schema_converts():
    listed = ienet_schema.PROPERTY_UNITS
    for scale, names in (
        (units.METRES, ienet_schema.LENGTH_UNITS),
        (units.RADIANS, ienet_schema.ANGLE_UNITS),
        (units.KILOGRAMS_PER_CUBIC_METRE, listed["density"]),
        (units.PASCALS, listed["youngsModulus"]),
        (units.PER_KELVIN, listed["linearThermalExpansionCoefficient"]),
    ):
        assert set(scale) == set(names) - {"other"}


def test_imperial_units_agree_with_scipy():
    assert [units.PASCALS[name] / constants.psi for name in ("psi", "ksi", "Mpsi")] == pytest.approx([1, 1e3, 1e6])
    assert units.KILOGRAMS_PER_CUBIC_METRE["oz/cu in"] == pytest.approx(constants.ounce / constants.inch**3)
    assert units.PER_KELVIN["F^-1"] == pytest.approx(1 / constants.degree_Fahrenheit)


@pytest.mark.parametrize(("unit", "value"), [("C", 20), ("F", 68), ("K", 293.15)])
def test_temperatures(unit, value):
    assert units.celsius({"unit": unit, "value": value}) == pytest.approx(20)


def test_the_unit_other_tells_nothing_but_a_zero_angle():
    assert units.celsius({"unit": "other", "value": 20}) is None
    assert [units.radians({"unit": "other", "value": value}) for value in (0, 90)] == [0, None]
