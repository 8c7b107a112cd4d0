import json
import re

import pytest
from bson import ObjectId
from hypothesis import given, settings
from hypothesis import strategies as st

from ienet.database import UnknownStructure
from ienet.errors import IenetError, UsageError
from ienet.model import read_model
from ienet.store.upkeep import Upkeep
from tests.support.stored import as_bson, broken, features, ids, install, model, names, reading


def test_search_filter_sort_and_page(db):
    db.import_documents(
        [model("Ash", decks=3), model("elm", decks=1, timestamp=5), model("ash", population="viaducts")]
    )
    db.tag("footbridges/elm", "wet", "old")
    db.tag("viaducts/ash", "wet")
    assert ids(db.list()) == ["footbridges/Ash", "footbridges/elm", "viaducts/ash"]
    assert names(db, search="ASH") == ["Ash", "ash"]
    assert names(db, search=" foot  ash") == ["Ash"]
    assert names(db, population="viaducts") == ["ash"]
    assert names(db, tags=["wet", "old"]) == ["elm"]
    assert names(db, sort="elements") == ["elm", "ash", "Ash"]
    assert names(db, sort="timestamp", descending=True, offset=1, limit=1) == ["Ash"]
    assert names(db, limit=0) == []
    assert (db.count(), db.count(tags="wet", population=["viaducts", "none"])) == (3, 1)
    assert (db.populations(), db.tags()) == ({"footbridges": 2, "viaducts": 1}, {"old": 1, "wet": 2})
    with pytest.raises(UsageError, match="Did you mean 'name'"):
        db.list(sort="nam")


def test_additions_are_named_only_if_nothing_else_changed(db):
    catalogue = db.store.catalogue
    db.import_documents([model("ash"), model("elm")])

    def added(change, *populations):
        earlier = catalogue.revision()
        change()
        db.import_documents([model(f"new {earlier}"), model(f"new {earlier}", population="viaducts")])
        found = catalogue.added_between(earlier, catalogue.revision(), populations)
        return found and [listing.population for listing in found]

    assert added(lambda: db.tag("footbridges/ash", "wet")) == ["footbridges", "viaducts"]
    assert added(lambda: None, "viaducts") == ["viaducts"]
    assert added(lambda: db.remove("footbridges/elm")) is None
    assert added(lambda: db.import_documents(model("ash", decks=3, timestamp=2**62))) is None
    assert added(lambda: db.protect("footbridges/ash", db.get("footbridges/ash").model.elements[0].name)) is None


def test_users_text_stays_text(db):
    awkward = ["$where", "a.*", "a/b/", "(", "É\\E", "=1+1", '<b>"x"</b>', "nul\0", "{'$ne': 1}"]
    db.import_documents([model(name, population="$pop/ula.tion") for name in awkward] + [model("abc")])
    for name in awkward:
        assert names(db, search=name) == [name]
        assert db.get(f"$pop/ula.tion/{name}").name == name
        assert db.tag(f"$pop/ula.tion/{name}", "$tag").tags == ("$tag",)
    assert names(db, search="é") == ["É\\E"]
    for hostile in ({"$ne": ""}, re.compile(".")):
        for ask in (db.get, db.remove, lambda text: db.list(population=text), lambda text: db.list(tags=[text])):
            with pytest.raises(UsageError, match="expected text"):
                ask(hostile)
    with pytest.raises(IenetError, match="Unicode"):
        db.get("\udce9")


@pytest.mark.parametrize("typed", ["ash", "footbridges/ahs", "Footbridges/ash"])
def test_an_unknown_id_gets_a_suggestion(db, typed):
    db.import_documents([model("ash"), model("sycamore")])
    with pytest.raises(UnknownStructure, match="Did you mean 'footbridges/ash'"):
        db.get(typed)


def test_the_revision_follows_content_and_protection_only(db):
    revision = db.store.catalogue.revision
    empty = revision()
    db.import_documents(model())
    one = revision()
    db.import_documents([reading(), model(timestamp=1, decks=5)])
    db.tag("footbridges/ash", "wet")
    assert revision() == one != empty
    db.protect("footbridges/ash", "deck-1")
    assert revision() not in (one, empty)
    db.unprotect("footbridges/ash", "deck-1")
    assert revision() == one
    db.remove("footbridges/ash")
    assert revision() == empty


def test_our_own_writes_cause_no_rereading(db, monkeypatch):
    db.import_documents(model("ash"))
    monkeypatch.setattr(Upkeep, "_rebuild", lambda *_: pytest.fail("the models were read again"))
    db.import_documents([model("elm"), reading("elm"), model("oak")])
    db.protect("footbridges/ash", "deck-1")
    db.remove("footbridges/elm", with_data=True)
    db.remove("footbridges/oak")
    assert names(db) == ["ash"]


def test_refresh_reports_what_another_program_did(db, raw_db):
    db.import_documents([model("ash"), model("elm"), model("fir"), model("yew")])
    collection = raw_db.structures
    collection.insert_one(as_bson(model("oak")))
    collection.replace_one({"name": "ash"}, as_bson(model("ash", length=4.25)))
    collection.replace_one({"name": "fir"}, as_bson(broken("fir")))
    collection.delete_one({"name": "elm"})
    changes = db.refresh()
    assert (changes.added, changes.changed) == (["footbridges/oak"], ["footbridges/ash"])
    assert (changes.removed, list(changes.skipped)) == (["footbridges/elm", "footbridges/fir"], ["footbridges/fir"])
    with pytest.raises(IenetError, match=r"cannot be used.*nowhere"):
        db.get("footbridges/fir")
    db.remove("footbridges/fir")
    assert db.skipped() == {}


def test_a_write_that_the_server_does_not_tally_is_caught_when_the_model_is_read(db, raw_db):
    db.import_documents(model())
    listed = db.list()
    raw_db.structures.aggregate([{"$set": {"description": "merged"}}, {"$merge": "structures"}])
    assert db.store.catalogue.documents(listed) == []
    assert db.get("footbridges/ash").document["description"] == "merged"


def test_rubbish_in_a_collection_without_a_validator_is_skipped_and_reported(db, raw_db, cli):
    twins = [model("twin"), model("twin", decks=3)]
    clash = [model("b", population="footbridges/a"), model("a/b")]
    nameless = [{"_id": {"a": 1}, "models": {"irreducibleElement": 7}}, model() | {"name": {"$x": 1}}]
    raw_db.structures.insert_many([model(), *twins, *clash, *nameless, model("late") | {"timestamp": "now"}, {"x": 1}])
    result = cli("list", "--json")
    assert [one["id"] for one in json.loads(result.stdout)] == ["footbridges/ash"]
    assert (result.exit_code, result.stderr.count("skipped ")) == (0, 5)
    assert "two different models" in db.skipped()["footbridges/twin"][0]


def test_models_stream_in_the_order_asked_with_their_protection(db):
    db.import_documents([model(f"n{number}", decks=1 + number % 3) for number in range(230)])
    db.protect("footbridges/n7", "deck-2")
    wanted = ids(db.list())[::-1]
    streamed = {
        listing.id: read_model(found.decode()).protecting(listing.protected)
        for listing, found in db.store.catalogue.documents(db.list()[::-1])
    }
    assert list(streamed) == wanted == ids(db.structures(ids=wanted))
    with pytest.raises(UnknownStructure):
        db.structures(ids=[wanted[0], "footbridges/none"])
    assert streamed == {structure.id: structure.model for structure in db.structures("footbridges")}
    assert [element.name for element in db.get("footbridges/n7").model.elements if element.protected] == ["deck-2"]


def test_channels_and_who_has_data(db):
    statistics = reading(timestamp=300, value={"min": -2, "max": 0.25, "std": 99.0})
    db.import_documents(
        [model("ash"), model("elm"), model("oak"), reading(), statistics, features("elm"), reading("x")]
    )
    assert db.with_data() == {"footbridges/ash", "footbridges/elm"}
    assert db.with_data(["footbridges/elm", "footbridges/oak"]) == {"footbridges/elm"}
    assert db.channels("footbridges/ash") == ([("tilt-1", "tilt", "degrees", 2, 100, 300, -2.0, 0.5)], 0)
    assert db.channels("footbridges/elm") == ([], 1)


ACTIONS = [
    "import",
    "remove",
    "add",
    "add with old id",
    "overwrite",
    "rename",
    "delete",
    "break",
    "read",
    "unread",
    "mix",
    "look",
]
STEPS = st.lists(
    st.tuples(st.sampled_from(ACTIONS), st.sampled_from("abc"), st.integers(1, 3)), min_size=4, max_size=14
)


@pytest.mark.parametrize("theirs", [False, True])
def test_the_catalogue_equals_the_collection_after_any_changes(db, raw_db, theirs):
    collection = install(raw_db) if theirs else raw_db.structures
    db.import_documents(model("first"))

    def act(action, name, number):
        place = {"name": name, "timestamp": number, "models": {"$exists": True}}
        new = model(name, timestamp=number, decks=number)
        old_id = {"_id": ObjectId(b"\x01" + ObjectId().binary[1:])}
        mixed = new | reading(name, timestamp=number, channel=str(ObjectId())) | old_id
        if action == "import":
            db.import_documents(new)
        elif action == "remove" and name in names(db):
            db.remove(f"footbridges/{name}")
        elif action in ("add", "add with old id", "mix") and not collection.find_one(place):
            collection.insert_one(as_bson({"add": new, "add with old id": new | old_id, "mix": mixed}[action]))
        elif action in ("overwrite", "break"):
            changed = broken(name) if action == "break" else model(name, decks=7)
            collection.update_one(place, {"$set": {"models": changed["models"]}})
        elif action == "rename":
            collection.update_one(place, {"$set": {"name": str(ObjectId())}})
        elif action == "delete":
            collection.delete_one(place)
        elif action == "read":
            collection.insert_one(as_bson(reading(name, channel=str(ObjectId()))))
        elif action == "unread":
            collection.delete_one({"models": {"$exists": False}})
            db.list()
        elif action == "look":
            compare()

    def compare():
        latest = {one["name"]: one for one in collection.find({"models": {"$exists": True}}, sort=[("timestamp", 1)])}
        usable = {name: one for name, one in sorted(latest.items()) if "nowhere" not in str(one)}
        expected = [
            (name, one["timestamp"], len(one["models"]["irreducibleElement"]["elements"]))
            for name, one in usable.items()
        ]
        assert [(one.name, one.timestamp, one.elements) for one in db.list()] == expected
        assert len(db.skipped()) == len(latest) - len(usable)

    @settings(max_examples=25)
    @given(STEPS)
    def run(steps):
        collection.delete_many({})
        db.refresh(thorough=True)
        for step in steps:
            act(*step)
        compare()
        revision = db.store.catalogue.revision()
        raw_db.ienet_catalogue.delete_many({})
        db.refresh()
        assert db.store.catalogue.revision() == revision

    run()


def test_the_list_command(db, cli):
    assert "ienet import" in cli("list").stderr
    db.import_documents([model("a\x1b[31m", timestamp=-(2**63)), model(population="viaducts", timestamp=2**63 - 1)])
    db.tag("viaducts/ash", "wet")
    assert cli("list", "--tag", "wet").stdout.split()[6:] == ["viaducts/ash", "3", "2", "2262-04-11", "23:47:16", "wet"]
    assert "\x1b" not in cli("list").stdout
    assert json.loads(cli("list", "--population", "viaducts", "--json").stdout)[0]["timestamp"] == 2**63 - 1
    assert json.loads(cli("list", "--populations", "--json").stdout)[1] == {"population": "viaducts", "structures": 1}
    assert "Did you mean 'viaducts'" in cli("list", "--population", "viaduct").stderr
