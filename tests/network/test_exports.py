import csv
import json
from itertools import combinations

import networkx
import numpy as np
import pytest

import ienet
from ienet.network import matrix
from tests.support.networks import beams, chains

METHOD = {"algorithm": "lengths", "version": "1", "form": "none"}


@pytest.fixture(autouse=True)
def _structures(db, lengths):
    awkward = [beams('<a & "b">, é', 4, "=SUM(1,2)"), beams("twin", 4), beams("bare", 5, volume=None)]
    assert db.import_documents([*chains([2, 3, 4, 8]), *awkward]).added == 7


def compared(db):
    return ienet.compare(db.structures(), algorithm="lengths", form="none")


def test_edges_in_every_format_are_the_pairs_that_reach_the_threshold(db, cli, tmp_path):
    network, scores = db.networks.build("n", "lengths", form="none"), compared(db)
    expected = {
        frozenset((a, b)): pytest.approx(
            (scores.similarity[i, j], scores.upper[i, j], ", ".join(scores.left_out(a, b)))
        )
        for (i, a), (j, b) in combinations(enumerate(scores.rows), 2)
        if scores.similarity[i, j] >= 0.5
    }
    for name in ("edges.csv", "edges.graphml"):
        assert cli("network", "export", "n", "-o", tmp_path / name, "--threshold", 0.5).exit_code == 0

    with open(tmp_path / "edges.csv", encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file))
    assert not any(cell.startswith("=") for line in lines for cell in line.values())
    frame = network.to_pandas(0.5)
    for rows in (lines, frame.to_dict("records")):
        assert len(rows) == len(expected)
        for row in rows:
            pair = frozenset(row[end].removeprefix("'") for end in ("source", "target"))
            assert (float(row["similarity"]), float(row["upper"]), row["left_out"]) == expected[pair]
    graphs = networkx.read_graphml(tmp_path / "edges.graphml"), network.to_networkx(0.5)
    for graph in graphs:
        assert (list(graph), graph.is_multigraph(), graph.nodes["existing/twin"]["population"]) == (
            scores.rows,
            False,
            "existing",
        )
        edges = graph.edges(data=True)
        assert {
            frozenset(ends): (of["similarity"], of["upper"], of.get("left_out", "")) for *ends, of in edges
        } == expected
    for about in (lines[-1], frame.attrs, graphs[0].graph, graphs[1].graph):
        assert about.items() >= METHOD.items()
        assert "pause" in about["parameters"]


def test_edges_against_a_population_lead_only_there(db):
    db.import_documents(chains([4, 6], "reference"))
    frame = db.networks.build("n", "lengths", form="none", population="existing", against="reference").to_pandas()
    assert sorted(zip(frame.source, frame.target, strict=True)) == [
        (listing.id, form) for listing in db.list(population="existing") for form in ("reference/c04", "reference/c06")
    ]


def test_an_export_says_when_edges_were_not_kept(db):
    network = db.networks.build("n", "lengths", form="none", keep=1)
    assert "keeps only its 1 nearest" in network.edges().caveats[0]
    assert network.edges(0.9).caveats == []


@pytest.mark.parametrize("keep", [1, "all"])
def test_the_matrix_is_complete_whatever_was_kept(db, cli, lengths, tmp_path, monkeypatch, keep):
    monkeypatch.setattr(matrix, "CELLS_AT_ONCE", 30)
    network, expected = db.networks.build("n", "lengths", form="none", keep=keep), compared(db)
    lengths.scored.clear()
    found = network.matrix()
    assert bool(lengths.scored) == (keep == 1)
    assert (found.rows, found.columns, found.method) == (expected.rows, expected.columns, expected.method)
    assert (found.left_out("existing/bare", "existing/c02"), found.left_out("existing/c03", "existing/c02")) == (
        ("size",),
        (),
    )
    cli("network", "export", "n", "-o", tmp_path / "m.npy")
    cli("network", "export", "n", "-o", tmp_path / "m.csv", "--matrix")
    for stem, layer in (("m", "similarity"), ("m.upper", "upper")):
        with open(tmp_path / f"{stem}.csv", encoding="utf-8", newline="") as file:
            table = np.array([row[1:] for row in csv.reader(file)][1:], dtype=float)
        for values in (getattr(found, layer), np.load(tmp_path / f"{stem}.npy"), table):
            np.testing.assert_allclose(values, getattr(expected, layer), rtol=0, atol=1e-12)
    about = json.loads((tmp_path / "m.npy.json").read_bytes())
    assert about.items() >= (expected.method | {"rows": expected.rows, "current": True}).items()


def test_a_refused_export_leaves_no_file(db, cli, tmp_path):
    db.networks.build("n", "lengths", form="none")
    for name, *options in (
        ["a.txt"],
        ["a.graphml", "--matrix"],
        ["a.npy", "--threshold", 0.5],
        ["a.csv", "--threshold", 2],
    ):
        assert cli("network", "export", "n", "-o", tmp_path / name, *options).exit_code == 2
    assert "cannot write" in cli("network", "export", "n", "-o", tmp_path / "absent" / "a.csv").stderr
    assert list(tmp_path.iterdir()) == []
