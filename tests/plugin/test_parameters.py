from typing import ClassVar, Literal

import numpy as np
import pytest

from ienet.errors import IenetError, UsageError
from ienet.plugin import Algorithm, Weights, parameter


class Tunable(Algorithm):
    name = "tunable"
    presets: ClassVar = {"deep": {"depth": 9, "mode": "slow"}}

    depth: int = parameter(3, "How far.", minimum=0, maximum=10)
    step_size: float | None = parameter(None, minimum=0)
    mode: Literal["fast", "slow"] = "fast"
    exact: bool = False
    model: Weights | None = None


def test_text_becomes_typed_values():
    given = {"depth": "1e1", "step-size": " 0.5", "mode": "SLOW", "exact": "Yes", "labels": "material,Context"}
    expected = {
        "labels": "context,material",
        "depth": 10,
        "step_size": 0.5,
        "mode": "slow",
        "exact": True,
        "model": None,
    }
    assert Tunable.configure(given).settings() == expected


def test_explicit_values_override_a_preset():
    assert Tunable.configure({"preset": "deep", "depth": 2}) == Tunable(depth=2, mode="slow")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"dept": 1}, "unknown parameter 'dept'. Did you mean 'depth'"),
        ({"depth": "2.5"}, "depth must be a whole number from 0 to 10, not '2.5'"),
        ({"depth": 11}, "from 0 to 10"),
        ({"depth": True}, "whole number"),
        ({"depth": None}, "whole number"),
        ({"step_size": "nan"}, "a number, at least 0, or none"),
        ({"mode": "quick"}, "mode must be fast or slow"),
        ({"exact": "perhaps"}, "true or false"),
        ({"labels": "contxt"}, "Did you mean 'context'"),
        ({"labels": "none,context"}, "unknown label 'none'"),
        ({"preset": "shallow"}, "preset must be deep"),
    ],
)
def test_a_bad_value_gets_the_valid_choices(values, message):
    with pytest.raises(UsageError, match=message):
        Tunable.configure(values)


def test_the_constructor_checks_too():
    with pytest.raises(UsageError, match="from 0 to 10"):
        Tunable(depth=-1)


def test_a_parameter_of_another_type_is_explained_to_its_author():
    class Odd(Algorithm):
        shape: tuple = (1, 2)

    with pytest.raises(TypeError, match="'shape' of Odd needs a default and one of the types"):
        Odd()


def test_weights_round_trip_under_exactly_the_name_given(tmp_path):
    weights = Weights({"layer/w": np.arange(6, dtype=np.float32).reshape(2, 3)}, {"labels": ["deck"]})
    weights.save(tmp_path / "model.gmn")
    loaded = Tunable.configure({"model": str(tmp_path / "model.gmn")}).model
    assert (loaded.digest, loaded.settings) == (weights.digest, weights.settings)
    assert Weights({"layer/w": np.ones((2, 3), np.float32)}, weights.settings).digest != weights.digest


def test_a_pickle_is_never_loaded_as_weights(tmp_path):
    np.savez(tmp_path / "pickled.npz", **{"ienet-header": np.array([{"format": 1}], dtype=object)})
    (tmp_path / "text").write_text("weights")
    for name in ("pickled.npz", "text"):
        with pytest.raises(IenetError, match="not a weights file"):
            Weights.load(tmp_path / name)
