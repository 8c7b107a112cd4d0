import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

import ienet
from ienet.store import jobs as records
from ienet.store.lease import Lease
from ienet.web import Server, create_app
from ienet.web import site as site_module
from ienet.web.site import Site
from ienet.web.uploads import upload_folder
from tests.support.stored import broken, model, outline
from tests.support.web import Script, as_file, wait_for

ASH = "footbridges/ash"
ENDLESS = {"algorithm": "mcs", "form": "none", "parameters": {"labels": "none", "budget": 10**15}}


@pytest.fixture
def hard_pair(db):
    """Two frames whose largest common subgraph no search will prove."""
    db.import_documents([*ienet.generate("lattice-tower", levels=20), *ienet.generate("building-frame", storeys=8)])
    return [listing.id for listing in db.list()]


def held_up(db, name):
    """While this is held, a build of the named network waits."""
    db.store.prepare()
    return Lease(db.store.own("locks"), f"network {name}")


def running(api, started):
    return wait_for(lambda: (job := api.job(started))["stage"] and job)


def worker_processes():
    return {child.pid for child in psutil.Process().children() if "ienet.web.worker_process" in child.cmdline()}


def test_an_import_stores_the_good_and_hands_back_the_text_of_the_refused(api, db):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("inner/rotten.json", json.dumps(broken()))
    job = api.finish(
        api.upload(
            as_file(model("ash"), "../../ash.json"),
            as_file(packed.getvalue(), "more.zip"),
            as_file(model("elm"), "survey/2026/elm.json"),
            as_file(b"not a model", "survey/photo.jpg"),
            as_file(json.dumps(model("oak")).encode() + b'\n{"version": \n', "lines.jsonl"),
        )
    )
    assert [listing.name for listing in db.list()] == ["ash", "elm", "oak"]
    result = job["result"]
    assert job["message"] == "3 added, 2 refused, 1 passed over."
    assert '"nowhere"' in result["refused"][0]["problems"][0]
    assert result["texts"].keys() == {"more.zip/inner/rotten.json", "lines.jsonl"}
    assert json.loads(result["texts"]["more.zip/inner/rotten.json"]) == broken()
    wait_for(lambda: not upload_folder(db.settings.home, job["id"]).exists())


def test_a_report_on_a_great_many_problems_is_cut_to_fit(api):
    unreadable = [as_file(b"{", f"folder/{number}.json") for number in range(1100)]
    job = api.finish(api.upload(as_file(b"\x1f" * 4 * 2**20, "controls.json"), *unreadable))
    result = job["result"]
    assert (job["message"], len(result["refused"]), len(result["texts"])) == ("1,101 refused.", 200, 199)


def test_the_options_of_an_import(api, db):
    assert api.finish(api.upload(as_file(model()), dry_run=1))["message"] == "1 would be added."
    assert db.count() == 0
    api.finish(api.upload(as_file(outline()), reference=1, population="paper-forms"))
    assert db.entry("paper-forms/form").reference
    assert "8 to 64" in api.upload(as_file(model()), population="short").json["error"]
    template = api.get("/api/template").data
    assert api.finish(api.upload(as_file(template, "empty.xlsx")))["result"]["refused"][0]["source"] == "empty.xlsx"


def test_an_upload_past_the_limit_is_refused_unread(api):
    limit = {"CONTENT_LENGTH": str(512 * 2**20 + 1)}
    response = api.client.post("/api/import", data={"file": as_file(model())}, environ_overrides=limit)
    assert (response.status_code, "512 MiB and 10,000 files" in response.text) == (413, True)
    assert api.finish(api.upload(as_file(json.dumps(model()).encode() + b" " * 5 * 2**20)))["message"] == "1 added."


def test_saving_an_edit_adds_one_version_and_overwrites_nothing(api, db):
    db.import_documents([model(timestamp=5, decks=1), original := model(decks=2)])
    assert api.finish(api.upload(as_file(model(decks=3))))["message"] == "1 refused."
    for document, outcome in [
        (model(timestamp=5, decks=1), "stored already"),
        (model(decks=3), "added"),
        (model(decks=3), "stored already"),
    ]:
        assert api.finish(api.upload(as_file(document), as_edit=1))["message"] == f"1 {outcome}."
    assert [listing.elements for listing in db.history(ASH)] == [4, 3, 2]
    assert db.get(ASH, original["timestamp"]).document == original


def test_protecting_removing_and_dropping_keep_the_networks_true(api, db):
    db.import_documents([model("ash"), model("elm"), model("oak")])
    assert api.finish(api.post("/api/network/build", name="$a/<b>", algorithm="wl", keep="all"))["state"] == "done"
    assert db.networks["$a/<b>"].status().graphs == 1
    api.finish(api.post("/api/structure/protected", id=ASH, elements=["deck-1"]))
    api.finish(api.post("/api/structures/remove", id=["footbridges/oak"]))
    status = db.networks["$a/<b>"].status()
    assert (status.state, status.structures, status.graphs) == ("current", 2, 2)
    api.finish(api.post("/api/network/drop", name="$a/<b>"))
    assert db.networks.names() == []


def test_training_stores_weights_that_a_pair_can_use(api, db):
    pytest.importorskip("jax")
    db.import_documents(ienet.generate("slab-bridge", count=40, piers="1-3"))
    ids = [listing.id for listing in db.list()]
    classes = "id,class\n" + "".join(f"{id},{id.split('-piers')[0][-1]}\n" for id in ids)
    options = {"name": "mine", "algorithm": "gmn", "p.node_state": 4, "p.graph_vector": 4, "p.steps": 1, "p.updates": 0}
    job = api.finish(api.client.post("/api/train", data=options | {"classes": as_file(classes.encode(), "a/b.csv")}))
    assert (job["result"]["labelled"], job["result"]["classes"]) == (True, 3), job
    assert api.get("/api/pair", a=ids[0], b=ids[0], algorithm="gmn", **{"p.model": "mine"}).json["similarity"] == 1
    assert "already weights" in api.post("/api/train", **options).json["error"]


def test_jobs_can_be_cancelled_while_queued_or_running_and_then_resumed(api, db):
    db.import_documents(model())
    with held_up(db, "slow"):
        build, upload = api.post("/api/network/build", name="slow", algorithm="wl"), api.upload(as_file(model("elm")))
        assert running(api, build)["can_cancel"]
        assert api.finish(api.upload(as_file(model()), dry_run=1))["message"] == "1 stored already."
        assert api.post(f"/api/jobs/{build.json['id']}/resume").status_code == 422
        assert api.post(f"/api/jobs/{upload.json['id']}/cancel").json["state"] == "cancelled"
        assert api.finish(api.post(f"/api/jobs/{build.json['id']}/cancel"))["state"] == "cancelled"
    assert db.count() == 1
    for job in (upload, build):
        assert api.finish(api.post(f"/api/jobs/{job.json['id']}/resume"))["state"] == "done"
    assert db.networks["slow"].status().structures == 2


def test_another_server_s_jobs_are_running_until_it_stops(api, db, workers):
    db.import_documents(model())
    with held_up(db, "slow"), closing(Site(db, workers=workers)) as other:
        theirs = Script(create_app(other), other.token)
        jobs = theirs.post("/api/network/build", name="slow", algorithm="wl"), theirs.upload(as_file(model("elm")))
        running(api, jobs[0])
        assert [api.job(job)["state"] for job in jobs] == ["running", "queued"]
    assert [api.job(job)["state"] for job in jobs] == ["interrupted", "interrupted"]
    assert api.finish(api.post(f"/api/jobs/{jobs[1].json['id']}/resume"))["message"] == "1 added."


def test_old_jobs_are_forgotten(api, monkeypatch):
    monkeypatch.setattr(records, "MOST_KEPT", 1)
    ids = [api.finish(api.upload(as_file(model())))["id"] for _ in range(3)]
    assert [job["id"] for job in api.get("/api/jobs").json["jobs"]] == ids[:0:-1]


def test_a_request_that_would_never_end_is_killed_and_others_are_served_meanwhile(api, app, site, hard_pair):
    bounded = api.post("/api/matrix/heatmap", **ENDLESS | {"parameters": {"labels": "none", "budget": 1000}}).json
    assert (bounded["unproven"], "unproven" in bounded["caveats"][0]) == (2, True)
    site.seconds, before = 1, worker_processes()
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(Script(app, site.token).post, "/api/matrix", **ENDLESS)
        assert api.get("/").status_code == 200
    assert (endless.result().status_code, "stopped after 1 s" in endless.result().text) == (422, True)
    assert len(before - worker_processes()) == 1


def test_work_stops_when_its_visitor_leaves(db, hard_pair, monkeypatch):
    monkeypatch.setattr(site_module, "SECONDS_WHEN_ABANDONED", 0)
    before = worker_processes()
    with Server(db, port=0) as server:
        server.site.seconds = 3600
        with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
            headers = {"Authorization": f"Bearer {server.site.token}", "Content-Type": "application/json"}
            connection.request("POST", "/api/matrix", json.dumps(ENDLESS), headers)
            (worker,) = wait_for(lambda: worker_processes() - before)
        wait_for(lambda: not psutil.pid_exists(worker))


def test_too_many_requests_for_scores_are_turned_away_at_once(db, workers, monkeypatch):
    monkeypatch.setattr(site_module, "MOST_WAITING", 0)
    site = Site(db, workers=workers)
    response = Script(create_app(site), site.token).get("/api/pair", a=ASH, b=ASH)
    assert (response.status_code, response.headers["Retry-After"]) == (503, "5")
