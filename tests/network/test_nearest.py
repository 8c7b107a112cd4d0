import json
import re

import pytest
from bson import json_util

import ienet
from ienet.errors import UsageError
from tests.support.data import REPOSITORY
from tests.support.networks import beams, chains, ranking


@pytest.fixture
def network(db, lengths):
    twins = [beams(name, 6, "proposed") for name in "zya"]
    db.import_documents([*chains([2, 3, 4, 5, 6, 9, 12]), *twins, beams("bare", 6, "proposed", volume=None)])
    return db.networks.build("n", "lengths", form="none", keep=3)


def test_twins_score_one_in_id_order_and_need_no_new_scores(network, lengths):
    lengths.scored.clear()
    found = network.nearest("proposed/y", 4)
    assert ranking(found) == [("existing/c06", 1), ("proposed/a", 1), ("proposed/z", 1), ("existing/c05", 5 / 6)]
    assert found[3].upper == pytest.approx((5 / 6) ** 0.5)
    assert (found.current, found.caveats, found.computed, lengths.scored) == (True, [], False, [])


def test_a_tie_at_the_cut_is_settled_by_id(db, lengths):
    db.import_documents([beams("subject", 2), *(beams(f"t{size}", 4, volume=size) for size in range(1, 9))])
    found = db.networks.build("n", "lengths", form="none", keep=3).nearest("existing/subject", 2)
    assert (ranking(found), found.computed) == ([("existing/t1", 0.5), ("existing/t2", 0.5)], True)


def test_a_source_with_something_left_out_comes_last_and_is_never_suitable(network):
    found = network.nearest("existing/c06", 50, threshold=0.5)
    assert [(one.id, one.suitable) for one in found[-4:]] == [
        ("existing/c03", True),
        ("existing/c12", True),
        ("existing/c02", False),
        ("proposed/bare", False),
    ]
    assert (found[-1].similarity, found[-1].left_out) == (1, ("size",))


def test_filters_reach_past_the_kept_edges(db, raw_db, network):
    db.tag("existing/c02", "coastal", "old")
    db.tag("existing/c05", "coastal")
    reading = {"channels": [{"name": "tilt", "type": "tilt", "unit": "degrees", "value": 1.5}]}
    envelope = {"version": "1.2.1", "population": "existing", "name": "c12", "timestamp": 1700000000000000001}
    assert db.import_documents(envelope | reading).added == 1

    def ids(**filters):
        return [source.id for source in network.nearest("existing/c06", 2, **filters)]

    assert ids(tags="coastal") == ["existing/c05", "existing/c02"]
    assert ids(tags=["coastal", "old"]) == ["existing/c02"]
    assert ids(with_data=True) == ["existing/c12"]
    assert ids(population="proposed") == ["proposed/a", "proposed/y"]
    assert ids(population="proposed", with_data=True) == []


def test_a_file_is_answered_without_being_stored(db, network, cli, tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(beams("mine", 10)))
    result = cli("nearest", path, "--network", "n", "-k", 2, "--threshold", 0.85, "--json")
    assert json.loads(result.stdout) == [
        {"id": "existing/c09", "similarity": 0.9, "upper": round(0.9**0.5, 12), "left_out": [], "suitable": True},
        {
            "id": "existing/c12",
            "similarity": 0.833333333333,
            "upper": 0.912870929175,
            "left_out": [],
            "suitable": False,
        },
    ]
    assert db.count() == 11
    path.write_text(json.dumps(beams("c09", 9)))
    assert network.nearest(path) == network.nearest("existing/c09")
    with pytest.raises(UsageError, match="no structure has the id"):
        network.nearest(str(path))


def test_the_table_marks_bounds_suitability_and_what_was_left_out(network, cli):
    lines = cli("nearest", "existing/c06", "--network", "n", "--threshold", 0.5).stdout.splitlines()
    assert lines[0].split() == ["source", "similarity", "suitable", "left", "out"]
    assert lines[4].split() == ["existing/c05", "0.8333", "to", "0.9129", "yes"]
    assert lines[-1].split() == ["proposed/bare", "1.0000", "no", "size"]


def test_mistakes_are_named(network, cli):
    for arguments, message in [
        (["existing/c6", "--network", "n"], "Did you mean 'existing/c06'"),
        (["existing/c06", "--network", "nn"], "Did you mean 'n'"),
        (["existing/c06", "--network", "n", "--population", "exsting"], "Did you mean 'existing'"),
        (["existing/c06", "--network", "n", "--tag", "old"], "unknown tag 'old'"),
        (["existing/c06", "--network", "n", "--threshold", "50"], "from 0 to 1"),
        (["existing/c06", "--network", "n", "--threshold", "nan"], "from 0 to 1"),
        (["existing/c06", "--network", "n", "-k", "0"], "-k"),
    ]:
        result = cli("nearest", *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_against_scores_only_the_reference_forms(db, lengths):
    db.import_documents(chains([2, 5, 6, 9]))
    db.import_documents(chains([3, 6, 10], "reference"), reference=True)
    network = db.networks.build("n", "lengths", form="none", against="reference")
    assert len(lengths.scored) == 4 * 3
    assert ranking(network.nearest("existing/c06")) == [
        ("reference/c06", 1),
        ("reference/c10", 0.6),
        ("reference/c03", 0.5),
    ]
    assert ranking(network.nearest("reference/c10")) == [("reference/c06", 0.6), ("reference/c03", 0.3)]


def test_a_graph_with_many_structures_is_not_read_whole(db, lengths):
    db.import_documents([beams(f"s{number:03}", 2 + number % 3) for number in range(90)])
    db.networks.build("n", "lengths", form="none")
    stored = ienet.network.stored.StoredNetwork(db.store, "n").contents
    everything, first = stored.targets_of(stored.graph_keys()), stored.targets_of(stored.graph_keys(), 4)
    assert [len(ids) for ids in everything.values()] == [30, 30, 30]
    assert all(4 <= len(first[key]) < 15 and first[key] == ids[: len(first[key])] for key, ids in everything.items())


def test_one_pair_by_the_networks_method(network):
    assert network.score("existing/c02", "existing/c12")[:2] == ("existing/c12", pytest.approx(1 / 6))
    assert network.score("existing/c03", "proposed/bare").left_out == ("size",)
    assert network.explain("existing/c02", "existing/c04").similarity == 0.5


@pytest.mark.parametrize("algorithm", ["wl", "graphhopper"])
def test_the_documented_query_agrees(db, raw_db, algorithm):
    page = (REPOSITORY / "docs" / "networks.md").read_text(encoding="utf-8")
    [(collection, pipeline)] = re.findall(r"```js\ndb\.(\w+)\.aggregate\((.*?)\)\n```", page, re.DOTALL)
    bridges = [bridge | {"population": "footbridges"} for bridge in ienet.generate("slab-bridge", 12, piers="1-4")]
    db.import_documents([*bridges, *chains([2, 3], volume=None)])
    network = db.networks.build("spans", algorithm)
    db.networks.build("other", "wl", form="none")
    for listing in db.list():
        query = json_util.loads(pipeline.replace("footbridges/my-bridge", listing.id))
        found = [(one["id"], one["similarity"]) for one in raw_db[collection].aggregate(query)]
        assert found == [source[:2] for source in network.nearest(listing.id)]
        assert len(found) == 10
