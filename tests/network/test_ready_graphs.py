"""The graphs that import keeps must never make a network differ from one built from the documents."""

import pytest

import ienet
from ienet.network import reducing
from ienet.store import reduced
from ienet.store.catalogue import Catalogue
from tests.support.networks import beams, chains, contents


def ready(db):
    return {one["_id"] for one in db.store.own("ready").find()}


@pytest.mark.parametrize("form", ["none", "canonical"])
@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [("wl", {}), *(("graphhopper", {"attributes": read}) for read in ("material,size", "material", "size"))],
)
def test_a_build_from_ready_graphs_reads_no_document_and_gives_the_same(db, monkeypatch, form, algorithm, parameters):
    db.import_documents(ienet.generate("slab-bridge", 6, columns="1-3"))
    vague = [beams("no-size", 3, volume=None), beams("unitless", 3, unit="other"), beams("odd", 4, material="other")]
    db.import_documents([*vague, beams("huge", 2, volume=210_000_000_000)])
    with monkeypatch.context() as patch:
        patch.setattr(Catalogue, "documents", None)
        db.networks.build("ready", algorithm, form=form, parameters=parameters)
    db.store.own("ready").drop()
    db.networks.build("read", algorithm, form=form, parameters=parameters)
    assert contents(db, "ready") == contents(db, "read")


def test_worker_processes_strip_ready_graphs_as_this_one_does(db, monkeypatch):
    db.import_documents(ienet.generate("slab-bridge", 12))
    with monkeypatch.context() as patch:
        patch.setattr(reducing, "READY_MODELS_BEFORE_WORKERS", 0)
        patch.setattr(reducing, "READY_MODELS_AT_ONCE", 5)
        patch.setattr(reduced.Reduced, "of", None)
        db.networks.build("there", "wl", threads=2)
    db.networks.build("here", "wl")
    assert contents(db, "there") == contents(db, "here")


@pytest.mark.parametrize("method", [{"form": "paper"}, {"joints": True}, {"labels": "material"}])
def test_a_method_that_reads_more_goes_to_the_documents(db, method):
    db.import_documents(ienet.generate("slab-bridge", 5))
    matrix = db.networks.build("n", "wl", **method).to_numpy()
    assert matrix == pytest.approx(ienet.compare(db.structures(), algorithm="wl", **method).similarity, abs=1e-12)


def test_only_current_models_have_ready_graphs(db, raw_db):
    db.import_documents(chains([2, 3, 4]), dry_run=True)
    assert ready(db) == set()
    db.import_documents(chains([2, 3, 4]))
    db.import_documents([beams("c02", 5, later=1), beams("c03", 6, later=-1)])
    assert ready(db) == {listing.digest for listing in db.list()}
    db.remove("existing/c02")
    raw_db.structures.delete_many({"name": "c03"})
    assert [listing.digest for listing in db.list()] == list(ready(db)) == [db.entry("existing/c04").digest]


def test_a_large_model_is_left_to_the_build(db, monkeypatch):
    monkeypatch.setattr(reduced, "MOST_READY_PARTS", 5)
    db.import_documents(chains([3, 4]))
    assert ready(db) == {db.entry("existing/c03").digest}
    assert db.networks.build("n", "wl").status().graphs == 2
