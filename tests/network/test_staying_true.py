"""After any sequence of changes, a network is what a fresh build gives, and `nearest` is what brute force gives."""

import random
from contextlib import suppress
from itertools import count

import pytest
from bson import Int64
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

import ienet
from ienet.generators import retell
from ienet.network import lists, membership, reducing, sweep, updating
from ienet.scoring.sketch import Sketch
from ienet.store.catalogue import Catalogue
from ienet.store.network_contents import NetworkContents
from ienet_schema import for_bson
from tests.support.networks import assert_as_fresh, beams, chains, contents

POPULATIONS = ["existing", "reference"]
VOLUMES = [1.0, 2.0, None]
CONTEXTS = ["beam", "beam", "beam", "cable", "tower", "wing"]
NEVER = 10**9


class Cancelled(Exception):
    pass


def cancel_after(calls):
    counter = count()

    def progress(stage, done, total):
        if stage.startswith(("Reducing", "Scoring")) and next(counter) >= calls:
            raise Cancelled

    return progress


def brute_force(structures, id, targets):
    length, context, volume = structures[id]
    return sorted(
        (None in (volume, other_volume), -round(min(length, other) / max(length, other), 12), name)
        for name, (other, other_context, other_volume) in structures.items()
        if name != id and name.startswith(targets) and "wing" not in (context, other_context)
        if {context, other_context} != {"cable", "tower"}
    )


def test_any_sequence_of_changes(db, raw_db, lengths, monkeypatch):
    monkeypatch.setattr(reducing, "MODELS_AT_ONCE", 2)
    monkeypatch.setattr(membership, "BATCHES_IN_A_WRITE", 2)
    for module in (lists, sweep):
        monkeypatch.setattr(module, "FAILURES_IN_A_LIST", 2)

    class Changes(RuleBasedStateMachine):
        # Hypothesis picks the steps. A seed picks their details, since its first examples are all alike.
        @initialize(seed=st.integers(0, 10**6))
        def build(self, seed):
            self.rng = rng = random.Random(seed)
            scope = rng.choice([{}, {}, {"against": "reference"}, {"against": "reference", "population": POPULATIONS}])
            monkeypatch.setattr(updating, "EDGES_IN_MEMORY", rng.choice([12, 2**24]))
            self.clock, self.structures, self.targets = count(), {}, scope.get("against", "")
            db.import_documents([self.document(f"{population}/always") for population in POPULATIONS])
            db.import_documents([self.document() for _ in range(10)])
            db.networks.build("n", "lengths", form="none", keep=rng.choice([1, 2, 4, "all"]), **scope)

        def document(self, id=None):
            """A new structure, or a newer model of one."""
            rng = self.rng
            id = id or f"{rng.choice(POPULATIONS)}/{rng.choice('abcdefghijkl')}"
            self.structures[id] = length, context, volume = rng.randint(1, 6), rng.choice(CONTEXTS), rng.choice(VOLUMES)
            population, name = id.split("/")
            return beams(name, length, population, later=next(self.clock), context=context, volume=volume)

        def perhaps_cancel(self):
            return cancel_after(self.rng.choice([NEVER, self.rng.randrange(12)]))

        @rule()
        def add(self):
            documents = [self.document() for _ in range(self.rng.randint(1, 5))]
            with suppress(Cancelled):
                db.import_documents(documents, progress=self.perhaps_cancel())

        def removable(self):
            return sorted(id for id in self.structures if "always" not in id)

        @precondition(lambda self: len(self.removable()) >= 3)
        @rule()
        def remove(self):
            gone = self.rng.sample(self.removable(), self.rng.randint(1, 3))
            for id in gone:
                del self.structures[id]
            with suppress(Cancelled):
                db.remove(*gone, progress=self.perhaps_cancel())

        @rule()
        def rewrite_by_another_program(self):
            document = self.document()
            raw_db.structures.delete_many({"population": document["population"], "name": document["name"]})
            raw_db.structures.insert_one(for_bson(document, Int64))

        @rule()
        def ask(self):
            db.networks.follow()
            self.check_nearest(self.rng.choice(sorted(self.structures)), self.rng.randint(1, 8))

        def check_nearest(self, id, k):
            if expected := brute_force(self.structures, id, self.targets)[:k]:
                found = db.nearest(id, "n", k=k)
                assert [(bool(one.left_out), -one.similarity, one.id) for one in found] == expected
                assert found.current

        def teardown(self):
            try:
                if "n" in db.networks:
                    db.networks.follow()
                    assert_as_fresh(db, "n")
                    for id in sorted(self.structures)[::3]:
                        self.check_nearest(id, 2)
            finally:
                for name in db.networks.names():
                    db.networks.drop(name)
                raw_db.structures.delete_many({})

    limits = settings(max_examples=8, stateful_step_count=8, phases=[Phase.generate])
    run_state_machine_as_test(Changes, settings=limits)


@pytest.mark.parametrize(
    ("algorithm", "form"), [("wl", "none"), ("graphhopper", None), ("random-walk", None), ("mcs", None)]
)
def test_every_algorithm_follows_changes_to_the_last_digit(db, algorithm, form):
    documents = list(ienet.generate("slab-bridge", 30, piers="1-3", columns="1-2"))
    documents += [retell(document, random.Random(1)) | {"population": "retellings"} for document in documents[:4]]
    documents += chains([2, 3], volume=None)
    db.import_documents(documents[:12])
    network = db.networks.build("n", algorithm, form=form, keep=3)
    for start, stop in ((12, 13), (13, 25), (25, None)):
        db.import_documents(documents[start:stop])
    db.remove(*(listing.id for listing in db.list()[::5]))
    assert_as_fresh(db, "n")

    expected = ienet.compare(db.structures(), algorithm=algorithm, form=form)
    for row, id in enumerate(expected.rows):
        scores = zip(expected.columns, expected.similarity[row].round(12).tolist(), strict=True)
        best = sorted((len(expected.left_out(id, other)), -score, other) for other, score in scores if other != id)
        assert [(len(one.left_out), -one.similarity, one.id) for one in network.nearest(id, 3)] == best[:3]


def test_a_trained_algorithm_follows_changes_to_the_last_digit(db, monkeypatch):
    monkeypatch.setattr("ienet.training.examples.MOST_RETELLINGS", 3)
    documents = list(ienet.generate("slab-bridge", 18, piers="1-3"))
    db.weights.put("tiny", ienet.train(documents, "gmn", node_state=8, graph_vector=8, steps=1, updates=2).weights)
    db.import_documents(documents[:10])
    network = db.networks.build("n", "gmn", model="tiny", keep=3)
    db.import_documents(documents[10])
    db.import_documents(documents[11:])
    db.remove(db.list()[0].id)
    assert_as_fresh(db, "n")
    assert len({source.similarity for source in network.nearest(db.list()[0].id, 16)}) > 1


@pytest.mark.parametrize("scope", [{}, {"population": "existing"}, {"population": "existing", "against": "reference"}])
def test_additions_alone_are_found_without_reading_every_member(db, lengths, monkeypatch, scope):
    db.import_documents(chains(range(1, 6)) + chains([2, 4], "reference"))
    db.networks.build("n", "lengths", form="none", keep=2, **scope)
    with monkeypatch.context() as patch:
        patch.setattr(NetworkContents, "members", None)
        patch.setattr(Catalogue, "contents", None)
        db.import_documents([beams("new", 7), beams("twin", 3), beams("form", 6, "reference")])
        db.import_documents(beams("apart", 8, "elsewhere"))
    assert_as_fresh(db, "n")
    db.import_documents([beams("flying", 3, context="wing"), beams("one", 2, context="cable")])
    assert [failure.id for failure in db.networks["n"].status().failures] == ["existing/flying"]
    assert_as_fresh(db, "n")


def test_only_what_changed_is_read_and_scored(db, lengths, monkeypatch):
    db.import_documents(chains(range(1, 21)))
    db.networks.build("n", "lengths", form="none", keep=2)
    assert len(lengths.scored) == 20 * 21 // 2
    reduced = []
    documents = Catalogue.documents
    monkeypatch.setattr(Catalogue, "documents", lambda self, read: reduced.extend(read) or documents(self, read))

    def work(change, *arguments):
        lengths.scored.clear()
        reduced.clear()
        change(*arguments)
        return len(reduced), len(lengths.scored)

    assert work(db.import_documents, beams("new", 21)) == (1, 21)
    assert work(db.import_documents, beams("twin", 7)) == (1, 0)
    assert work(db.remove, "existing/twin") == (0, 0)
    assert work(db.networks.update) == (0, 0)
    assert work(db.tag, "existing/c01", "coastal") == (0, 0)
    # Only the chains of 9 and 11 keep an edge to the chain of 10: each meets the 18 others, and they meet each other.
    assert work(db.remove, "existing/c10") == (0, 2 * 18 + 3)
    assert_as_fresh(db, "n")


def test_protection_changes_the_edges(db):
    [bridge] = ienet.generate("slab-bridge", 1, piers=3)
    db.import_documents([bridge | {"name": name, "population": "existing"} for name in "ab"])
    network = db.networks.build("n", "wl")
    before = contents(db, "n")
    assert network.nearest("existing/a")[0].similarity == 1
    db.protect("existing/a", *(element.name for element in db.get("existing/a").model.elements))
    assert network.nearest("existing/a")[0].similarity < 1
    assert_as_fresh(db, "n")
    db.set_reality("existing/a", protected=[])
    assert contents(db, "n") == before


def test_a_cancelled_build_resumes_at_the_next_block(db, lengths):
    db.import_documents(chains(range(1, 19)))
    with pytest.raises(Cancelled):
        db.networks.build("n", "lengths", form="none", keep=2, threads=1, progress=cancel_after(10))
    assert db.networks["n"].status().state == "unfinished"
    assert 0 < len(lengths.scored) < 18 * 19 // 2
    db.import_documents(beams("meanwhile", 19))
    assert db.networks["n"].status().state == "unfinished", "an import must not take on a whole build"
    db.networks.build("n", "lengths", form="none", keep=2, threads=1)
    assert len(lengths.scored) == 19 * 20 // 2
    assert_as_fresh(db, "n")
    assert db.store.blobs.keys() == []


def test_worker_processes_reduce_as_this_one_does(db, monkeypatch):
    db.import_documents(ienet.generate("slab-bridge", 12))
    db.protect(first := db.list()[0].id, db.get(first).model.elements[0].name)
    with monkeypatch.context() as patch:
        patch.setattr(reducing, "ELEMENTS_BEFORE_WORKERS", 0)
        patch.setattr(reducing, "MODELS_AT_ONCE", 5)
        patch.setattr(Sketch, "of", None)
        db.networks.build("n", "wl", joints=True, threads=2)
    assert_as_fresh(db, "n")


def test_a_build_that_is_stopped_while_it_reduces_goes_on_from_its_last_write(db, lengths, monkeypatch):
    monkeypatch.setattr(reducing, "MODELS_AT_ONCE", 2)
    monkeypatch.setattr(reducing, "READY_MODELS_AT_ONCE", 2)
    monkeypatch.setattr(membership, "BATCHES_IN_A_WRITE", 2)
    db.import_documents(chains(range(1, 12)))
    reports = []

    def stop_after_six(stage, done, total):
        if done == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        db.networks.build("n", "lengths", form="none", progress=stop_after_six)
    db.networks.build("n", "lengths", form="none", progress=lambda *report: reports.append(report))
    assert reports[0] == ("Reducing for n", 2, 7)
    assert_as_fresh(db, "n")


def test_a_backup_restores_a_network_that_goes_on_living(db, lengths, new_database_name, tmp_path):
    db.import_documents(chains(range(1, 9)))
    db.networks.build("n", "lengths", form="none", keep=2)
    db.backup(tmp_path / "backup")
    with ienet.connect(database=new_database_name()) as copy:
        copy.restore(tmp_path / "backup")
        assert contents(copy, "n") == contents(db, "n")
        copy.remove("existing/c04")
        assert_as_fresh(copy, "n")
