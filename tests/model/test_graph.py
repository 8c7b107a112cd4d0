import pickle
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ienet import IenetError, Structure
from ienet.model import Graph, Reads, canonical_order, read_model, to_graph
from ienet.model.graph_draft import GraphDraft
from ienet.model.to_graph import to_graphs
from tests.support.graphs import graphs, make_graph, reordered
from tests.support.models import document, element, ground

EVERYTHING = Reads(joints=True, material=True, size=True)


def graph_of(elements, joined=(), reads=EVERYTHING):
    return to_graph(Structure.from_document(document("model", elements, joined)).model, reads)


def contents(graph):
    edges = zip(map(tuple, graph.edges.tolist()), graph.edge_labels or [None] * len(graph.edges), strict=True)
    return graph.labels, set(edges)


def test_a_connection_of_three_is_a_triangle_and_repeats_make_one_edge():
    graph = graph_of([element(name) for name in "abcd"], [("a", "b", "c"), ("b", "a"), ("d", "c")])
    assert contents(graph)[1] == {
        ((0, 1), "connection: static > bolted; joint: static > bolted"),
        ((0, 2), "connection: static > bolted"),
        ((1, 2), "connection: static > bolted"),
        ((2, 3), "joint: static > bolted"),
    }
    assert graph.adjacency.sum(axis=0).tolist() == [2, 2, 3, 1]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("context", ("deck", "ground")),
        ("Material, context", ("deck | concrete", "ground")),
        ("geometry", ("solid > translate > cuboid", "ground")),
        ("none", ("", "")),
    ],
)
def test_labels(labels, expected):
    assert graph_of([element("a", "deck"), ground("g")], [("a", "g")], Reads(labels)).labels == expected


def test_a_graph_holds_only_what_is_read():
    graph = graph_of([element("a")], reads=Reads(size=True))
    assert (graph.volumes.tolist(), graph.materials, graph.edge_labels) == ([1.0], None, None)


def test_a_missing_volume_is_the_median_of_its_label_else_of_all_elements():
    volumes = {"beam": [1, 2, 9, None], "deck": [100, 200], "cable": [None]}
    elements = [
        element(f"{label}{n}", label, volume=v) for label, values in volumes.items() for n, v in enumerate(values)
    ]
    assert graph_of(elements).volumes.tolist() == [1, 2, 9, 2, 100, 200, 9]


def test_a_ground_takes_the_geometric_mean_of_what_it_supports():
    elements = [element("a", volume=2), element("b", volume=8), element("c", volume=5), ground("g"), ground("h")]
    graph = graph_of(elements, [("a", "g"), ("g", "b"), ("c", "h")])
    assert graph.volumes.tolist() == pytest.approx([2, 8, 5, 4, 5])
    assert (graph.materials == graph.materials[0]).all()


def test_a_property_that_no_element_has_makes_no_difference():
    density = {"type": "density", "unit": "kg/m^3", "value": 500}
    graph = graph_of([element("a", material="other", properties=[density]), element("b", material="other")])
    assert graph.known_properties == ("density",)
    assert graph.materials.tolist() == [[500, 1, 1, 0]] * 2
    assert graph.without(["density"]).materials is None


@settings(max_examples=200)
@given(st.data(), st.booleans(), st.booleans())
def test_the_key_ignores_order(data, joints, attributes):
    graph = data.draw(graphs(8, "ab", joints, attributes))
    other = reordered(graph, data.draw(st.permutations(range(len(graph)))))
    assert other.key == graph.key
    assert contents(other.canonical()) == contents(graph.canonical())


@settings(max_examples=300)
@given(st.data(), st.booleans())
def test_keys_are_equal_exactly_for_isomorphic_graphs(data, joints):
    a, b = data.draw(graphs(4, "ab", joints)), data.draw(graphs(4, "ab", joints))
    isomorphic = len(a) == len(b) and any(
        contents(reordered(a, order)) == contents(b) for order in permutations(range(len(a)))
    )
    assert (a.key == b.key) == isomorphic


@settings(max_examples=300)
@given(st.data(), st.booleans(), st.integers(1, 3), st.integers(0, 2))
def test_the_key_ignores_order_when_a_graph_is_ordered_piece_by_piece(data, joints, copies, hubs):
    part = data.draw(graphs(5, "ab", joints))
    size, count = len(part), len(part) * copies + hubs
    edges = [(low + size * copy, high + size * copy) for copy in range(copies) for low, high in part.edges]
    spokes = [(size * copy, count - 1 - hub) for copy in range(copies) for hub in range(hubs)]
    edge_labels = part.edge_labels * copies + ("x",) * len(spokes) if joints else None
    graph = make_graph(part.labels * copies + ("a",) * hubs, edges + spokes, edge_labels=edge_labels)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(canonical_order, "MOST_REPEATS", 0)
        assert reordered(graph, data.draw(st.permutations(range(count)))).key == graph.key
        assert sorted(graph.canonical().names) == sorted(graph.names)


@pytest.mark.parametrize(
    "edges",
    [
        [],
        [(0, n) for n in range(1, 5000)],
        [(n, n + 1) for n in range(4999)],
        [(max(0, n - 2500), n) for n in range(1, 5000)],
    ],
    ids=["loose", "star", "chain", "columns"],
)
def test_large_graphs_of_repeated_parts_have_one_key(edges):
    graph = make_graph("b" + "a" * 4999, edges)
    assert reordered(graph, np.random.default_rng(0).permutation(5000)).key == graph.key


def test_graphs_that_colour_refinement_confuses_have_different_keys():
    ring = make_graph("aaaaaa", [(n, (n + 1) % 6) for n in range(6)])
    triangles = make_graph("aaaaaa", [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)])
    assert ring.key != triangles.key


@pytest.mark.parametrize("value", [382413e6, 2.0**32 + 1, 2.0**33 + 2, 1.0, 1.2345678905, 0.5 + 2.0**-33])
def test_no_written_number_lies_on_a_rounding_boundary(value):
    neighbours = np.nextafter(value, [0, value, np.inf])
    assert len({make_graph("a", volumes=[volume]).key for volume in neighbours}) == 1


def test_the_key_overlooks_rounding_but_not_a_real_difference():
    assert make_graph("a", volumes=[0.1 + 0.2]).key == make_graph("a", volumes=[0.3]).key
    assert make_graph("a", volumes=[0.300001]).key != make_graph("a", volumes=[0.3]).key


@given(graphs(joints=True, attributes=True))
def test_the_canonical_graph_keeps_each_name_with_its_node(graph):
    canonical = graph.canonical()
    expected = reordered(graph, map(graph.names.index, canonical.names))
    assert contents(canonical) == contents(expected)
    np.testing.assert_allclose(canonical.volumes, expected.volumes, rtol=1e-9)


@given(st.data(), st.booleans(), st.booleans())
def test_bytes_round_trip(data, joints, attributes):
    graph = data.draw(graphs(joints=joints, attributes=attributes))
    restored = Graph.from_bytes(graph.to_bytes())
    assert restored.key == graph.key == pickle.loads(pickle.dumps(restored)).key
    assert contents(restored) == contents(graph.canonical())


def test_networkx_graph():
    graph = graph_of([element("a", "deck", volume=3), ground("g")], [("g", "a")]).to_networkx()
    assert {name: graph.nodes[0][name] for name in ("name", "label", "volume")} == {
        "name": "a",
        "label": "deck",
        "volume": 3,
    }
    assert graph.nodes[1]["ground"] is True
    assert list(graph.edges(data="label")) == [(0, 1, "boundary")]


def test_a_structure_cannot_be_changed_through_its_document():
    source = document("model", [element("a")])
    structure = Structure.from_document(source)
    source["name"] = structure.document["name"] = "changed"
    assert (structure.id, structure.document["name"]) == ("test-models/model", "model")


def test_a_faulty_document_is_no_structure():
    with pytest.raises(IenetError, match="nowhere"):
        Structure.from_document(document("model", [element("a")], [("a", "nowhere")]))


@st.composite
def patchy_models(draw):
    described = st.fixed_dictionaries(
        {
            "context": st.sampled_from(["beam", "deck"]),
            "volume": st.sampled_from([None, 1, 2.5, 7]),
            "unit": st.sampled_from(["m", "other"]),
            "material": st.sampled_from(["concrete", "wood", "other"]),
        }
    )
    regular = [element(f"e{n}", **own) for n, own in enumerate(draw(st.lists(described, max_size=4)))]
    elements = regular + [ground(f"g{n}") for n in range(draw(st.integers(0 if regular else 1, 2)))]
    names = [each["name"] for each in elements]
    joined = draw(st.lists(st.permutations(names).map(lambda order: order[:2]), max_size=6)) if names[1:] else []
    return read_model(document("model", elements, joined))


@given(
    st.lists(patchy_models(), min_size=2, max_size=5),
    st.builds(Reads, joints=st.booleans(), size=st.booleans(), material=st.booleans()),
)
def test_a_graph_does_not_depend_on_those_made_with_it(models, reads):
    def values(graph):
        return {
            name: value.tobytes() if isinstance(value, np.ndarray) else value for name, value in vars(graph).items()
        }

    together = to_graphs([GraphDraft.of(model, reads) for model in models])
    assert list(map(values, together)) == [values(to_graph(model, reads)) for model in models]
