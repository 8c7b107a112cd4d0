import csv
import json
import re
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import pytest
from playwright.sync_api import expect

import ienet
from ienet.web import Server
from tests.support.stored import broken, model, outline, reading
from tests.support.web import ODD_IDS, ODD_NAMES, ODD_POPULATION, PASSWORD, PATIENCE_SECONDS, chromium, odd_models

ASH, ELM, OAK = (f"footbridges/{name}" for name in ("ash", "elm", "oak"))
expect.set_options(timeout=1000 * PATIENCE_SECONDS)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def server(db, workers):
    with Server(db, port=0, workers=workers) as running:
        yield running


@pytest.fixture
def faults():
    """Console errors, alerts and requests to anywhere else. A test takes out those that it expects."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def page(browser, server, faults):
    opened = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
    opened.set_default_timeout(1000 * PATIENCE_SECONDS)
    own = (f"{server.url}/", "data:", "blob:")
    opened.on("pageerror", faults.append)
    opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
    opened.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    opened.on("dialog", lambda dialog: (dialog.type == "alert" and faults.append(dialog.message), dialog.accept()))
    opened.goto(server.link)
    yield opened
    opened.close()


def visit(page, path, **query):
    page.goto(f"{path}?{urlencode(query, doseq=True)}")


def settle(page):
    expect(page.locator("[aria-busy=false]").first).to_be_attached()
    expect(page.locator("[aria-busy=true], [aria-label=scoring]")).to_have_count(0)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def click_in(page, target, across=0.5, down=0.5):
    """Plotly takes a click for the point that the pointer has come to rest on."""
    box = target.bounding_box()
    x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
    page.mouse.move(x, y, steps=2)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.click(x, y)


def payload(name, document):
    return {"name": name, "mimeType": "application/json", "buffer": json.dumps(document, indent=1).encode()}


def test_import_fix_build_query_and_explain(page, db, server):
    assert page.url == f"{server.url}/"
    page.get_by_role("link", name="Import structures").click()
    documents = {
        "ash": model("ash"),
        "oak": model("oak", decks=8),
        "elm": broken("elm", decks=3),
        "data": reading("elm"),
    }
    page.set_input_files("#files", [payload(f"{name}.json", document) for name, document in documents.items()])
    expect(page.locator("#outcome")).to_contain_text("3 added, 1 refused.")

    press(page, "Fix the JSON")
    page.locator("#verdict li button").click()
    editor = page.locator("#text")
    assert "deck-2 to deck-3" in editor.evaluate("text => text.value.slice(text.selectionStart, text.selectionEnd)")
    press(page, "Check again")
    expect(page.locator("#verdict")).to_contain_text("Not yet right")
    editor.fill(editor.input_value().replace("nowhere", "deck-3"))
    press(page, "Check again")
    expect(page.locator("#verdict")).to_contain_text("No problems")
    assert db.count() == 2
    press(page, "Save")
    expect(page.locator("#verdict")).to_contain_text("Saved: 1 added.")

    page.get_by_role("link", name="Network").click()
    page.get_by_role("link", name="Build a network").click()
    page.get_by_label("Name", exact=True).fill("mine")
    page.get_by_label("Algorithm").select_option(label="wl")
    page.get_by_label("Form", exact=True).select_option("none")
    page.get_by_label("iterations").fill("1")
    press(page, "Build")
    expect(page.locator("#map .scatterlayer .point")).to_have_count(3)
    assert db.networks["mine"].status().definition.parameters["iterations"] == 1
    page.get_by_label("Threshold").fill("1")
    expect(page.locator("#counts")).to_have_text("3, on 0 edges")

    click_in(page, page.locator("#map .scatterlayer .point").first)
    expect(page.get_by_label("Structure")).to_have_value(ASH)
    page.get_by_label("Threshold").fill("0.5")
    press(page, "Find")
    page.wait_for_url(re.compile("threshold=0.5"))
    settle(page)
    best = db.networks["mine"].nearest(ASH)[0].similarity
    rows = page.locator("#sources tbody tr")
    expect(rows).to_contain_text(
        [re.compile(f"elm.*has data{best:.3f}suitable"), "Threshold 0.5", re.compile("oak.*below")]
    )
    expect(page.locator("#sources th")).to_contain_text(["Similarity in mine", "graphhopper", "mcs", "random-walk"])
    expect(rows.first.locator("td").nth(7)).to_have_text("1.000")

    rows.first.get_by_role("link", name=f"{best:.3f}").first.click()
    expect(page.locator(".score")).to_have_text(f"{best:.4f}")
    expect(page.locator(".ladder .ytick")).to_have_count(2)
    expect(page.get_by_role("heading", name="Shares in A")).to_be_visible()
    page.get_by_label("Algorithm").select_option(label="mcs")
    page.get_by_label("Form", exact=True).select_option("none")
    press(page, "Explain")
    expect(page.locator("#pair .aside")).to_contain_text(["3 pairs", "1 element"])

    page.get_by_role("link", name="Jobs").click()
    expect(page.locator(".job h2").first).to_have_text("Build mine")
    page.get_by_role("button", name="Details").last.click()
    expect(page.locator(".job").last).to_contain_text('"nowhere"')


INK_MARGINS = """async (bytes) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const { width, height } = image;
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const hasInk = (x) => pen.getImageData(x, 2, 1, height - 4).data.some((value) => value < 200);
  const columns = Array.from({ length: width - 2 }, (_, x) => hasInk(x + 1));
  return [columns.indexOf(true), columns.reverse().indexOf(true)];
}"""


@pytest.mark.parametrize(("kind", "width"), [("slab-bridge", 1024), ("truss-bridge", 1366)])
def test_a_long_structure_fits_its_panel_with_its_axes(page, db, kind, width):
    db.import_documents(ienet.generate(kind))
    page.set_viewport_size({"width": width, "height": 768})
    visit(page, "/structure", id=db.list()[0].id)
    settle(page)
    picture = page.locator("#solids #scene canvas").screenshot()
    assert min(page.evaluate(INK_MARGINS, list(picture))) >= 5


def test_a_structure_is_drawn_tagged_protected_and_edited(page, db):
    (document,) = ienet.generate("slab-bridge", piers=1)
    db.import_documents(document | {"timestamp": 2**62 + 1})
    id = db.list()[0].id
    visit(page, "/structure", id=id)
    settle(page)
    expect(page.locator("#solids #scene canvas")).to_be_visible()
    expect(page.locator("#written .scatterlayer .point")).to_have_count(db.entry(id).elements)
    click_in(page, page.locator("#written .scatterlayer .point").first)
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("volume.*relationships.* to "))
    page.keyboard.press("Escape")

    # Software WebGL is slow.
    page.route("**/api/structure/solids*", lambda route: route.fulfill(json={"figure": {"data": []}, "undrawable": []}))
    page.get_by_label("New tag").fill("climate=coastal")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="climate=coastal")).to_be_visible()
    page.get_by_label("Protect deck-1", exact=True).check()
    with page.expect_navigation():
        press(page, "Save protection")
    assert (db.entry(id).tags, db.entry(id).protected) == (("climate=coastal",), ("deck-1",))

    page.get_by_role("link", name="Edit JSON").click()
    expect(page.locator("#text")).to_have_value(re.compile(str(2**62 + 1)))
    page.locator("#text").fill(page.locator("#text").input_value().replace("Not a real structure", "Edited"))
    press(page, "Save")
    expect(page.locator(".byline")).to_contain_text("Edited")
    assert [listing.timestamp for listing in db.history(id)] == [2**62 + 2, 2**62 + 1]


def test_a_box_ticked_before_the_script_loads_can_be_saved(page, db):
    db.import_documents(ienet.generate("slab-bridge", piers=1))
    held = []
    page.route("**/api/structure/solids*", lambda route: route.fulfill(json={"figure": {"data": []}, "undrawable": []}))
    page.route("**/structure.js*", lambda route: held.append(route))
    with page.expect_request("**/structure.js*"):
        page.goto(urljoin(page.url, f"/structure?{urlencode({'id': db.list()[0].id})}"), wait_until="commit")
    page.get_by_label("Protect deck-1", exact=True).check()
    held[0].continue_()
    expect(page.get_by_role("button", name="Save protection")).to_be_enabled()


def test_odd_names_stay_text_from_the_catalogue_to_the_download(page, db):
    db.import_documents(odd_models())
    db.networks.build(ODD_NAMES[0], "wl", form="none")
    page.reload()
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(sorted(ODD_NAMES))
    press(page, "Select all 6")
    press(page, "Matrix")
    settle(page)
    assert sorted(page.locator(".ytick").all_text_contents()) == sorted(ODD_NAMES)
    with page.expect_download() as table:
        press(page, "Download CSV")
    assert next(csv.reader(table.value.path().open(encoding="utf-8")))[1:] == [f"'{id}" for id in sorted(ODD_IDS)]
    with page.expect_download() as image:
        press(page, "Download image")
    assert image.value.path().read_bytes().startswith(b"\x89PNG")

    across = page.locator(".xtick").all_text_contents()
    click_in(page, page.locator(".nsewdrag"), 2.5 / 6, 0.5 / 6)
    page.wait_for_url("**/pair?*")
    assert parse_qs(urlsplit(page.url).query)["a"] == [f"{ODD_POPULATION}/{across[0]}"]
    expect(page.locator("#pair h2 a")).to_have_text([across[0], across[2]])

    visit(page, "/transfer", id=ODD_IDS[1])
    settle(page)
    assert set(page.locator(".two-lines a").all_text_contents()) == set(ODD_NAMES) - {ODD_NAMES[1]}
    visit(page, "/network", colour="population", threshold=1)
    expect(page.locator(".legendtext")).to_have_text([ODD_POPULATION])
    assert set(page.locator("#communities a").all_text_contents()) == set(ODD_NAMES)
    expect(page.locator("main img")).to_have_count(0)


def test_loading_errors_bounds_and_omissions_are_shown(page, db, faults):
    db.import_documents([*ienet.generate("truss-bridge", panels=4), *ienet.generate("lattice-tower", levels=3)])
    db.import_documents(outline(), reference=True)
    tower, truss, form = (listing.id for listing in db.list())
    held = []
    page.route("**/api/pair?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/pair?*"):
        visit(page, "/pair", a=tower, b="no/such")
    expect(page.get_by_role("status")).to_have_text("Comparing the two structures")
    held[0].continue_()
    expect(page.get_by_role("alert")).to_contain_text("No structure has the id 'no/such'")
    assert "404" in faults.pop()
    visit(page, "/pair", a=tower, b=truss, algorithm="mcs", **{"p.budget": 1, "p.labels": "none"})
    expect(page.locator(".score")).to_have_text(re.compile(r"0\.\d+ to 0\.\d+"))
    expect(page.locator("#pair")).to_contain_text("not proven")
    visit(page, "/pair", a=tower, b=form)
    expect(page.locator("#pair .alert")).to_contain_text(re.compile("Left out.*size"))


def test_a_folder_can_be_checked_and_then_imported(page, db, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "ash.json").write_text(json.dumps(model()))
    (tmp_path / "README.md").write_text("Notes")
    page.goto("/import")
    page.get_by_label("Only check").check()
    page.set_input_files("#folder", tmp_path)
    expect(page.locator("#outcome")).to_contain_text("1 would be added, 1 passed over.")
    press(page, "Import them")
    expect(page.locator("#outcome")).to_contain_text("1 added")
    dropped = page.evaluate_handle(
        "text => { const held = new DataTransfer(); held.items.add(new File([text], 'elm.json')); return held; }",
        json.dumps(model("elm")),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator(".job")).to_contain_text(re.compile("Import elm.json.*1 added"))
    assert [listing.id for listing in db.list()] == [ASH, ELM]


def test_a_reader_signs_in_and_selects_a_pair_by_keyboard(page, db):
    db.import_documents([model("ash"), model("elm"), model("oak")])
    db.users.add("reader@example.org", PASSWORD)
    press(page, "Sign out")
    page.goto("/?search=footbridges")
    expect(page.get_by_label("Email address")).to_be_focused()
    page.keyboard.type("reader@example.org")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{PASSWORD}\n")
    page.wait_for_url("**/?search=footbridges")
    expect(page.get_by_role("link", name="Import")).to_have_count(0)

    def tab_to(target, key):
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press(key)
        raise AssertionError(f"the keyboard cannot reach {target}")

    tab_to(page.get_by_label(f"Select {ASH}"), "Space")
    tab_to(page.get_by_label(f"Select {OAK}"), "Space")
    tab_to(page.get_by_role("button", name="Pair"), "Enter")
    expect(page.locator("#pair h2 a")).to_have_text(["ash", "oak"])
