import numpy as np
import pytest

from ienet.network import narrowing, plan, profiles, updating
from tests.support.networks import lengths_installed


@pytest.fixture
def lengths(tmp_path_factory):
    with lengths_installed(tmp_path_factory.mktemp("site")) as algorithm:
        yield algorithm


def length_profiles(self, block):
    return np.array([(length, label != "beam") for length, label in block], float)


def length_ceilings(self, rows, columns):
    """The scores themselves, which leaves no room for error. Pairs that could fail are never passed over."""
    scores = np.minimum.outer(rows[:, 0], columns[:, 0]) / np.maximum.outer(rows[:, 0], columns[:, 0])
    return np.maximum(scores, np.outer(rows[:, 1], columns[:, 1]))


@pytest.fixture
def bounded_lengths(lengths, monkeypatch):
    monkeypatch.setattr(lengths, "profiles", length_profiles)
    monkeypatch.setattr(lengths, "ceilings", length_ceilings)
    return lengths


@pytest.fixture
def selective(monkeypatch):
    """Even a small network keeps profiles, and passes over pairs by them."""
    monkeypatch.setattr(plan, "LARGE_FROM", 5)
    monkeypatch.setattr(plan, "NEAR_FOR_EACH_EDGE", 2)
    monkeypatch.setattr(updating, "GRAPHS_BEFORE_PIVOTS", 10)
    monkeypatch.setattr(profiles, "WORTH_SAVING", 1)
    monkeypatch.setattr(narrowing, "GRAPHS_FOR_EACH_EDGE", 4)
