import json
import os
import subprocess
import sys
import threading
import time
from urllib.parse import quote

import pytest

import ienet
from ienet.database import DatabaseError
from ienet.errors import IenetError, UsageError
from ienet.store import layout, lease
from ienet.store.lease import Lease
from ienet.store.settings import Settings
from tests.support.stored import model, names


@pytest.fixture
def config(tmp_path):
    values = {"MONGODB_URI": "mongodb://c/x", "PBSHM_DATABASE": "d", "DEFAULT_COLLECTION": "s", "USER_COLLECTION": "u"}
    (tmp_path / "config.json").write_text(json.dumps(values), encoding="utf-8-sig")
    return tmp_path / "config.json"


def test_arguments_come_before_the_environment_and_that_before_the_configuration(config, monkeypatch, tmp_path):
    def place(**arguments):
        settings = Settings.resolve(**arguments)
        return settings.uri, settings.database, settings.collection, settings.user_collection

    assert place() == (None, "ienet", "structures", None)
    monkeypatch.setenv("IENET_CONFIG", str(config))
    assert place() == ("mongodb://c/x", "d", "s", "u")
    monkeypatch.setenv("IENET_DATABASE", "e")
    assert place(collection="mine") == ("mongodb://c/x", "e", "mine", "u")
    assert place(config=config) == ("mongodb://c/x", "d", "s", "u")
    assert place(uri="mongodb://a") == ("mongodb://a", "e", "structures", None)
    assert place(home=tmp_path) == (None, "ienet", "structures", None)
    assert "mongodb://" not in repr(Settings.resolve())


@pytest.mark.parametrize(
    ("text", "message"), [("{", "is not JSON"), ("[]", "lacks MONGODB_URI"), (None, "cannot read")]
)
def test_a_bad_configuration_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "c.json").write_text(text)
    with pytest.raises(IenetError, match=message):
        ienet.connect(config=tmp_path / "c.json")


@pytest.mark.parametrize("names", [{"database": "a.b"}, {"collection": "a$"}, {"collection": "ienet_catalogue"}])
def test_impossible_names_are_refused(names):
    with pytest.raises(UsageError):
        Settings.resolve(**names)


@pytest.mark.parametrize("credentials", ["me:s3c/ret", "me:s3c@ret", "me:123?s3c=ret", "me:s3c%zz", "me:s3c:ret"])
def test_a_password_that_is_not_encoded_is_not_shown(credentials, tmp_path):
    with pytest.raises(IenetError, match="percent-encoded") as refusal:
        ienet.connect(f"mongodb://{credentials}@{quote(str(tmp_path / 'none.sock'), safe='')}/admin")
    assert "s3c" not in str(refusal.value)
    assert refusal.value.__cause__ is None


def test_a_server_that_is_down_gives_one_line_quickly(cli, tmp_path):
    uri = f"mongodb://me:s3cret@{quote(str(tmp_path / 'none.sock'), safe='')}/admin"
    began = time.monotonic()
    result = cli("list", env={"IENET_MONGODB_URI": uri})
    assert time.monotonic() - began < 20
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "cannot reach MongoDB" in result.stderr
    assert "s3cret" not in result.stderr


def test_a_disk_with_no_room_refuses_imports_but_not_removal(db, monkeypatch):
    db.import_documents([model("ash"), model("elm")])
    monkeypatch.setattr(layout, "DISK_RESERVE", 2**62)
    with pytest.raises(DatabaseError, match=r"disk .* is full"):
        db.import_documents(model("oak"))
    db.remove("footbridges/ash")
    assert names(db) == ["elm"]


def test_reading_an_empty_database_creates_nothing(db, raw_db):
    assert (db.list(), db.populations(), db.users.list(), db.weights.names()) == ([], {}, [], [])
    assert db.refresh().added == []
    assert raw_db.list_collection_names() == []


def test_a_newer_format_is_refused(db, raw_db):
    db.import_documents(model())
    assert raw_db.ienet_format.find_one_and_update({}, {"$inc": {"version": 1}})["version"] == 1
    with pytest.raises(IenetError, match="newer ienet"):
        ienet.connect()


def test_two_structure_collections_in_one_database_stay_apart(db):
    with ienet.connect(collection="other") as other:
        db.import_documents([model("ash"), model("elm")])
        other.import_documents(model("ash", decks=3))
        other.tag("footbridges/ash", "other")
        assert (names(db), names(other), db.tags()) == (["ash", "elm"], ["ash"], {})


def test_listing_loads_no_numerical_library(database_name):
    script = (
        "import sys, ienet; ienet.connect().list(); print({'numpy', 'jsonschema_rs', 'flask'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_lease_is_kept_for_as_long_as_its_holder_lives(raw_db, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 1)
    order = []

    def second():
        with Lease(raw_db.locks, "a"):
            order.append("second")

    with Lease(raw_db.locks, "a") as first:
        (waiter := threading.Thread(target=second)).start()
        time.sleep(1.5)
        order.append("first")
        assert first.held()
    waiter.join()
    assert order == ["first", "second"]


def test_a_lease_from_another_machine_lapses(raw_db):
    with Lease(raw_db.locks, "a") as lost:
        raw_db.locks.update_one({}, [{"$set": {"machine": "far", "token": "x", "pid": os.getpid(), "until": "$$NOW"}}])
        with Lease(raw_db.locks, "a") as taken:
            assert (taken.held(), lost.held()) == (True, False)
