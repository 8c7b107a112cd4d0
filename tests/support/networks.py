"""An algorithm whose scores can be worked out by hand, and ways to look at stored networks."""

import os
import time
from contextlib import contextmanager
from typing import ClassVar

import pytest

import ienet
from ienet import registry
from ienet.network import plan
from ienet.plugin import Algorithm, Bounded, Weights
from tests.support.data import REPOSITORY
from tests.support.models import chain

ENTRY_POINTS = "[ienet.algorithms]\nlengths = tests.support.networks:Lengths\n"


class Lengths(Algorithm):
    """The shorter chain's length over the longer's. It refuses a wing, and fails on a cable against a tower."""

    name = "lengths"
    version = os.environ.get("LENGTHS_VERSION", "1")
    bounded = True
    block_size = 3
    scored: ClassVar[list] = []

    pause: float = 0.0
    model: Weights | None = None

    def prepare(self, graph):
        if "wing" in graph.labels:
            raise ValueError("no wings")
        return len(graph), graph.labels[0]

    def compare(self, a, b):
        self.scored.append((a, b))
        if self.pause:
            time.sleep(self.pause)
        if {a[1], b[1]} == {"cable", "tower"}:
            raise ValueError("cable against tower")
        score = min(a[0], b[0]) / max(a[0], b[0])
        if self.model and score < 1:
            score *= float(self.model.arrays["scale"])
        return Bounded(score, score**0.5)


@contextmanager
def lengths_installed(site):
    """Installs the algorithm for this process and its children."""
    details = site / "lengths-1.0.dist-info"
    details.mkdir(exist_ok=True)
    (details / "METADATA").write_text("Metadata-Version: 2.1\nName: lengths\nVersion: 1.0\n")
    (details / "entry_points.txt").write_text(ENTRY_POINTS)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(site)
            patch.setenv("PYTHONPATH", os.pathsep.join([str(site), str(REPOSITORY)]))
            forget_plugins()
            Lengths.scored.clear()
            yield Lengths
    finally:
        forget_plugins()


def forget_plugins():
    registry._entries.cache_clear()
    registry._load.cache_clear()


def beams(name, length, population="existing", *, later=0, **options):
    """The document of a chain of beams."""
    document = chain(length, name, **options).document
    return document | {"population": population, "timestamp": document["timestamp"] + later}


def chains(lengths, population="existing", **options):
    return [beams(f"c{length:02}", length, population, **options) for length in lengths]


def bridges(how_many, seed=0, population="existing"):
    documents = ienet.generate("slab-bridge", how_many, seed=seed, piers="1-8", columns="1-2")
    return [document | {"population": population} for document in documents]


def contents(db, name):
    """All that a network has stored, apart from its name and its history."""
    parts = {}
    for part, key in (("members", "structure"), ("graphs", "graph"), ("edges", "graph")):
        hidden = dict.fromkeys(["_id", "network", "round"], False)
        parts[part] = {one[key]: one for one in db.store.own(part).find({"network": name}, hidden)}
    status = db.networks.get(name).status().to_json()
    return parts | {"status": status | {"name": None, "updated": None}}


def assert_as_fresh(db, name):
    """The network is current, and the same in every stored value as one that is built now."""
    network = db.networks.get(name)
    status, scorer = network.status(), network.scorer()
    assert status.current, status.warning
    made = status.definition
    algorithm = scorer.algorithm
    scope = {"population": made.populations, "against": made.against, "keep": made.keep}
    db.networks.build("fresh", algorithm, form=scorer.form, threads=1, replace=True, **scope)
    kept, fresh = contents(db, name), contents(db, "fresh")
    db.networks.drop("fresh")
    for part in fresh:
        assert kept[part] == fresh[part], part


def assert_as_exhaustive(db, name):
    """`assert_as_fresh`, against a build that scores every pair."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "LARGE_FROM", float("inf"))
        assert_as_fresh(db, name)


def ranking(result):
    return [(source.id, pytest.approx(source.similarity, abs=1e-11)) for source in result]
