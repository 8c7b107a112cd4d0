import json

import pytest

import ienet
from ienet.plugin import Weights

QUICK = [part for option in ("node_state=8", "graph_vector=8", "steps=2", "updates=0") for part in ("-p", option)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    documents = list(ienet.generate("slab-bridge", count=30, piers="2-3"))
    references = [ienet.reduce(each).document for each in ienet.generate("slab-bridge", count=2, seed=1, piers="2-3")]
    (folder / "bridges.jsonl").write_text("\n".join(map(json.dumps, documents)))
    (folder / "forms.jsonl").write_text(
        "\n".join(json.dumps(each | {"population": "references"}) for each in references)
    )
    rows = (f"{each['population']}/{each['name']},{each['name'].split('-')[2]}" for each in documents)
    (folder / "classes.csv").write_text("\n".join(["id,class", *rows]))
    return folder


@pytest.fixture
def train(cli, folder):
    return lambda *arguments: cli("train", "gmn", "--classes", folder / "classes.csv", *QUICK, *arguments)


def test_it_writes_exactly_the_file_named_and_prints_the_report(train, cli, folder, tmp_path):
    result = train(folder / "bridges.jsonl", "--seed", 3, "-o", tmp_path / "model")
    assert result.exit_code == 0
    assert "2 given classes" in result.stdout and "pair AUC" in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert Weights.load(tmp_path / "model").settings["seed"] == 3
    scored = cli("compare", folder / "forms.jsonl", "-a", "gmn", "-p", f"model={tmp_path / 'model'}", "--json")
    (one, other), _ = json.loads(scored.stdout)["similarity"]
    assert 0 < other < one == 1


def test_stored_structures_train_as_their_files_do(train, folder, db, tmp_path):
    db.import_files(folder / "bridges.jsonl")
    db.import_files(folder / "forms.jsonl", reference=True)
    stored = ["--population", "generated-slab-bridges", "--against-population", "references", "--store", "spans"]
    assert json.loads(train(*stored, "--json").stdout)["graphs"]["references"] == 2
    train(folder / "bridges.jsonl", "--against", folder / "forms.jsonl", "-o", tmp_path / "model")
    digest = Weights.load(tmp_path / "model").digest
    assert db.weights.get("spans").digest == digest

    refused = train(*stored, "--seed", 1)
    assert (refused.exit_code, db.weights.get("spans").digest) == (1, digest)
    assert "--replace" in refused.stderr
    assert train(*stored, "--seed", 1, "--replace").exit_code == 0
    assert db.weights.get("spans").settings["seed"] == 1
    assert "Did you mean 'references'" in train("--population", "reference", "--store", "other").stderr


def test_a_refused_file_is_named_and_the_rest_are_trained_on(train, folder, tmp_path):
    (tmp_path / "broken.json").write_text("{")
    result = train(folder / "bridges.jsonl", tmp_path / "broken.json", "-o", tmp_path / "model")
    assert (result.exit_code, (tmp_path / "model").exists()) == (1, True)
    assert "broken.json" in result.stderr


def test_a_failure_leaves_the_old_weights_alone(train, folder, tmp_path):
    (tmp_path / "model").write_text("old")
    assert train(folder / "forms.jsonl", "-o", tmp_path / "model").exit_code == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-o", "absent/model"], 1, "cannot write absent/model"),
        (["-o", "."], 2, "is a directory"),
        ([], 2, "say where the weights go"),
        (["-o", "model", "-p", "seed=1"], 2, "unknown parameter 'seed'"),
        (["-o", "model", "-p", "loss=hinge"], 2, "pair or triplet"),
        (["-o", "model", "--form", "canon"], 2, "Did you mean 'canonical'"),
    ],
)
def test_mistakes_are_found_before_training(train, folder, tmp_path, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ienet, "train", lambda *_, **__: pytest.fail("it began to train"))
    result = train(folder / "bridges.jsonl", *arguments)
    assert (result.exit_code, list(tmp_path.iterdir())) == (status, [])
    assert message in result.stderr
