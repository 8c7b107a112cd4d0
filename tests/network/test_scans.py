"""With profiles, an update or a question reads few of a network's graphs, and gives what reading them all would."""

import random
from contextlib import suppress
from itertools import count

import numpy as np
import pytest

import ienet
from ienet.network import narrowing, profiles, scan
from ienet.network.profiles import Profiles
from ienet.network.stored import StoredNetwork
from ienet.scoring import Scorer, cut_into_chunks, score_block
from tests.support.networks import assert_as_fresh, beams, bridges, chains, ranking

METHODS = [("wl", "none"), ("graphhopper", "canonical"), ("random-walk", "canonical"), ("mcs", "canonical")]


@pytest.fixture
def read(monkeypatch):
    """The keys of the stored graphs that have been read. Even a small network keeps profiles, and uses them."""
    monkeypatch.setattr(profiles, "WORTH_SAVING", 1)
    monkeypatch.setattr(narrowing, "GRAPHS_FOR_EACH_EDGE", 0.5)
    monkeypatch.setattr(scan, "FIRST_STEP", 1)
    keys, representations = set(), StoredNetwork.representations

    def noting(network, wanted):
        found = representations(network, wanted)
        keys.update(found)
        return found

    monkeypatch.setattr(StoredNetwork, "representations", noting)
    return keys


@pytest.mark.parametrize(("algorithm", "form"), METHODS)
def test_adding_and_asking_read_few_graphs_and_miss_nothing(db, read, algorithm, form):
    db.import_documents(bridges(80))
    network = db.networks.build("n", algorithm, form=form, keep=2)
    stored, counts = db.structures(), []
    newcomers = bridges(4, seed=1, population="newcomers")
    for structure in map(ienet.Structure.from_document, newcomers):
        read.clear()
        found = network.nearest(structure, k=3)
        counts.append(len(read))
        scores = ienet.compare([structure], stored, algorithm=algorithm, form=form)
        best = sorted(zip(-scores.similarity[0].round(11), scores.columns, strict=True))[:3]
        assert [(id, -score) for score, id in best] == ranking(found)
    for document in newcomers:
        read.clear()
        assert db.import_documents(document).added == 1
        counts.append(len(read))
    assert np.mean(counts) < 0.75 * network.status().graphs
    assert_as_fresh(db, "n")


@pytest.mark.parametrize("seed", range(6))
def test_changes_that_may_be_interrupted_end_as_a_fresh_build(db, read, bounded_lengths, seed):
    rng, names = random.Random(seed), count()

    def document():
        context = rng.choices(["beam", "cable", "tower", "wing"], [20, 1, 1, 1])[0]
        population, volume = rng.choice(["existing", "reference"]), rng.choice([1.0, 2.0, 3.0, None])
        return beams(f"s{next(names)}", rng.randint(1, 25), population, context=context, volume=volume)

    def interrupt_at_random(stage, done, total):
        if stage.startswith(("Finding", "Scoring")) and rng.random() < 0.04:
            raise KeyboardInterrupt

    db.import_documents([document() for _ in range(70)])
    db.networks.build("n", "lengths", form="none", keep=1 + seed % 3, against="reference" if seed % 2 else None)
    for step in range(12):
        with suppress(KeyboardInterrupt):
            if step % 4 == 2:
                db.remove(rng.choice(db.store.catalogue.select()), progress=interrupt_at_random)
            else:
                db.import_documents([document() for _ in range(rng.randint(1, 2))], progress=interrupt_at_random)
        if step % 4 == 3:
            db.networks.follow()
            assert_as_fresh(db, "n")


def test_models_that_lack_sizes_are_still_ranked(db, read):
    db.import_documents(chains(range(2, 20)) + chains(range(2, 20), "unmeasured", volume=None))
    db.networks.build("n", form="none", keep=2)
    for document in chains([7], "newcomers", volume=2.0) + chains([25], "unmeasured", volume=None):
        assert db.import_documents(document).added == 1
        assert_as_fresh(db, "n")


def test_lost_profiles_come_back_and_go_with_the_network(db, read):
    db.import_documents(chains(range(2, 12)))
    db.networks.build("n", form="none", keep=2)
    (key,) = db.store.blobs.keys()
    db.store.blobs.delete(key)
    db.import_documents(chains([12]))
    network = StoredNetwork(db.store, "n")
    assert len(Profiles(network).of(list(network.contents.graph_keys())).indices) == 11
    db.networks.drop("n")
    assert db.store.blobs.keys() == []


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("wl", {"joints": True, "normalise": "cosine"}),
        ("wl", {"iterations": 0}),
        ("graphhopper", {}),
        ("graphhopper", {"paths": "count", "labels": "none"}),
        ("random-walk", {"decay": 0.99}),
        ("random-walk", {"joints": True, "attributes": "none"}),
    ],
)
def test_no_score_passes_its_ceiling(name, parameters):
    scorer = Scorer(ienet.algorithm(name, **parameters), "none")
    documents = [*bridges(20), *ienet.generate("truss-bridge", 5), *chains([1, 2, 9])]
    graphs = [scorer.represent(ienet.Structure.from_document(document)) for document in documents]
    for chunk in cut_into_chunks(scorer.algorithm, graphs):
        rows = chunk.profiles().rows
        assert (score_block(chunk, chunk).similarity <= scorer.algorithm.ceilings(rows, rows) + 1e-9).all()


def test_profiles_beyond_single_precision_are_not_kept(db, read):
    db.import_documents(chains(range(2, 12)))
    db.networks.build("n", form="none", keep=2, paths="count")
    assert db.store.blobs.keys() == []
    db.import_documents(chains([12]))
    assert_as_fresh(db, "n")


@pytest.mark.parametrize("parameters", [{"scaling": "paper"}, {"fixed_lambda": 0.01}])
def test_a_kernel_that_is_no_inner_product_has_no_profiles(parameters):
    scorer = Scorer(ienet.algorithm("random-walk", **parameters))
    (chunk,) = cut_into_chunks(scorer.algorithm, [scorer.represent(ienet.Structure.from_document(*bridges(1)))])
    assert chunk.profiles() is None
