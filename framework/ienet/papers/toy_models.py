"""The first paper's six toy structures: stand-ins with dimensions, and the authors' own graphs."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import ienet
from ienet.generators.documents import enveloped
from ienet.generators.draft import Draft
from ienet.generators.materials import CONCRETE_A, CONCRETE_B
from ienet.generators.sections import circle, plate
from ienet.model.type_paths import nest
from ienet.papers.scores import Cast
from ienet.structure import Structure

TURBINE = "Turbine 1"
AEROPLANES = ("Aeroplane 1", "Aeroplane 2")
BRIDGES = ("Bridge 1", "Bridge 2", "Bridge 3")
TOYS = (TURBINE, *AEROPLANES, *BRIDGES)
GEOMETRY_OF_SHAPE = {
    "beam": "solid > beam > other",
    "plate": "solid > plate > other",
    "shell": "shell > translate > other",
    "complex": "solid > translate > other",
}
SPAN, CLEARANCE = 20.0, 6.0


class AuthorsToys(NamedTuple):
    """The toy structures as graphs with shapes, and the published sizes of their largest common subgraphs."""

    structures: Cast
    common_nodes: Mapping[tuple[str, str], int]


def toy_bridge(columns: int) -> Structure:
    """A row of deck plates, each on one column, with a ground at both ends and under every column.

    With one and two columns these are the graphs of the paper's tables 1 and 2. The dimensions are made up.
    """
    draft, decks = Draft(), []
    for place in range(columns):
        foot, head = (SPAN * (place + 0.5), 0, 0), (SPAN * (place + 0.5), CLEARANCE, 0)
        decks.append(draft.block("ACE"[place], "deck", plate(0.8, 8), CONCRETE_B, head, SPAN))
        column = draft.bar("BDF"[place], "column", circle(0.5), CONCRETE_A, foot, head)
        draft.join(head, decks[-1], column)
        draft.support(foot, column)
    for place, neighbours in enumerate(pairwise(decks), 1):
        draft.join((SPAN * place, CLEARANCE, 0), *neighbours)
    draft.support((0, CLEARANCE, 0), decks[0])
    draft.support((SPAN * columns, CLEARANCE, 0), decks[-1])
    return as_structure(draft.model(), f"toy-bridge-{columns}")


def stand_in_toys(seed: int) -> Cast:
    """A generated turbine, airliner and light aeroplane, and the three toy bridges."""
    kinds = ("wind-turbine", {"sections": 3}), ("aeroplane", {"pods": 2}), ("aeroplane", {"pods": 0})
    generated = [Structure.from_checked(next(ienet.generate(kind, 1, seed, **options))) for kind, options in kinds]
    return dict(zip(TOYS, [*generated, *map(toy_bridge, (1, 2, 3))], strict=True))


def read_toys(content: Mapping[str, Any]) -> AuthorsToys:
    """The toy structures in the authors' file, which calls Bridge 1 ``bridge1``."""
    names = {name.replace(" ", "").lower(): name for name in TOYS}
    structures = {name: _outline(key, content["structures"][key]) for key, name in names.items()}
    table = content["published_unlabelled_mcs"]
    order = [names[key] for key in table["order"]]
    common_nodes = {
        (order[row], order[column]): int(table["mcs_nodes"][row][column])
        for row in range(len(order))
        for column in range(row)
    }
    return AuthorsToys(structures, common_nodes)


def as_structure(model: dict[str, Any], name: str) -> Structure:
    """A model that was written for the report, checked."""
    return Structure.from_document(enveloped(model, "papers-report", name, "Not a real structure."))


def outline(elements: Mapping[str, Mapping[str, Any] | None], links: list[tuple[str, str, str]]) -> dict[str, Any]:
    """A model from its elements' fields, None being a ground, and its (type, element, element) relationships."""
    nature = {"nature": nest("static > other", "nature")}
    return {
        "type": "grounded",
        "elements": [
            {"name": name, "type": "ground"} if fields is None else {"name": name, "type": "regular", **fields}
            for name, fields in elements.items()
        ],
        "relationships": [
            {"name": f"{kind}-{number}", "type": kind, "elements": [{"name": end} for end in ends]}
            | (nature if kind == "joint" else {})
            for number, (kind, *ends) in enumerate(links, 1)
        ],
    }


def _outline(name: str, toy: Mapping[str, Any]) -> Structure:
    elements = {
        element: None
        if described == "ground"
        else {"contextual": {"type": "other"}, "geometry": {"type": nest(GEOMETRY_OF_SHAPE[described["class"]])}}
        for element, described in toy["elements"].items()
    }
    links = [("joint" if elements[a] and elements[b] else "boundary", a, b) for a, b, *_ in toy["joints"]]
    return as_structure(outline(elements, links), f"toy-{name}")
