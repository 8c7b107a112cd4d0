import json

import numpy as np
import pytest

import ienet
from tests.support.models import chain


@pytest.fixture
def chains(tmp_path, monkeypatch):
    """Writes chains/N.json for the given lengths, in the working folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chains").mkdir()

    def write(*lengths, **options):
        for length in lengths:
            (tmp_path / "chains" / f"{length:02}.json").write_text(json.dumps(chain(length, **options).document))

    write(2, 3, 4)
    return write


def test_compare_json_is_exact(cli, chains):
    result = json.loads(cli("compare", "chains/02.json", "--against", "chains", "-a", "mcs", "--json").stdout)
    assert result["rows"] == ["test-models/chain-2"]
    assert result["columns"] == [f"test-models/chain-{length}" for length in (2, 3, 4)]
    assert result["similarity"] == result["upper"] == [[1, 2 / 3, 1 / 2]]


def test_parameters_and_form_reach_the_algorithm(cli, chains):
    cli("compare", "chains", "-a", "wl", "--form", "none", "-p", "iterations=0", "-o", "scores.npy")
    expected = [[a * b / (a * a + b * b - a * b) for b in (2, 3, 4)] for a in (2, 3, 4)]
    np.testing.assert_allclose(np.load("scores.npy"), expected)


def test_a_small_matrix_is_printed_whole_and_a_large_one_as_best_matches(cli, chains):
    assert cli("compare", "chains", "-a", "mcs").stdout.splitlines()[1].split()[-3:] == ["1.0000", "0.6667", "0.5000"]
    chains(*range(5, 16))
    assert cli("compare", "chains", "-a", "mcs").stdout.splitlines()[1].split() == [
        "test-models/chain-2",
        "test-models/chain-3",
        "0.6667",
    ]


def test_what_was_left_out_is_said(cli, chains):
    chains(5, volume=None)
    assert "Left out of 7 of 16 scores, as not both models describe it: size." in cli("compare", "chains").stderr
    assert "describe it: size" in cli("explain", "chains/02.json", "chains/05.json").stdout


def test_the_heatmap_is_one_offline_file(cli, chains, tmp_path):
    assert cli("compare", "chains", "-a", "wl", "-o", "map.html").stdout == ""
    page = (tmp_path / "map.html").read_text()
    assert "chain-4" in page
    assert "<script src" not in page


def test_a_refused_file_is_named_and_the_rest_compared(cli, chains, tmp_path):
    (tmp_path / "chains" / "broken.json").write_text("{")
    result = cli("compare", "chains", "-a", "wl", "--json")
    assert (result.exit_code, len(json.loads(result.stdout)["rows"])) == (1, 3)
    assert "broken.json" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-a", "hopper"], "Choose from: gmn, graphhopper, mcs, random-walk, wl"),
        (["-p", "colour=red"], "unknown parameter 'colour'"),
        (["-p", "threads=1"], "unknown parameter 'threads'"),
        (["-p", "scaling=linear"], "scaling must be log or paper"),
        (["-p", "scaling"], "expected NAME=VALUE"),
        (["--form", "reduced"], "unknown form"),
        (["-o", "scores.xlsx"], "must end in one of .csv, .npy, .html"),
        (["-o", "nowhere/scores.csv"], "no folder 'nowhere'"),
        (["missing.json"], "does not exist"),
    ],
)
def test_wrong_usage(cli, chains, arguments, message):
    result = cli("compare", "chains", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_explain_gives_the_ladder_and_shares_of_the_same_score(cli, chains):
    pair = json.loads(cli("explain", "chains/02.json", "chains/04.json", "--json").stdout)
    assert pair["similarity"] == pytest.approx(ienet.compare("chains").similarity[0, 2])
    assert [step["name"] for step in pair["ladder"]] == ["topology", "types", "materials", "sizes"]
    assert sum(node["share"] for node in pair["shares"]["b"]) == pytest.approx(pair["similarity"])


def test_explain_lists_every_source_element_as_matched_or_left_over(cli, tmp_path):
    bridges = [next(ienet.generate("slab-bridge", piers=piers)) for piers in (2, 3)]
    for side, bridge in zip("ab", bridges, strict=True):
        (tmp_path / f"{side}.json").write_text(json.dumps(bridge))
    arguments = ("explain", tmp_path / "a.json", tmp_path / "b.json", "-a", "mcs")
    pair, text = json.loads(cli(*arguments, "--json").stdout), cli(*arguments).stdout
    assert (len(pair["matches"]), len(pair["unmatched"]["a"]), len(pair["unmatched"]["b"])) == (7, 0, 2)
    for side, bridge in zip("ab", bridges, strict=True):
        nodes = [match[side] for match in pair["matches"]] + pair["unmatched"][side]
        written = {element["name"] for element in bridge["models"]["irreducibleElement"]["elements"]}
        assert {name for node in nodes for name in node["elements"]} == written
        assert all(name in text for name in written)


def test_explain_takes_stored_ids(cli, chains, db):
    db.import_files("chains")
    assert "0.7500" in cli("explain", "test-models/chain-3", "chains/04.json", "-a", "mcs").stdout
    assert "there is no file 'chains/99.json'" in cli("explain", "chains/99.json", "chains/04.json").stderr
