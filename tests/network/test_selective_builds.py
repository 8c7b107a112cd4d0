"""A large build scores few of the pairs, and gives what scoring them all would."""

import io
import pickle
import random
from contextlib import suppress
from itertools import count
from operator import itemgetter

import numpy as np
import pytest

import ienet
from ienet.errors import IenetError
from ienet.network import sweep
from ienet.network.profiles import Profiles
from ienet.network.stored import StoredNetwork
from ienet.scoring import Chunk, Profiler, Scorer
from tests.support.networks import assert_as_exhaustive, beams, bridges, chains, ranking

METHODS = [("wl", "none"), ("graphhopper", "none"), ("random-walk", "canonical"), ("mcs", "canonical")]

pytestmark = pytest.mark.usefixtures("selective")


def pivots_of(db, name):
    (key,) = db.store.blobs.keys(f"networks/{StoredNetwork(db.store, name).record['token']}/profiles")
    return np.load(io.BytesIO(db.store.blobs.get(key)))["pivots"].tolist()


@pytest.mark.parametrize(("name", "form"), METHODS)
@pytest.mark.parametrize("threads", [1, 2])
def test_every_algorithm_passes_over_blocks_and_misses_nothing(db, monkeypatch, name, form, threads):
    monkeypatch.setattr(type(ienet.algorithm(name)), "block_size", 2 if name == "mcs" else 8)
    db.import_documents(bridges(100) + chains(range(1, 12), "unmeasured", volume=None))
    taken, take, reports = [], sweep.Sweep._take, []
    monkeypatch.setattr(sweep.Sweep, "_take", lambda *arguments: (take(*arguments), taken.append(arguments[-1])))
    db.networks.build("n", name, form=form, keep=2, threads=threads, progress=lambda *report: reports.append(report))
    _, done, total = reports[-1]
    assert sum(block.similarity.size for block in taken) < 0.9 * total and done == total
    assert_as_exhaustive(db, "n")
    db.import_documents(bridges(150, seed=1, population="newcomers"))
    assert_as_exhaustive(db, "n")


def test_a_population_of_many_lengths_costs_a_few_scores_for_each(db, bounded_lengths):
    db.import_documents(chains(range(1, 121)))
    db.networks.build("n", "lengths", form="none", keep=3, threads=1)
    assert len(bounded_lengths.scored) < 120 * 10
    assert_as_exhaustive(db, "n")


@pytest.mark.parametrize("seed", range(6))
def test_large_changes_that_may_be_interrupted_miss_nothing(db, bounded_lengths, seed):
    rng, names = random.Random(seed), count()

    def document():
        context = rng.choices(["beam", "cable", "tower", "wing"], [30, 1, 1, 1])[0]
        population, volume = rng.choice(["existing", "reference"]), rng.choice([1.0, 2.0, 3.0, 4.0, None])
        return beams(f"s{next(names)}", rng.randint(1, 25), population, context=context, volume=volume)

    def until_done(change):
        def interrupt_at_random(stage, done, total):
            if stage.startswith("Scoring") and rng.random() < 0.01:
                raise KeyboardInterrupt

        with suppress(KeyboardInterrupt):
            change(progress=interrupt_at_random)
        for _ in range(3):
            with suppress(KeyboardInterrupt):
                db.networks.update(progress=interrupt_at_random)
        db.networks.update()
        assert_as_exhaustive(db, "n")

    db.import_documents([document() for _ in range(60)])
    method = {"form": "none", "keep": 1 + seed % 3, "against": "reference" if seed % 2 else None}
    until_done(lambda progress: db.networks.build("n", "lengths", progress=progress, **method))
    until_done(lambda progress: db.import_documents([document() for _ in range(25)], progress=progress))
    until_done(lambda progress: db.remove(*rng.sample(db.store.catalogue.select(), 15), progress=progress))


def test_pivots_serve_later_changes_and_questions_and_are_chosen_again_if_one_is_removed(db):
    db.import_documents(bridges(90))
    network = db.networks.build("n", keep=2)
    pivots = pivots_of(db, "n")
    assert len(pivots) == 32

    def add_and_ask(seed):
        stranger, newcomer = bridges(2, seed, f"newcomers-{seed}")
        db.import_documents(newcomer)
        assert_as_exhaustive(db, "n")
        scores = ienet.compare([stranger], db.structures())
        best = sorted(zip(-scores.similarity[0].round(11), scores.columns, strict=True))[:3]
        found = network.nearest(ienet.Structure.from_document(stranger), k=3)
        assert [(id, -score) for score, id in best] == ranking(found)

    add_and_ask(1)
    assert pivots_of(db, "n") == pivots
    db.remove(*StoredNetwork(db.store, "n").contents.targets_of([pivots[5]])[pivots[5]])
    assert_as_exhaustive(db, "n")
    add_and_ask(2)
    assert pivots[5] not in (later := pivots_of(db, "n")) and len(later) == 32


def test_a_chunk_takes_its_pivots_to_another_process():
    scorer = Scorer(ienet.algorithm("graphhopper"), "none")
    graphs = [scorer.represent(ienet.Structure.from_document(document)) for document in bridges(9)]
    profiler = Profiler(scorer.algorithm, [one.graph for one in graphs[:4]])
    chunk = Chunk(scorer.algorithm, graphs, np.arange(9), profiler)
    assert chunk.profiles().rows.shape == (9, 5)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(chunk)).profiles().rows, chunk.profiles().rows)


def test_profiles_that_name_no_pivots_are_plain_ones(db):
    db.import_documents(chains(range(2, 12)))
    db.networks.build("n", "wl", form="none", keep=2)
    (key,) = db.store.blobs.keys()
    keys, rows = itemgetter("arr_0", "arr_1")(np.load(io.BytesIO(db.store.blobs.get(key))))
    np.savez(buffer := io.BytesIO(), keys, rows)
    db.store.blobs.put(key, buffer.getvalue())
    np.testing.assert_array_equal(Profiles(StoredNetwork(db.store, "n")).of(keys.astype(str).tolist()).rows, rows)


@pytest.mark.parametrize("method", ["features", "kernel_block"])
def test_a_pivot_that_is_refused_or_fails_harms_no_other_graph(db, monkeypatch, method):
    kernel = type(ienet.algorithm("random-walk"))
    original = getattr(kernel, method)

    def fussy(self, *blocks):
        sizes = [map(len, block) if method == "features" else [len(block.class_of)] for block in blocks]
        if any(size == 40 for own in sizes for size in own):
            raise IenetError("not forty")
        return original(self, *blocks)

    monkeypatch.setattr(kernel, method, fussy)
    monkeypatch.setattr(kernel, "block_size", 1)
    monkeypatch.setattr(kernel, "pivots", 1 if method == "kernel_block" else 4)
    db.import_documents(chains([*range(2, 14), 40] if method == "features" else range(40, 52)))
    status = db.networks.build("n", "random-walk", form="none", keep=2).status()
    assert {failure.reason for failure in status.failures} == {"not forty"}
    assert_as_exhaustive(db, "n")
