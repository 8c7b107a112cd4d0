import csv
import io
import re
from html import unescape
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

import ienet
from ienet import registry
from ienet.plugin import Weights
from ienet.store.private_server import PrivateServer
from ienet.web import create_app
from ienet.web.site import Site
from ienet.web.views import catalogue, matrix
from tests.support.stored import as_bson, model, outline, reading
from tests.support.web import ODD_IDS, ODD_NAMES, Script, odd_models

PAGES = ("/", "/transfer", "/pair", "/matrix", "/network", "/network/new", "/import", "/jobs", "/plugins", "/train")
ASH, ELM, OAK = (f"footbridges/{name}" for name in ("ash", "elm", "oak"))


@pytest.fixture
def bridges(db):
    db.import_documents([model("ash", decks=2), model("elm", decks=3), model("oak", decks=6), reading("oak")])
    db.networks.build("plain", "wl", form="none")


def linked_ids(page):
    addresses = map(unescape, re.findall(r'href="(/structure\?[^"]*)"', page.text))
    return [parse_qs(urlsplit(address).query)["id"][0] for address in addresses]


def test_every_page_opens_on_an_empty_database_and_writes_nothing(api, raw_db):
    pages = {page: api.get(page) for page in PAGES}
    assert {page: response.status_code for page, response in pages.items()} == dict.fromkeys(PAGES, 200)
    assert "No structures yet" in pages["/"].text
    assert "No networks yet" in pages["/network"].text
    assert raw_db.list_collection_names() == []


def test_the_catalogue_searches_filters_sorts_and_pages(api, db, monkeypatch):
    monkeypatch.setattr(catalogue, "PAGE_LENGTH", 2)
    db.import_documents(
        [model("ash", decks=4), model("elm"), model("oak", decks=3), model("ash", population="viaducts")]
    )
    db.tag(ELM, "coastal")
    assert linked_ids(api.get("/", search="ASH")) == [ASH, "viaducts/ash"]
    assert linked_ids(api.get("/", population="viaducts")) == ["viaducts/ash"]
    assert linked_ids(api.get("/", tag="coastal")) == [ELM]
    assert linked_ids(api.get("/", sort="elements", descending=1)) == [ASH, OAK]
    assert linked_ids(api.get("/", page=2)) == linked_ids(api.get("/", page=99)) == [OAK, "viaducts/ash"]
    assert "Nothing matches" in api.get("/", search=".*").text
    found = api.get("/api/structures", population="footbridges", offset=1, limit=1).json
    assert found == {"total": 3, "structures": [db.entry(ELM).to_json()]}


def test_a_structure_shows_its_reduction_history_and_channels(api, db):
    db.import_documents([model(decks=2, timestamp=2**62), model(decks=3, timestamp=2**62 + 1), reading()])
    current = api.get("/api/structure", id=ASH).json
    assert [each["timestamp"] for each in current["history"]] == [2**62 + 1, 2**62]
    assert [move["sources"] for rule in current["reduction"]["rules"] for move in rule["moves"]] == [
        ["deck-1", "deck-2", "deck-3"],
        ["deck-1 to deck-2", "deck-2 to deck-3"],
    ]
    assert current["elements"][1]["volume"] == 4
    assert [each["others"] for each in current["elements"][1]["relationships"]] == [["bank"], ["deck-2"]]
    assert api.get("/api/structure/graphs", id=ASH).json["reduced"]["elements"] == [
        ["bank"],
        ["deck-1", "deck-2", "deck-3"],
    ]
    assert api.get("/api/structure/document", id=ASH, timestamp=2**62).json == model(decks=2, timestamp=2**62)
    assert "an earlier model" in api.get("/structure", id=ASH, timestamp=2**62).text
    assert api.get("/api/structure/document", id=ASH, form="canonical").json == ienet.reduce(db.get(ASH)).document
    assert api.get("/api/structure/channels", id=ASH).json["channels"][0]["readings"] == 1


def test_a_structure_s_page_follows_every_change(api, db):
    def reduced_elements():
        return api.get("/api/structure", id=ASH).json["reduction"]["elements"]

    db.import_documents(model(decks=2))
    assert reduced_elements() == 2
    db.protect(ASH, "deck-1")
    assert reduced_elements() == 3
    db.import_documents(model(decks=1, timestamp=11))
    assert reduced_elements() == 2
    db.remove(ASH)
    assert api.get("/structure", id=ASH).status_code == 404


def test_a_reference_form_opens_with_its_undrawable_elements(api, db):
    db.import_documents(outline(), reference=True)
    assert "reference form" in api.get("/structure", id="reference-forms/form").text
    undrawable = api.get("/api/structure/solids", id="reference-forms/form").json["undrawable"]
    assert [element["name"] for element in undrawable] == ["deck-1", "deck-2"]


def test_nearest_gives_what_python_gives_and_who_has_data(api, db, bridges):
    found = api.get("/api/nearest", id=ASH, network="plain", threshold=0.3).json
    expected = db.networks["plain"].nearest(ASH, threshold=0.3).to_json()
    assert found["sources"] == [source | {"has_data": source["id"] == OAK} for source in expected]
    assert [
        source["id"] for source in api.get("/api/nearest", id=ASH, network="plain", with_data=1).json["sources"]
    ] == [OAK]


def test_a_stale_network_says_so_wherever_it_is_read(api, bridges, raw_db):
    raw_db.structures.insert_one(as_bson(model("yew", decks=4)))
    found = api.get("/api/nearest", id="footbridges/yew", network="plain").json
    assert len(found["sources"]) == 3
    for answer in (found, api.get("/api/network/map", name="plain").json, api.get("/api/networks").json["networks"][0]):
        assert "is stale" in answer["caveats"][0]
    assert "is stale" in api.get("/network").text
    assert api.finish(api.post("/api/network/update", name="plain"))["result"]["network"]["structures"] == 4


def test_pairs_and_matrices_give_what_python_gives(api, db, bridges):
    expected = ienet.compare(db.structures(), algorithm="wl", form="none", iterations=1)
    method = {"algorithm": "wl", "form": "none"}
    found = api.post("/api/matrix", **method, parameters={"iterations": 1}).json
    assert (found["rows"], found["similarity"]) == (expected.rows, expected.similarity.tolist())
    pair = api.get("/api/pair", a=ASH, b=ELM, **method, **{"p.iterations": 1}).json
    assert (pair["similarity"], set(pair["figures"])) == (expected.similarity[0, 1], {"a", "b", "ladder"})
    as_network = api.post("/api/matrix", id=[OAK], against=[ELM, ASH], network="plain").json
    assert as_network["similarity"][0] == pytest.approx([one.similarity for one in db.networks["plain"].nearest(OAK)])


def test_what_is_left_out_is_reported(api, db):
    db.import_documents(model())
    db.import_documents(outline(), reference=True)
    assert "size" in api.get("/api/pair", a=ASH, b="reference-forms/form").json["left_out"]
    assert "Left out" in api.post("/api/matrix/heatmap").json["caveats"][0]
    db.networks.build("mixed")
    assert "1 of the edges leave out" in api.get("/api/network/map", name="mixed", threshold=0).json["caveats"][0]


def test_a_map_says_when_its_scores_are_unproven(api, db):
    db.import_documents([*ienet.generate("truss-bridge", panels=4), *ienet.generate("lattice-tower", levels=3)])
    db.networks.build("hasty", "mcs", labels="none", budget=1)
    assert "1 of the scores are unproven" in api.get("/api/network/map", name="hasty", threshold=0).json["caveats"][0]
    assert api.get("/api/network/map", name="hasty", threshold=1).json["caveats"] == []


def test_odd_names_stay_text_in_pages_addresses_queries_and_csv(api, db):
    db.import_documents(odd_models())
    assert linked_ids(api.get("/")) == sorted(ODD_IDS)
    for id, name in zip(ODD_IDS, ODD_NAMES, strict=True):
        db.tag(id, name)
        page = api.get("/structure", id=id)
        assert unescape(re.search("<h1>([^<]*)</h1>", page.text)[1]) == name
        assert linked_ids(api.get("/", search=name, tag=name)) == [id]
        download = api.get("/api/structure/document", id=id)
        assert download.json["name"] == name
        assert not re.search("[/<]", download.headers["Content-Disposition"])
    for page in PAGES:
        text = api.get(page, **dict.fromkeys(("search", "tag", "a", "b", "form", "p.labels"), f'">{ODD_NAMES[0]}')).text
        assert "<img src=x" not in text and "<i>'pop" not in text
    header, *rows = csv.reader(io.StringIO(api.post("/api/matrix/csv", id=ODD_IDS, algorithm="wl").text))
    assert header[1:] == [row[0] for row in rows] == [f"'{id}" for id in ODD_IDS]
    assert np.diagonal([row[1:] for row in rows]).tolist() == ["1.0"] * len(rows)


def test_weights_come_by_stored_name_and_never_by_path(api, db, bridges, tmp_path):
    Weights({}, {}).save(path := tmp_path / "weights.npz")
    method = {"algorithm": "gmn", "p.model": str(path)}
    for response in (
        api.get("/api/pair", a=ASH, b=ELM, **method),
        api.post("/api/network/build", name="learned", **method),
        api.post("/api/network/build", name="learned", algorithm="gmn", parameters={"model": str(path)}),
        *(api.post(f"/api/matrix{ending}", **method) for ending in ("", "/csv", "/heatmap")),
    ):
        assert (response.status_code, response.json["error"][:15]) == (400, "unknown weights")


def test_ids_and_classes_are_never_opened_as_paths(api, bridges, tmp_path):
    path = str(tmp_path / "model.json")
    (tmp_path / "model.json").write_bytes(api.get("/api/structure/document", id=ASH).data)
    assert api.get("/api/nearest", id=path, network="plain").status_code == 404
    assert api.get("/api/pair", a=path, b=ASH).status_code == 404
    assert api.post("/api/matrix", id=[path]).status_code == 404
    assert api.post("/api/import", file=path).status_code == 400
    assert api.post("/api/train", name="w", algorithm="gmn", classes=path).status_code == 400
    assert "unknown parameter" in api.post("/api/train", name="w", algorithm="gmn", parameters={"classes": path}).text


def test_mistakes_get_a_clear_refusal(api, bridges, monkeypatch):
    monkeypatch.setattr(matrix, "MOST_LISTED", 2)
    build = "/api/network/build"
    for response, status, words in [
        (api.get("/api/structure"), 400, "id is missing"),
        (api.get("/api/structure", id="footbridges/asj"), 404, "Did you mean"),
        (api.get("/structure", id=ASH, timestamp="x"), 400, "whole number"),
        (api.get("/structure", id=ASH, timestamp=10**30), 404, "no model with the timestamp"),
        (api.get("/api/structures", limit=10**6), 400, "from 0 to 5000"),
        (api.get("/", sort="$where"), 400, "sort order"),
        (api.get("/api/nearest", id=ASH, network="nope"), 404, "unknown network"),
        (api.get("/api/nearest", id=ASH, network="plain", threshold="nan"), 400, "from 0 to 1"),
        (api.get("/api/pair", a=ASH, b=ELM, algorithm="gmn"), 400, "needs trained weights"),
        (api.get("/api/pair", a=ASH, b=ELM, network="plain", form="paper"), 400, "a network fixes"),
        (api.get("/api/network/map", name="plain", colour="red"), 400, "unknown colouring"),
        (api.get("/api/jobs/nope"), 404, "no job"),
        (api.post("/api/matrix"), 400, "3 structures match"),
        (api.post("/api/matrix", id=[{"$ne": ""}]), 400, "id must be text"),
        (api.client.post("/api/matrix", json=[]), 400, "JSON object"),
        (api.post("/api/matrix", search="x" * 5 * 2**20), 413, "at most 4 MiB"),
        (api.post("/api/structure/tags", id=ASH), 400, "tags is missing"),
        (api.post("/api/structure/protected", id=ASH, elements=["dek-1"]), 400, "Did you mean"),
        (api.post(build, name="n", algorithm="wl", parameters={"iterations": -1}), 400, "iterations must be"),
        (api.post(build, name="n", keep=0), 400, "keep must be"),
        (api.post(build, name="n", population=["nowhere"]), 400, "unknown population"),
        (api.post(build, name="plain"), 422, "exists with algorithm wl"),
    ]:
        assert (response.status_code, words in response.text) == (status, True), response.text[-500:]
    assert api.get("/api/jobs").json == {"jobs": []}


def test_a_plugin_that_failed_is_listed_with_its_reason(api, db, monkeypatch):
    db.import_documents(model())
    installed = [*registry.plugins(), registry.Plugin("algorithm", "broken", "theirs 1.0", error="ImportError: <gone>")]
    monkeypatch.setattr(registry, "plugins", lambda: installed)
    assert "ImportError: &lt;gone&gt;" in api.get("/plugins").text
    form = api.get("/network/new").text
    assert "broken" not in form
    assert all(f'id="mcs-{parameter.name}"' in form for parameter in registry.plugin("algorithm", "mcs").parameters)


def test_a_database_that_has_gone_gives_a_clear_page(tmp_path, workers):
    server = PrivateServer(tmp_path)
    server.start()
    try:
        db = ienet.connect(f"{server.uri}{'&' if '?' in server.uri else '?'}serverSelectionTimeoutMS=200")
    finally:
        server.stop()
    with db:
        site = Site(db, workers=workers)
        page = Script(create_app(site), site.token).get("/")
    assert (page.status_code, "reach MongoDB" in page.text) == (503, True)
