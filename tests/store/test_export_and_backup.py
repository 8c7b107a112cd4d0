import gzip
import os
import stat
from datetime import datetime

import bson
import numpy as np
import pytest

import ienet
from ienet.errors import IenetError
from ienet.plugin import Weights
from ienet.store.encoding import raw
from tests.support.stored import features, model, names, outline, reading

ASH = "footbridges/ash"


@pytest.fixture
def other(db, new_database_name):
    with ienet.connect(database=new_database_name(), collection="elsewhere") as other:
        yield other


@pytest.fixture
def filled(db):
    extras = {"seen": datetime(2020, 1, 2), "serial": bson.Int64(7), "photo": b"\x00\xff", "note": "é\n\u2028"}
    dated = reading(timestamp=3) | {"channels": [{"name": "visit", "type": "date", "value": 5}]}
    documents = [
        model(length=4.0),
        model(timestamp=2**62) | extras,
        model("elm") | {"none": None},
        reading(),
        dated,
        features(),
    ]
    assert db.import_documents(documents).added == 6
    db.import_documents(outline(), reference=True)
    return db


def stored_bytes(db, mongo_client):
    collection = raw(mongo_client[db.settings.database][db.settings.collection])
    return sorted(bytes(document.raw) for document in collection.find())


def test_export_then_import_gives_the_same_bytes(filled, other, mongo_client, cli, tmp_path):
    result = cli("export", "-o", tmp_path / "all.jsonl")
    assert "6 documents" in result.stderr
    assert "export --reference" in result.stderr
    cli("export", "--reference", "-o", tmp_path / "forms.jsonl")
    other.import_files(tmp_path / "all.jsonl")
    other.import_files(tmp_path / "forms.jsonl", reference=True)
    assert stored_bytes(other, mongo_client) == stored_bytes(filled, mongo_client)
    assert other.list() == filled.list()
    assert filled.import_files(tmp_path / "all.jsonl").unchanged == 6
    assert cli("export", "-o", "-").stdout_bytes == (tmp_path / "all.jsonl").read_bytes()


def test_export_of_one_population(filled, tmp_path):
    filled.import_documents(model(population="viaducts"))
    (tmp_path / "a.jsonl").touch(0o600)
    assert filled.export(tmp_path / "a.jsonl", population="viaducts") == 1
    assert stat.S_IMODE((tmp_path / "a.jsonl").stat().st_mode) == 0o600
    for population, message in (("viaduct", "Did you mean"), ("reference-forms", "--reference")):
        with pytest.raises(IenetError, match=message):
            filled.export(tmp_path / "a.jsonl", population=population)


@pytest.mark.parametrize("job", ["export", "backup"])
def test_a_write_that_fails_leaves_the_earlier_file(filled, tmp_path, job):
    def fill_the_disk(stage, done, total):
        raise OSError(28, os.strerror(28))

    (tmp_path / "file").write_text("earlier")
    with pytest.raises(IenetError, match=r"cannot write .*: No space left"):
        getattr(filled, job)(tmp_path / "file", progress=fill_the_disk)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_restored_database_gives_the_same_answers(filled, other, mongo_client, cli, tmp_path):
    weights = Weights({"w": np.zeros(17 * 2**17)}, {"size": 1})
    filled.weights.put("large", weights)
    filled.users.add("a@example.org", "long enough", role="editor")
    filled.set_reality(ASH, protected=["deck-1"], tags=["wet"])
    filled.store.own("later").insert_one({"_id": 1, "a": 2})
    filled.store.own("later").create_index("a", unique=True)
    filled.networks.build("spans", "wl", form="none")
    assert cli("db", "backup", tmp_path / "b").exit_code == 0
    assert stat.S_IMODE((tmp_path / "b").stat().st_mode) == 0o600

    assert other.restore(tmp_path / "b")["structures"] == 6
    assert stored_bytes(other, mongo_client) == stored_bytes(filled, mongo_client)
    assert (other.list(), other.history(ASH)) == (filled.list(), filled.history(ASH))
    assert other.store.catalogue.revision() == filled.store.catalogue.revision()
    assert [status.state for status in other.networks.list()] == [status.state for status in filled.networks.list()]
    assert other.nearest(ASH, "spans").to_json() == filled.nearest(ASH, "spans").to_json() != []
    assert other.weights.get("large").digest == weights.digest
    assert other.users.authenticate("a@example.org", "long enough").role == "editor"
    assert other.store.own("later").index_information()["a_1"]["unique"]
    refusal = cli("db", "restore", tmp_path / "b")
    assert (refusal.exit_code, "not empty" in refusal.stderr) == (1, True)


def test_a_damaged_or_newer_backup_changes_nothing(filled, other, mongo_client, tmp_path):
    filled.backup(tmp_path / "b")
    whole = (tmp_path / "b").read_bytes()
    plain = gzip.decompress(whole)
    flipped = whole[:-6] + bytes([whole[-6] ^ 1]) + whole[-5:]
    newer = gzip.compress(plain.replace(b"format\x00\x01", b"format\x00\x02", 1))
    for content in (
        b"",
        b"{}",
        whole[:-1],
        whole[:300],
        flipped,
        gzip.compress(plain[:-5]),
        gzip.compress(plain[:-10]),
        newer,
    ):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(IenetError, match="newer ienet" if content is newer else "damaged"):
            other.restore(tmp_path / "bad")
    assert mongo_client[other.settings.database].list_collection_names() == []


def test_an_interrupted_restore_says_so_and_can_be_finished(filled, other, tmp_path):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    filled.backup(tmp_path / "b")
    with pytest.raises(KeyboardInterrupt):
        other.restore(tmp_path / "b", progress=interrupt)
    with pytest.raises(IenetError, match="did not finish"):
        other.list()
    other.restore(tmp_path / "b")
    assert names(other) == ["ash", "elm", "form"]


def test_named_weights_are_replaced_and_removed(db, raw_db):
    for size in (1, 2):
        db.weights.put("spans", Weights({"w": np.ones(size)}, {}))
    assert (db.weights.names(), len(db.weights.get("spans").arrays["w"])) == (["spans"], 2)
    with pytest.raises(IenetError, match="Did you mean 'spans'"):
        db.weights.get("span")
    db.weights.remove("spans")
    assert raw_db["ienet_blobs.chunks"].count_documents({}) == 0
