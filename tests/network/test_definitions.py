"""Defining networks, and what they say when they cannot be trusted."""

import json

import numpy as np
import pytest

import ienet
from ienet.errors import IenetError, UsageError
from ienet.network import StaleNetworkWarning
from ienet.plugin import Algorithm, Form, Weights
from tests.support.networks import assert_as_fresh, beams, chains, contents, lengths_installed, ranking


@pytest.fixture(autouse=True)
def _structures(db):
    db.import_documents(chains([2, 3, 4]) + chains([8], "elsewhere"))


def test_a_taken_name_is_never_silently_rebuilt(db, cli):
    assert cli("network", "build", "n", "-a", "wl").stdout == (
        "The network 'n' is up to date: 4 structures, 4 distinct graphs.\n"
    )
    before = contents(db, "n")
    for options, difference in [
        ([], "algorithm wl, not graphhopper"),
        (["-a", "wl", "-p", "iterations=1"], "not 1"),
        (["-a", "wl", "--keep", "all", "--population", "existing"], "scope all, not existing; keep 100, not all"),
    ]:
        result = cli("network", "build", "n", *options)
        assert (result.exit_code, difference in result.stderr, "--replace" in result.stderr) == (1, True, True)
    assert cli("network", "build", "n", "-a", "wll", "--replace").exit_code == 2
    assert cli("network", "build", "n", "-a", "wl").exit_code == 0
    assert contents(db, "n") == before
    assert cli("network", "build", "n", "-a", "wl", "--population", "existing", "--replace").exit_code == 0
    assert [(one["name"], one["structures"]) for one in json.loads(cli("network", "list", "--json").stdout)] == [
        ("n", 3)
    ]
    assert_as_fresh(db, "n")


def test_mistakes_define_nothing(db, cli):
    for arguments, message in [
        (["build", "n", "--population", "elswhere"], "Did you mean 'elsewhere'"),
        (["build", "n", "--against", "elswhere"], "Did you mean 'elsewhere'"),
        (["build", "n", "--keep", "0"], "keep must be"),
        (["build", "n", "--keep", "some"], "keep must be"),
        (["build", "n", "-p", "keep=3"], "unknown parameter 'keep'"),
        (["build", "two\nlines"], "one line"),
        (["drop", "n"], "unknown network 'n'"),
        (["update", "n"], "unknown network 'n'"),
    ]:
        result = cli("network", *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert db.networks.names() == []


def test_what_is_not_installed_cannot_define_a_network(db):
    class Mine(Algorithm):
        name = "wl"

    for method in ({"algorithm": Mine}, {"algorithm": "wl", "form": Form("mine", "1", ())}):
        with pytest.raises(UsageError, match="must both be installed"):
            db.networks.build("n", **method)
    assert db.networks.build("n", ienet.algorithm("wl", iterations=1)).scorer().algorithm.iterations == 1


def test_networks_with_awkward_names_keep_apart(db, raw_db):
    names = ["a", "a/existing", "a%2Fexisting", "$a.<é>"]
    for name in names:
        db.networks.build(name, "wl")
    before = contents(db, "a")
    while names:
        assert all(contents(db, name) == before for name in names)
        db.networks.drop(names.pop(0))
    assert not any(raw_db[f"ienet_{part}"].find_one() for part in ("networks", "members", "graphs", "edges"))


def test_every_answer_from_a_stale_network_says_so(db, raw_db, cli, lengths, tmp_path):
    network = db.networks.build("n", "lengths", form="none")
    raw_db.structures.delete_one({"name": "c03"})
    found = network.nearest("existing/c04")
    assert (ranking(found), found.current) == ([("elsewhere/c08", 0.5), ("existing/c02", 0.5)], False)
    assert all(source["stale"] for source in found.to_json())
    assert not network.map().current
    for convert in (network.to_numpy, network.to_networkx, network.to_pandas):
        with pytest.warns(StaleNetworkWarning):
            convert()
    for arguments in (
        ["nearest", "existing/c04", "--network", "n", "--json"],
        ["network", "list"],
        ["network", "communities", "n"],
        ["network", "export", "n", "-o", tmp_path / "edges.csv"],
        ["network", "export", "n", "-o", tmp_path / "matrix.npy"],
    ):
        assert "'n' is stale" in cli(*arguments).stderr
    assert cli("network", "update").exit_code == 0
    assert_as_fresh(db, "n")


def test_an_answer_that_a_writer_overtook_says_so(db, lengths):
    network = db.networks.build("n", "lengths", form="none")
    found = network.nearest(beams("mine", 5), progress=lambda *_: db.import_documents(beams("late", 6)))
    assert not found.current
    assert "changed while it was being read" in found.caveats[0]


def test_a_new_plugin_version_shows_until_an_update_rebuilds(db, lengths, monkeypatch):
    network = db.networks.build("n", "lengths", form="none")
    monkeypatch.setattr(lengths, "version", "2")
    lengths.scored.clear()
    db.import_documents(beams("new", 5))
    assert (network.status().state, lengths.scored) == ("outdated", [])
    assert "version 1 of lengths, and version 2 is installed" in network.nearest("existing/c02").caveats[0]
    with pytest.raises(IenetError, match="outdated"):
        network.nearest("existing/new")
    [status] = db.networks.update()
    assert (status.definition.version, len(lengths.scored)) == ("2", 15)
    assert_as_fresh(db, "n")


def test_a_new_form_version_shows(db, raw_db):
    db.networks.build("n", "wl")
    raw_db.ienet_networks.update_one({}, {"$set": {"form_version": "0"}})
    assert "version 0 of the form canonical" in db.networks["n"].status().warning


def test_a_missing_plugin_blocks_neither_imports_nor_other_networks(db, cli, tmp_path):
    with lengths_installed(tmp_path):
        db.networks.build("a", "lengths", form="none")
    db.networks.build("b", "wl")
    (tmp_path / "new.json").write_text(json.dumps(beams("new", 5)))
    result = cli("import", tmp_path / "new.json")
    assert (result.exit_code, "'a' is unavailable" in result.stderr) == (0, True)
    assert [status.state for status in db.networks.list()] == ["unavailable", "current"]
    assert db.nearest("existing/c02", "a", k=1)[0].id == "existing/c03"
    assert cli("network", "update").exit_code == 1
    assert cli("network", "drop", "a").exit_code == 0


def test_an_update_that_breaks_is_recorded_and_blocks_nothing(db, lengths, monkeypatch):
    db.networks.build("a", "lengths", form="none")
    db.networks.build("b", "wl")
    with monkeypatch.context() as patch:
        patch.setattr(lengths, "reads", lambda self: 1 / 0)
        assert db.import_documents(beams("new", 5)).added == 1
    broken, sound = db.networks.list()
    assert ("ZeroDivisionError" in broken.warning, sound.current) == (True, True)
    assert db.networks.update().caveats == []


def test_failures_are_recorded_and_the_build_goes_on(db, cli, lengths, monkeypatch):
    reduce = Form.reduce

    def unless_seven(form, model, **options):
        if len(model.elements) == 7:
            raise IenetError("seven is unlucky")
        return reduce(form, model, **options)

    monkeypatch.setattr(Form, "reduce", unless_seven)
    db.import_documents([beams("seven", 7), *(beams(part, 5, context=part) for part in ("cable", "tower", "wing"))])
    result = cli("network", "build", "n", "-a", "lengths", "--form", "none")
    assert (result.exit_code, "no scores for 2 structures and 1 pair" in result.stderr) == (1, True)
    network = db.networks["n"]
    assert list(map(str, network.status().failures)) == [
        "existing/seven: cannot be reduced to the form 'none': seven is unlucky",
        "existing/wing: ValueError: no wings",
        "existing/cable against existing/tower: ValueError: cable against tower",
    ]
    found = network.nearest("existing/cable")
    assert ([one.id for one in found], "cable against tower" in found.caveats[-1]) == (
        ["existing/c04", "elsewhere/c08", "existing/c03", "existing/c02"],
        True,
    )
    for id, why in (("existing/wing", "no wings"), ("existing/seven", "cannot be reduced")):
        with pytest.raises(IenetError, match=why):
            network.nearest(id)
    assert np.isnan(network.to_numpy()).sum() == 2 + 2 * 7 - 1
    db.remove("existing/seven", "existing/wing", "existing/tower")
    assert network.status().caveats == []


@pytest.mark.parametrize("method", ["prepare", "compare"])
def test_an_update_retries_what_failed_and_an_import_does_not(db, lengths, monkeypatch, method):
    works = getattr(lengths, method)

    def out_of_memory(self, *graphs):
        if any((len(graph) if method == "prepare" else graph[0]) == 3 for graph in graphs):
            raise MemoryError
        return works(self, *graphs)

    with monkeypatch.context() as patch:
        patch.setattr(lengths, method, out_of_memory)
        network = db.networks.build("n", "lengths", form="none", keep=2)
    db.import_documents(beams("new", 5))
    assert "MemoryError" in network.status().caveats[0]
    assert db.networks.update().caveats == []
    assert_as_fresh(db, "n")


def test_the_record_of_failures_is_bounded(db, lengths):
    db.import_documents(
        beams(f"{part}{size}", 1, context=part, volume=size) for part in ("cable", "tower") for size in range(1, 26)
    )
    status = db.networks.build("n", "lengths", form="none").status()
    assert len(status.failures) == 20
    assert 500 <= status.failed_pairs <= 625
    assert max(len(kept["failures"]) for kept in contents(db, "n")["edges"].values()) == 20


def test_a_network_keeps_its_own_copy_of_the_weights(db, cli, lengths, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Weights({"scale": np.array(0.5)}, {}).save("half.npz")
    db.weights.put("tenth", Weights({"scale": np.array(0.1)}, {}))
    for name, model in (("a", "half.npz"), ("b", "tenth")):
        assert cli("network", "build", name, "-a", "lengths", "--form", "none", "-p", f"model={model}").exit_code == 0
    assert "Did you mean 'tenth'" in cli("network", "build", "c", "-a", "lengths", "-p", "model=tent").stderr
    assert (
        "exists with model"
        in cli("network", "build", "a", "-a", "lengths", "--form", "none", "-p", "model=tenth").stderr
    )
    (tmp_path / "half.npz").rename("tenth")
    with pytest.raises(IenetError, match="names both"):
        db.networks.build("c", "lengths", model="tenth")

    (tmp_path / "tenth").unlink()
    db.weights.remove("tenth")
    db.import_documents(beams("new", 16))
    assert [db.nearest("existing/new", name)[0].similarity for name in "ab"] == [0.25, 0.05]
    for name in "ab":
        db.networks.drop(name)
    assert db.store.blobs.keys() == []


def test_a_full_disk_stops_a_build_that_then_resumes(db, cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("ienet.store.layout.DISK_RESERVE", 2**62)
        result = cli("network", "build", "n", "-a", "wl")
    assert (result.exit_code, "is full" in result.stderr) == (1, True)
    db.networks.update()
    assert_as_fresh(db, "n")


def test_a_network_of_nothing_fills_later(db):
    db.remove(*(listing.id for listing in db.list()))
    network = db.networks.build("n", "wl")
    assert (network.communities(), network.map().nodes, network.to_numpy().shape) == ([], [], (0, 0))
    assert (network.nearest(beams("mine", 2)), len(network.to_networkx())) == ([], 0)
    db.import_documents(chains([2, 3]))
    assert [source.id for source in network.nearest("existing/c02")] == ["existing/c03"]
