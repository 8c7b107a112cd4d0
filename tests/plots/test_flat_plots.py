from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from ienet.errors import UsageError
from ienet.generators import generate
from ienet.model import Reads, read_model, to_graph
from ienet.plots import graph_view, heatmap, ladder, network_map
from ienet.plots.layout import lay_out
from ienet.plots.style import categories, looks
from tests.support.figures import accepted_by_plotly, values
from tests.support.stored import model


def graph_of(kind, **options):
    return to_graph(read_model(next(generate(kind, **options))), Reads(size=True))


def classes_and_scores(count):
    classes = np.random.default_rng(0).integers(0, 4, count)
    return classes, np.where(classes[:, None] == classes, np.float32(0.9), np.float32(0.1))


def names(count):
    return [f"population/{index}" for index in range(count)]


def by_node(figure, read):
    traces = [trace for trace in figure["data"] if "customdata" in trace]
    found = {node: value for trace in traces for node, value in zip(trace["customdata"], read(trace), strict=True)}
    return [found[node] for node in range(len(found))]


def edges_drawn(figure):
    return [len(values(trace["x"])) // 3 for trace in figure["data"] if trace["mode"] == "lines"]


@pytest.mark.parametrize("count", [2, 5, 60, 3000])
def test_a_chain_is_laid_out_in_order(count):
    positions = lay_out(count, np.array([(node, node + 1) for node in range(count - 1)]))
    assert np.corrcoef(positions[:, 0], np.arange(count))[0, 1] > 0.99
    assert np.ptp(positions[:, 0]) == pytest.approx(count - 1, rel=0.15)


def test_twins_pieces_and_lone_nodes_are_kept_apart():
    star, triangle = [(0, leaf) for leaf in range(1, 13)], [(13, 14), (14, 15), (13, 15)]
    assert pdist(lay_out(19, np.array(star + triangle))).min() > 0.25
    assert pdist(lay_out(4, np.zeros((0, 2), int))).min() > 0


def test_a_graph_is_drawn_whole_and_always_alike():
    graph = graph_of("truss-bridge")
    figure = accepted_by_plotly(graph_view(graph))
    assert figure == graph_view(graph)
    assert by_node(figure, lambda trace: [trace["name"]] * len(trace["customdata"])) == list(graph.labels)
    assert edges_drawn(figure) == [len(graph.edges)]


def test_highlights_and_shares_reach_their_nodes():
    graph = graph_of("wind-turbine")
    chosen, shares = set(graph.edges[2].tolist()), np.linspace(0.1, 1, len(graph))
    figure = accepted_by_plotly(graph_view(graph, chosen, shares))
    assert {
        node for node, opacity in enumerate(by_node(figure, lambda trace: trace["marker"]["opacity"])) if opacity == 1
    } == chosen
    assert edges_drawn(figure) == [len(graph.edges) - 1, 1]
    areas = np.square(by_node(figure, lambda trace: trace["marker"]["size"]))
    np.testing.assert_allclose(areas / areas[-1], shares, rtol=0.02)


def test_labels_keep_their_looks_and_never_share_one():
    assert looks(["cable", "deck"], by_name=True)["deck"] == looks(["deck", "wall", "x"], by_name=True)["deck"]
    assert len(set(looks([*map(str, range(40)), "deck", "wing", "ground"], by_name=True).values())) == 43


def test_repeated_labels_stay_separate():
    assert categories(["a", "a", "a (2)", 7]) == ["a", "a (3)", "a (2)", "7"]


@pytest.mark.parametrize(("rows", "columns"), [(40, 40), (40, 12), (12, 40), (2, 2), (1, 1), (1, 5)])
def test_a_heatmap_puts_each_class_together(rows, columns):
    classes, scores = classes_and_scores(40)
    figure = accepted_by_plotly(heatmap(scores[:rows, :columns], names(rows), names(columns)))
    trace, orders = figure["data"][0], figure["layout"]["meta"]
    np.testing.assert_array_equal(values(trace["z"]), scores[np.ix_(orders["rows"], orders["columns"])])
    assert (trace["y"], trace["x"]) == (list(map(str, orders["rows"])), list(map(str, orders["columns"])))
    assert sorted(orders["columns"]) == list(range(columns))
    assert len(list(groupby(classes[orders["rows"]]))) == len(set(classes[:rows]))


@pytest.mark.parametrize("most_linked", [5000, 100])
def test_a_large_heatmap_shows_the_means_of_blocks(most_linked, monkeypatch):
    monkeypatch.setattr("ienet.plots.clustering.MOST_LINKED", most_linked)
    classes, scores = classes_and_scores(1200)
    figure = heatmap(scores, names(1200), names(1200))
    shown = values(figure["data"][0]["z"])
    assert shown.shape == (600, 600)
    assert shown.mean() == pytest.approx(scores.mean(), rel=1e-4)
    assert len(list(groupby(classes[figure["layout"]["meta"]["rows"]]))) == 4
    assert "mean of 2 by 2" in figure["layout"]["annotations"][0]["text"]


def test_bounds_and_failures_are_shown_as_such():
    scores, upper = np.array([[1, 0.25, np.nan]]), np.array([[1, 0.5, np.nan]])
    cells, marks = accepted_by_plotly(heatmap(scores, ["a"], list("abc"), upper, cluster=False))["data"]
    np.testing.assert_array_equal(values(cells["z"]), scores)
    np.testing.assert_array_equal(values(cells["customdata"]), upper)
    assert (marks["y"], marks["x"]) == (["a"], ["b"])
    assert len(heatmap(scores, ["a"], list("abc"), upper=scores)["data"]) == 1


def test_a_matrix_must_fit_its_names():
    with pytest.raises(UsageError, match="does not fit 1 rows"):
        heatmap(np.eye(2), ["a"], ["a", "b"])


def test_a_map_draws_each_edge_above_the_threshold_once_and_keeps_still():
    edges = [(0, 1, 0.9), (1, 0, 0.9), (1, 2, 0.5), (2, 3, 0.2), (3, 3, 1), (0, 3, np.nan)]
    low, high = (
        accepted_by_plotly(
            network_map(list("abcd"), edges, sizes=[1, 4, 1, 1], groups=list("xxyy"), threshold=threshold)
        )
        for threshold in (0, 0.5)
    )
    assert (sum(edges_drawn(low)), sum(edges_drawn(high))) == (3, 2)
    assert low["data"][-2:] == high["data"][-2:]
    assert by_node(low, lambda trace: trace["marker"]["size"]) == [13, 26, 13, 13]


def test_like_structures_lie_together():
    classes, scores = classes_and_scores(40)
    figure = network_map(names(40), [(i, j, scores[i, j]) for i in range(40) for j in range(i)])
    positions = np.array([by_node(figure, lambda trace, axis=axis: values(trace[axis])) for axis in "xy"]).T
    nearest = (cdist(positions, positions) + 1e9 * np.eye(40)).argmin(axis=1)
    np.testing.assert_array_equal(classes[nearest], classes)


def test_a_large_map_uses_webgl_and_says_what_it_leaves_out():
    rng, count = np.random.default_rng(0), 1500
    edges = np.column_stack([rng.integers(0, count, (40_000, 2)), rng.random(40_000)])
    figure = network_map(names(count), edges, groups=names(count))
    assert {trace["type"] for trace in figure["data"]} == {"scattergl"}
    assert sum(edges_drawn(figure)) == 20_000
    assert "20,000 of" in figure["layout"]["annotations"][0]["text"]
    assert (len(figure["data"]), figure["data"][-1]["name"]) == (3 + 28, "1,473 more")


def test_a_ladder_keeps_its_order():
    (bars,) = accepted_by_plotly(ladder([("topology", 0.9), ("types", np.float32(0.5))]))["data"]
    assert (bars["y"], bars["x"]) == (["topology", "types"], [0.9, 0.5])


def test_nothing_to_draw_is_no_error():
    assert accepted_by_plotly(heatmap(np.zeros((0, 0)), [], []))["data"] == []
    assert accepted_by_plotly(network_map([], []))["data"] == []


def test_names_along_a_line_take_turns_above_and_below_and_never_cover_each_other():
    graph = to_graph(read_model(model(decks=15)), Reads())
    traces = [trace for trace in graph_view(graph)["data"] if "text" in trace]
    shown = [
        place for trace in traces for name, place in zip(trace["text"], trace["textposition"], strict=True) if name
    ]
    assert set(shown) == {"top center", "bottom center"}
    long_names = replace(graph, names=tuple(f"{name} of the northern approach" for name in graph.names))
    assert sum(bool(name) for trace in graph_view(long_names)["data"] for name in trace.get("text", ())) <= 8
