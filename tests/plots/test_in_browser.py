import numpy as np
import pytest
from markupsafe import Markup
from playwright.sync_api import expect

from ienet.model import Reads, read_model, to_graph
from ienet.plots import graph_view, heatmap, html_page, ladder, network_map, solid_view
from tests.support.geometries import document, element, every_geometry
from tests.support.web import chromium

ODD = "<b>%{x}</b> $a$ &lt;"
NAMES = [ODD, "</script>", "007", "7", "2020-01-01"]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    cuboid = every_geometry()["solid > translate > cuboid"]
    # The camera aims a third of the way along.
    model = document([element(name, cuboid, (x, 0, 0)) for name, x in (("left", -5), (ODD, 0), ("right", 12))])
    parts = [
        ODD,
        Markup("<h2>Figures</h2>"),
        heatmap(np.full((5, 5), 0.25), NAMES, NAMES, upper=np.full((5, 5), 0.5), cluster=False),
        graph_view(to_graph(read_model(model), Reads())),
        network_map([ODD], [], groups=[ODD]),
        ladder([(ODD, 0.5)]),
        solid_view(model).figure,
    ]
    path = tmp_path_factory.mktemp("plots") / "page.html"
    path.write_text(html_page(ODD, parts), encoding="utf-8")
    with chromium() as browser:
        opened, faults = browser.new_page(offline=True), []
        opened.on("pageerror", faults.append)
        opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
        opened.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
        opened.goto(path.as_uri(), timeout=120_000)
        yield opened
    assert faults == []


def plot(page, place):
    return page.locator(".js-plotly-plot").nth(place)


def expect_on_hovering(figure, target, text):
    """WebGL picks only after it has drawn, so keep the pointer moving."""
    target.scroll_into_view_if_needed()
    box, label = target.bounding_box(), figure.locator(".hovertext")
    for nudge in range(100):
        figure.page.mouse.move(box["x"] + box["width"] / 2 + nudge % 2, box["y"] + box["height"] / 2)
        figure.page.wait_for_timeout(150)
        if label.count():
            break
    expect(label).to_contain_text(text)


def test_the_page_shows_text_as_text(page):
    assert page.title() == ODD
    expect(page.locator("h1, h2, p")).to_have_text([ODD, ODD, "Figures"])


def test_ids_stay_separate_categories(page):
    expect(plot(page, 0).locator(".ytick")).to_have_text(NAMES[::-1])
    expect_on_hovering(plot(page, 0), plot(page, 0).locator(".nsewdrag"), "0070070.2500 (at most 0.5000)")


def test_names_stay_text_in_labels_legends_and_hovers(page):
    expect(plot(page, 1).locator(".textpoint")).to_have_text(["left", ODD, "right"])
    expect(plot(page, 2).locator(".legendtext")).to_have_text([ODD])
    expect_on_hovering(plot(page, 2), plot(page, 2).locator(".scatterlayer .point"), ODD + ODD)
    expect_on_hovering(plot(page, 3), plot(page, 3).locator(".bars .point path"), f"{ODD}: 0.5000")


def test_hovering_over_a_solid_names_its_element(page):
    expect_on_hovering(plot(page, 4), plot(page, 4).locator("#scene canvas"), ODD)
