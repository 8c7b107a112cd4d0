import json
import re
from collections import Counter

import pytest

import ienet
from tests.support.networks import beams, chains


@pytest.fixture
def network(db, lengths):
    db.import_documents([*chains([1, 4, 5, 20, 21, 22]), beams("twin", 5, "proposed"), beams("triplet", 5, "proposed")])
    return db.networks.build("n", "lengths", form="none")


def test_each_community_has_its_size_and_most_typical_member(network, cli):
    assert json.loads(cli("network", "communities", "n", "--threshold", 0.8, "--json").stdout) == [
        {
            "size": 4,
            "typical": "existing/c05",
            "populations": {"existing": 2, "proposed": 2},
            "members": ["existing/c04", "existing/c05", "proposed/triplet", "proposed/twin"],
        },
        {
            "size": 3,
            "typical": "existing/c21",
            "populations": {"existing": 3},
            "members": ["existing/c20", "existing/c21", "existing/c22"],
        },
        {"size": 1, "typical": "existing/c01", "populations": {"existing": 1}, "members": ["existing/c01"]},
    ]
    assert [community.size for community in network.communities(1)] == [3, 1, 1, 1, 1, 1]
    assert cli("network", "communities", "n").stdout.splitlines()[2].split() == [
        "2",
        "3",
        "existing/c21",
        "existing",
        "(3)",
    ]


def test_the_map_has_a_node_for_each_distinct_graph(network):
    drawn = network.map(0.8)
    assert [(node.typical[-3:], node.size, node.community) for node in drawn.nodes] == [
        ("c01", 1, 2),
        ("c04", 1, 0),
        ("c05", 3, 0),
        ("c20", 1, 1),
        ("c21", 1, 1),
        ("c22", 1, 1),
    ]
    assert (drawn.edges[:, :2].tolist(), len(drawn.kept_edges)) == ([[1, 2], [3, 4], [3, 5], [4, 5]], 15)
    assert "community 3" in {trace.get("name", "")[:11] for trace in drawn.figure()["data"]}
    capped = network.map(most_nodes=3)
    assert (len(capped.nodes), capped.graphs, len(capped.kept_edges)) == (3, 6, 3)
    assert "existing/c05" in [node.typical for node in capped.nodes]
    assert "3 of the 6" in capped.caveats[0]


def test_answers_show_as_tables_in_a_notebook(db, network):
    for answer, cell in (
        (network.nearest("existing/c04"), "proposed/twin"),
        (network.communities(), "existing/c21"),
        (db.networks.list(), "current"),
    ):
        assert f">{cell}</td>" in answer._repr_html_()


def classes_found(db, documents):
    db.import_documents(documents)
    communities = db.networks.build("n", "mcs").communities(0.95)
    return [set(community.members) for community in communities]


def test_generated_bridges_fall_into_their_span_counts(db):
    found = classes_found(db, ienet.generate("slab-bridge", 45))
    assert sorted(list(Counter(id.split("-")[4] for id in members).items()) for members in found) == [
        [(str(piers), 5)] for piers in range(1, 10)
    ]


def test_the_papers_bridges_fall_into_their_nine_classes(db, matching_bridges):
    classes = {bridge.id: re.search(r"\d+-span", bridge.name)[0] for bridge in matching_bridges}
    found = classes_found(db, matching_bridges)
    assert [(len(members), len({classes[id] for id in members})) for members in found] == [(500, 1)] * 9
