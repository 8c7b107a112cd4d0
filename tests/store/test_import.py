import io
import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import psutil
import pytest
from bson import Int64, ObjectId
from pymongo.errors import WriteError

import ienet
from ienet.database import importing
from ienet.files import Entry, Upload, digesting
from ienet.store import preparing
from tests.support.stored import as_bson, broken, features, model, names, outline, reading, write_lines


def problems(report):
    return {finding.source: finding.problems[0] for finding in report.refused}


def test_good_documents_go_in_bad_ones_are_named_and_a_second_run_changes_nothing(cli, raw_db, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", [model(), broken(), reading(), features(), features(stored=2)])
    first = cli("import", path)
    assert (first.exit_code, first.stdout) == (1, "4 imported, 1 refused.\n")
    assert "all.jsonl, line 2" in first.stderr
    assert "nowhere" in first.stderr
    stored = list(raw_db.structures.find())
    again = json.loads(cli("import", path, "--json").stdout)
    assert (again["accepted"], again["added"], again["unchanged"], len(again["refused"])) == (4, 0, 4, 1)
    assert list(raw_db.structures.find()) == stored


def test_the_source_is_stored_as_submitted_in_types_that_the_validator_takes(db, raw_db):
    document = model(length=210_000_000_000) | {"note": {"$weird.key": [None, 2**40]}}
    db.import_documents(document)
    stored = raw_db.structures.find_one({}, {"_id": False})
    assert stored == document
    assert list(stored) == list(document)
    assert type(stored["timestamp"]) is Int64
    assert db.get("footbridges/ash").document == document
    raw_db.structures.insert_one(stored | {"name": "copy"})
    with pytest.raises(WriteError):
        raw_db.structures.insert_one(model("timestamp of 32 bits"))


def test_a_different_document_in_the_same_place_is_refused(db):
    db.import_documents([model(), reading()])
    reordered = dict(reversed(model(length=4.0).items()))
    report = db.import_documents([model(decks=3), reading(value=9.0), reordered, reading(channel="tilt-2")])
    assert list(problems(report)) == ["document 1", "document 2"]
    assert "timestamp 10 is already stored" in problems(report)["document 1"]
    assert 'channel "tilt-1"' in problems(report)["document 2"]
    assert (report.added, report.unchanged) == (1, 1)
    assert db.get("footbridges/ash").document == model()


@pytest.mark.parametrize("batch", [1, 100])
def test_a_dry_run_gives_the_true_verdicts_and_writes_nothing(db, raw_db, monkeypatch, batch):
    monkeypatch.setattr(importing, "BATCH_DOCUMENTS", batch)
    clashing = [model("b/c", population="footbridges/a"), model("a/b/c")]
    documents = [
        model(),
        model(),
        model(decks=3),
        broken(),
        reading(),
        reading(value=1.5),
        features(),
        features(),
        *clashing,
    ]
    foreseen = db.import_documents(documents, dry_run=True)
    assert raw_db.list_collection_names() == []
    actual = db.import_documents(documents)
    assert (foreseen.added, foreseen.unchanged) == (actual.added, actual.unchanged) == (4, 2)
    assert list(problems(foreseen)) == list(problems(actual)) == [f"document {number}" for number in (3, 4, 6, 10)]


def test_processes_that_race_store_each_place_once(db, raw_db, tmp_path):
    def documents(decks):
        return [one for n in range(100) for one in (model(f"n{n}", decks=decks), reading(f"n{n}", value=decks + 0.5))]

    commands = [
        [sys.executable, "-m", "ienet", "import", "--json", write_lines(tmp_path / f"{n}.jsonl", documents(n))]
        for n in (2, 3)
    ]
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    reports = [json.loads(racer.communicate()[0]) for racer in racers]
    assert sum(report["added"] for report in reports) == sum(len(report["refused"]) for report in reports) == 200
    assert (raw_db.structures.count_documents({}), db.count()) == (200, 100)


@pytest.mark.parametrize("workers_fail", [False, True])
def test_workers_give_the_report_that_one_process_gives(db, tmp_path, monkeypatch, workers_fail):
    documents = [one for n in range(12) for one in (model(f"n{n}"), broken(f"b{n}"), model(f"n{n}", decks=n % 2 + 2))]
    path = write_lines(tmp_path / "all.jsonl", [*documents, model("large", decks=40), reading()])
    alone = db.import_files(path, dry_run=True)
    for name, value in {"TEXT_BEFORE_WORKERS": 0, "CHUNK_DOCUMENTS": 3, "LARGEST_CHUNK_SENT": 10_000}.items():
        monkeypatch.setattr(digesting, name, value)
    monkeypatch.setenv("IENET_THREADS", "2")
    if workers_fail:
        monkeypatch.setattr(sys, "executable", shutil.which("false"))
    prepared_here, prepare = [], preparing._prepared
    monkeypatch.setattr(preparing, "_prepared", lambda *given: prepared_here.append(given) or prepare(*given))
    children = psutil.Process().children()
    assert db.import_files(path) == alone
    assert (alone.added, alone.unchanged, len(alone.refused)) == (14, 6, 18)
    assert len(prepared_here) == (38 if workers_fail else 4)
    assert psutil.Process().children() == children
    assert db.get("footbridges/n11").document == model("n11")


def test_threads_import_and_read_at_once(db):
    def work(number):
        db.import_documents(model(f"n{number}"))
        return db.get(f"footbridges/n{number}").name in names(db)

    with ThreadPoolExecutor(6) as threads:
        assert all(threads.map(work, range(18)))
    revision = db.store.catalogue.revision()
    assert (db.refresh().added, db.count(), db.store.catalogue.revision()) == ([], 18, revision)


def test_an_import_killed_between_the_documents_and_the_catalogue_is_made_good(db, tmp_path):
    db.import_documents(model("ash"))
    before = db.store.catalogue.revision()
    script = """
import os, sys, ienet
from ienet.store.importer import Importer
Importer._catalogue = lambda *_: os.kill(os.getpid(), 9)
ienet.connect().import_files(sys.argv[1], reference=True)
"""
    path = write_lines(tmp_path / "a.jsonl", [outline()])
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    assert db.store.catalogue.revision() != before
    assert names(db) == ["ash", "form"]


def test_a_cancelled_import_keeps_what_it_stored(db, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(preparing, "DOCUMENTS_AT_ONCE", 2)
    documents = [model(f"n{number}") for number in range(9)]

    def cancel(stage, done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        db.import_documents(documents, progress=cancel)
    assert db.count() == 4
    assert db.import_documents(documents).added == 5


def test_the_latest_model_is_current_whatever_the_order_of_arrival(db):
    db.import_documents([model(timestamp=20, decks=2), model(timestamp=30, decks=3)])
    db.import_documents(model(timestamp=10, decks=1))
    assert [(one.timestamp, one.elements) for one in db.history("footbridges/ash")] == [(30, 4), (20, 3), (10, 2)]
    assert db.get("footbridges/ash").timestamp == 30
    assert db.get("footbridges/ash", 10).document == model(timestamp=10, decks=1)


def test_reference_forms_are_stored_apart_and_used_like_any_population(db, raw_db):
    assert db.import_documents(outline()).added == 0
    report = db.import_documents([outline(), reading()], reference=True)
    assert (report.added, list(problems(report))) == (1, ["document 2"])
    assert raw_db.structures.count_documents({}) == 0
    assert db.populations() == {"reference-forms": 1}
    assert db.entry("reference-forms/form").reference
    assert db.get("reference-forms/form").document == outline()
    assert db.refresh().skipped == {}
    ordinary = model("form", population="reference-forms", timestamp=11)
    assert "already a reference form" in problems(db.import_documents(ordinary))["document 1"]


def test_uploads_structures_and_a_chosen_population(db):
    document = model()
    db.import_documents([document, ienet.Structure.from_document(model("elm"))], population="somewhere")
    db.import_files(Upload("oak.json", io.BytesIO(json.dumps(model("oak")).encode())))
    assert db.populations() == {"footbridges": 1, "somewhere": 2}
    assert document == model()


def test_an_id_is_kept_unless_another_document_has_it(db, raw_db):
    key = ObjectId()
    db.import_documents([model() | {"_id": key}, model("elm") | {"_id": key}, model("oak") | {"_id": "named"}])
    db.import_documents(model(timestamp=11) | {"_id": key})
    assert raw_db.structures.find_one(key)["timestamp"] == 10
    assert raw_db.structures.count_documents({}) == 4
    assert db.get("footbridges/oak").document == model("oak")


def test_a_workbook_that_was_only_copied_changes_nothing(db):
    def run(*documents):
        return db.import_entries(Entry("a.xlsx", document, undated=True) for document in documents)

    assert run(model(timestamp=10), model(timestamp=11)).added == 1
    assert run(model(timestamp=12)).unchanged == 1
    assert "stored as history" in run(model(timestamp=5, decks=5)).warnings[0].problems[0]
    assert "rename one" in problems(run(model(timestamp=13, decks=3), model(timestamp=14, decks=4)))["a.xlsx"]


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("x" * 2**24, "limit for a document is 16 MiB"),
        (2**64, "too large"),
        ({"a\0b": 1}, "cannot store"),
        ({1, 2}, "cannot store"),
        ("\udce9", "cannot store"),
        (reduce(lambda inner, _: [inner], range(190), 1), "nested"),
        (reduce(lambda inner, _: [inner], range(300), 1), "nested"),
    ],
    ids=["size", "integer", "key", "set", "surrogate", "deep", "deeper"],
)
def test_what_mongodb_cannot_hold_is_refused_alone(db, extra, message):
    report = db.import_documents([model("odd") | {"extra": extra}, model()])
    assert message in problems(report)["document 1"]
    assert names(db) == ["ash"]


def test_every_generated_kind_and_a_model_of_5000_elements_satisfy_the_servers_validator(db, raw_db):
    from ienet.generators import KINDS

    documents = [model(decks=5000), *(next(ienet.generate(kind)) for kind in KINDS)]
    assert db.import_documents(documents).added == len(documents)
    assert raw_db.command("validate", "structures")["nNonCompliantDocuments"] == 0
    assert len(db.get("footbridges/ash").model.elements) == 5001


def test_another_programs_document_counts_as_stored(db, raw_db):
    raw_db.structures.insert_one(as_bson(model()))
    report = db.import_documents([model(), model("elm")])
    assert (report.added, report.unchanged, names(db)) == (1, 1, ["ash", "elm"])
    assert list(raw_db.structures.index_information()) == ["_id_"]
