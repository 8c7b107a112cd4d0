"""A database that pbshm-framework made."""

import json
import subprocess
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from bson import ObjectId
from pymongo import MongoClient

import ienet
from ienet.store.mongod_program import find_mongod
from ienet.store.private_server import PrivateServer
from tests.support.stored import as_bson, broken, features, install, model, names, reading, strict_schema, write_lines

READINGS = 3000


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A server that demands a password: the address after the @, and a client of its administrator."""
    place = PrivateServer(tmp_path_factory.mktemp("guarded"))
    place.data.mkdir(parents=True)
    place.socket.parent.mkdir(mode=0o700, exist_ok=True)
    options = [
        "--dbpath",
        place.data,
        "--bind_ip",
        place.socket,
        "--nounixsocket",
        "--auth",
        "--wiredTigerCacheSizeGB",
        "0.25",
    ]
    process = subprocess.Popen([find_mongod().path, *options], stdout=subprocess.DEVNULL)
    try:
        while not place.socket.exists() and process.poll() is None:
            time.sleep(0.02)
        with MongoClient(place.uri) as first:
            first.admin.command("createUser", "root", pwd="root", roles=["root"])
        with MongoClient(place.uri, username="root", password="root") as admin:
            yield place.uri.removeprefix("mongodb://"), admin
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(params=["envelope", "official"])
def schema(request):
    if request.param == "envelope":
        return strict_schema()
    return json.loads((request.getfixturevalue("shared_data") / "official-validators" / "1.2.1.json").read_text())


def theirs(database):
    return {
        description["name"]: (
            description,
            database[description["name"]].index_information(),
            list(database[description["name"]].find()),
        )
        for description in database.list_collections()
        if not description["name"].startswith("ienet_")
    }


def test_it_works_behind_authentication_and_changes_only_what_was_asked(guarded, schema, cli, tmp_path):
    address, admin = guarded
    database = admin[f"pbshm{ObjectId()}"]
    admin.accounts.command(
        "createUser", database.name, pwd="s3cret/@", roles=[{"role": "readWrite", "db": database.name}]
    )
    collection = install(database, schema, "bridges")
    collection.insert_many(map(as_bson, [model(), model(timestamp=20, decks=3), reading(), broken()]))
    install(database, schema, "sandbox-1").insert_one(as_bson(model("draft")))
    uri = f"mongodb://{database.name}:s3cret%2F%40@{address}/accounts"
    config = {
        "MONGODB_URI": uri,
        "PBSHM_DATABASE": database.name,
        "DEFAULT_COLLECTION": "bridges",
        "USER_COLLECTION": "people",
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    env = {"IENET_CONFIG": str(tmp_path / "config.json")}
    before = theirs(database)

    listed = cli("list", "--json", env=env)
    assert [(one["id"], one["timestamp"]) for one in json.loads(listed.stdout)] == [("footbridges/ash", 20)]
    assert "skipped footbridges/rotten" in listed.stderr
    status = cli("db", "status", "--json", env=env).stdout
    assert json.loads(status)["schema_versions"] == ["1.2.1"]
    assert "s3cret" not in status
    path = write_lines(tmp_path / "new.jsonl", [model("elm", length=2**40), model("old", version="1.1.0"), model()])
    for options in (["--dry-run"], []):
        report = json.loads(cli("import", path, "--json", *options, env=env).stdout)
        assert (report["added"], report["unchanged"], len(report["refused"])) == (1, 1, 1)
        assert "accepts only version 1.2.1" in report["refused"][0]["problems"][0]
    for command in (
        ("reality", "protect", "footbridges/ash", "deck-1"),
        ("db", "backup", tmp_path / "b"),
        ("db", "rescan"),
    ):
        assert cli(*command, env=env).exit_code == 0
    assert cli("network", "build", "spans", "-a", "wl", env=env).exit_code == 0
    assert (
        json.loads(cli("nearest", "footbridges/ash", "--network", "spans", "--json", env=env).stdout)[0]["id"]
        == "footbridges/elm"
    )

    after = theirs(database)
    assert after["bridges"][2].pop()["name"] == "elm"
    assert after == before

    for wrong, message in (
        (uri.replace("s3cret", "wr0ng"), "user name or password"),
        (f"mongodb://{address}", "readWrite"),
    ):
        result = cli("list", env=env | {"IENET_MONGODB_URI": wrong})
        assert (result.exit_code, result.stderr.count("\n"), message in result.stderr) == (1, 1, True)
        assert "wr0ng" not in result.stderr


def test_a_user_who_may_not_bypass_validation_can_import_and_restore(guarded, tmp_path):
    address, admin = guarded
    admin.admin.command("createUser", "plain", pwd="p", roles=[{"role": "readWrite", "db": name} for name in "ab"])
    with ienet.connect(f"mongodb://plain:p@{address}", database="a") as db:
        assert db.import_documents([model(), reading()]).added == 2
        db.backup(tmp_path / "b")
    with ienet.connect(f"mongodb://plain:p@{address}", database="b") as db:
        db.restore(tmp_path / "b")
        assert db.with_data() == {"footbridges/ash"}


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_stricter_validator_is_explained(db, raw_db, dry_run):
    schema = strict_schema()
    schema["properties"]["owner"] = {"required": ["kind"], "properties": {"kind": {"enum": ["road", "rail"]}}}
    schema["properties"]["name"] = {"maxLength": 3}
    install(raw_db, schema)
    documents = [model() | {"owner": {}}, model("elm") | {"owner": {"kind": "$air"}}, model("sycamore"), model("oak")]
    report = db.import_documents(documents, dry_run=dry_run)
    causes = [finding.problems[0].partition(" by the validator")[0] for finding in report.refused]
    assert causes == [
        "owner.kind: is required",
        "owner.kind: may only be road, rail, as required",
        "name: is not allowed",
    ]
    assert report.added == 1


@pytest.mark.parametrize("dry_run", [True, False])
def test_their_index_allows_one_feature_document(db, raw_db, dry_run):
    install(raw_db, {"bsonType": "object"})
    report = db.import_documents([features(), features(stored=2)], dry_run=dry_run)
    assert report.added == 1
    assert "unique index allows only one" in report.refused[0].problems[0]


@contextmanager
def examined(raw_db):
    """Counts the documents and index keys of the structure collection that the server looks at."""
    counts = {}
    raw_db.command("profile", 2)
    yield counts
    raw_db.command("profile", 0)
    operations = list(raw_db.system.profile.find({"ns": f"{raw_db.name}.structures"}))
    raw_db.system.profile.drop()
    assert operations
    counts.update({what: sum(one.get(f"{what}Examined", 0) for one in operations) for what in ("docs", "keys")})


@pytest.fixture
def monitored(db, raw_db):
    collection = install(raw_db)
    an_hour_ago = ObjectId.from_datetime(datetime.now(UTC) - timedelta(hours=1)).binary[:4]
    documents = [model(), model("elm"), *(reading(timestamp=100 + number) for number in range(READINGS))]
    collection.insert_many(
        as_bson(one) | {"_id": ObjectId(an_hour_ago + at.to_bytes(8))} for at, one in enumerate(documents)
    )
    assert names(db) == ["ash", "elm"]
    return collection


def test_channel_documents_are_not_read_twice(db, raw_db, monitored):
    with examined(raw_db) as counts:
        monitored.insert_many([as_bson(reading(timestamp=1)), as_bson(model("oak") | reading("oak"))])
        assert names(db) == ["ash", "elm", "oak"]
        monitored.replace_one({"population": "footbridges", "name": "elm"}, as_bson(model("elm", decks=5)))
        assert db.refresh().changed == ["footbridges/elm"]
        monitored.delete_one({"population": "footbridges", "name": "elm"})
        assert db.import_documents([model("fir"), reading(timestamp=2)]).added == 2
        assert names(db) == ["ash", "fir", "oak"]
        assert db.with_data() == {"footbridges/ash", "footbridges/oak"}
    assert counts["docs"] < 50
    assert counts["keys"] < 100


def test_a_reading_that_arrives_out_of_order_costs_no_search(db, raw_db, monitored):
    late = ObjectId()
    monitored.insert_one(as_bson(reading(timestamp=1)))
    db.list()
    with examined(raw_db) as counts:
        monitored.insert_one(as_bson(model("oak") | reading("oak")) | {"_id": late})
        assert names(db) == ["ash", "elm", "oak"]
    assert counts["keys"] < 50


@pytest.mark.parametrize("pruned", [0, 10])
def test_their_index_finds_a_model_with_an_old_id(db, raw_db, monitored, pruned):
    monitored.delete_many({"timestamp": {"$gte": 100, "$lt": 100 + pruned}})
    monitored.insert_one(as_bson(model("oak", timestamp=1500)) | {"_id": ObjectId(b"\x01" * 12)})
    with examined(raw_db) as counts:
        assert names(db) == ["ash", "elm", "oak"]
    assert counts["docs"] < 50


def test_a_rescan_finds_a_reading_that_became_a_model(db, monitored, cli):
    monitored.replace_one({"timestamp": 100}, as_bson(model("oak")))
    assert cli("db", "rescan").stdout.startswith("1 added")
    assert names(db) == ["ash", "elm", "oak"]
