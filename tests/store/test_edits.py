import json

import pytest

from ienet.errors import UsageError
from tests.support.stored import features, model, names, outline, reading

ASH = "footbridges/ash"


def test_remove_takes_the_history_and_reality_model_and_keeps_the_data(db, raw_db, cli):
    with_channels = model(timestamp=11) | reading(timestamp=11)
    db.import_documents([model(), with_channels, reading(), features(), model("elm"), reading("elm")])
    db.tag(ASH, "wet")
    result = cli("remove", ASH)
    assert result.stdout == "Removed 1 structure, 2 models.\n"
    assert "Kept 3 channel or feature documents" in result.stderr
    assert list(raw_db.structures.find({"name": "ash"}, {"_id": False}, sort=[("_id", 1)])) == [
        reading(timestamp=11),
        reading(),
        features(),
    ]
    assert db.remove(ASH, with_data=True).data_removed == 3
    assert raw_db.structures.distinct("name") == ["elm"]
    db.import_documents(model())
    assert db.entry(ASH).tags == ()


def test_one_unknown_id_removes_nothing(db, cli):
    db.import_documents(model())
    db.import_documents(outline(), reference=True)
    assert cli("remove", ASH, "footbridges/none", "--with-data").exit_code != 0
    assert names(db) == ["ash", "form"]
    db.remove(ASH, "reference-forms/form", ASH)
    assert (db.list(), db.refresh().added) == ([], [])


def test_the_reality_model_from_the_command_line(db, cli):
    db.import_documents(model(decks=3))
    cli("reality", "protect", ASH, "deck-3", "deck-1", "deck-2")
    cli("reality", "unprotect", ASH, "deck-2")
    cli("reality", "tag", ASH, " climate=coastal ", "old")
    assert "climate=coastal" in cli("reality", "untag", ASH, "old").stdout
    shown = json.loads(cli("reality", "show", ASH, "--json").stdout)
    assert shown == {"id": ASH, "protected": ["deck-1", "deck-3"], "tags": ["climate=coastal"]}
    slip = cli("reality", "protect", ASH, "dek-2")
    assert (slip.exit_code, "Did you mean 'deck-2'" in slip.stderr) == (2, True)
    assert cli("reality", "untag", ASH, "old").exit_code == 2


def test_protection_outlives_a_later_model_and_a_rebuilt_catalogue(db, raw_db):
    db.import_documents(model(decks=3))
    db.protect(ASH, "deck-1", "deck-3")
    db.import_documents(model(decks=2, timestamp=11))
    raw_db.ienet_state.drop()
    raw_db.ienet_catalogue.drop()
    assert db.get(ASH).protected == ("deck-1",)
    assert db.get(ASH, 10).protected == ("deck-1", "deck-3")
    assert db.unprotect(ASH, "deck-3").protected == ("deck-1",)


def test_a_refused_replacement_changes_nothing(db):
    db.import_documents(model())
    before = db.set_reality(ASH, protected=["deck-1"], tags=["wet"])
    assert (before.protected, before.tags) == (("deck-1",), ("wet",))
    for wrong in ({"protected": ["none"], "tags": []}, {"protected": [], "tags": ["two\nlines"]}, {"tags": [" "]}):
        with pytest.raises(UsageError):
            db.set_reality(ASH, **wrong)
    assert db.entry(ASH) == before
