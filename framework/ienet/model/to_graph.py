"""From a model to the graph that an algorithm reads, with missing values filled in."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from ienet.errors import unknown
from ienet.model.graph import NEUTRAL_PROPERTIES, Floats, Graph, Reads
from ienet.model.model import GROUND, MATERIAL_PROPERTIES, Element, Model, Relationship

LABEL_PARTS = ("context", "geometry", "material")


@cache
def normal_labels(text: str) -> str:
    """A choice of labels in its one normal spelling, such as ``context,material``."""
    parts = {part.strip().lower() for part in text.split(",")}
    if parts == {"none"}:
        return "none"
    if strays := parts.difference(LABEL_PARTS):
        raise unknown("label", min(strays), LABEL_PARTS if len(parts) > 1 else (*LABEL_PARTS, "none"))
    return ",".join(part for part in LABEL_PARTS if part in parts)


def to_graph(model: Model, reads: Reads) -> Graph:
    """The model's graph: a node for each element, and an edge between every two members of a relationship."""
    elements = model.elements
    names, contexts, sources, *_ = zip(*elements, strict=True)
    index = {name: node for node, name in enumerate(names)}
    labels = contexts if reads.labels == "context" else _labels(elements, normal_labels(reads.labels))
    ground = np.array([context == GROUND for context in contexts])
    pairs = _pairs(model.relationships, index)
    edges = np.fromiter(chain.from_iterable(pairs), np.int32, 2 * len(pairs)).reshape(-1, 2)
    edge_labels = _edge_labels(model.relationships, index, pairs) if reads.joints else None
    if not (reads.size or reads.material):
        return Graph(names, sources, labels, ground, edges, edge_labels)

    numbers = np.array([(element.volume, *element.properties) for element in elements], dtype=np.float64)
    numbers[ground] = np.nan
    is_read = np.array([reads.size, *[reads.material] * len(MATERIAL_PROPERTIES)])
    is_known: NDArray[np.bool_] = is_read & ~np.isnan(numbers).all(axis=0)
    numbers[:, ~is_known] = np.array((1.0, *NEUTRAL_PROPERTIES))[~is_known]
    _fill_regular_elements(numbers, labels, ground)
    _fill_grounds(numbers, edges, ground)
    known_properties = tuple(name for name, known in zip(MATERIAL_PROPERTIES, is_known[1:], strict=True) if known)
    volumes = numbers[:, 0].copy() if is_known[0] else None
    materials = numbers[:, 1:].copy() if known_properties else None
    unitless = model.unitless_lengths and volumes is not None
    return Graph(names, sources, labels, ground, edges, edge_labels, volumes, materials, known_properties, unitless)


def _labels(elements: Sequence[Element], choice: str) -> tuple[str, ...]:
    if choice == "none":
        return ("",) * len(elements)
    parts = [attrgetter(part) for part in choice.split(",")]
    return tuple(GROUND if element.is_ground else " | ".join(part(element) for part in parts) for element in elements)


def _pairs(relationships: Sequence[Relationship], index: dict[str, int]) -> dict[tuple[int, int], None]:
    """Each joined pair of nodes once, in the order written."""
    pairs: dict[tuple[int, int], None] = {}
    for relationship in relationships:
        members = relationship.members
        if len(members) == 2:
            first, second = index[members[0]], index[members[1]]
            pairs[(first, second) if first < second else (second, first)] = None
        else:
            pairs.update(dict.fromkeys(combinations(sorted(map(index.__getitem__, members)), 2)))
    return pairs


def _edge_labels(
    relationships: Sequence[Relationship], index: dict[str, int], pairs: dict[tuple[int, int], None]
) -> tuple[str, ...]:
    kinds: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for relationship in relationships:
        ends = sorted(
            (index[member], f"{relationship.type}: {nature}" if nature else relationship.type)
            for member, nature in zip(relationship.members, relationship.natures, strict=True)
        )
        for (first, first_kind), (second, second_kind) in combinations(ends, 2):
            kinds[first, second].update((first_kind, second_kind))
    return tuple("; ".join(sorted(kinds[pair])) for pair in pairs)


def _fill_regular_elements(numbers: Floats, labels: Sequence[str], ground: NDArray[np.bool_]) -> None:
    """Give each gap the median of the elements with the same label, else of all regular elements."""
    gaps = np.isnan(numbers) & ~ground[:, None]
    if not gaps.any():
        return
    label_of = np.array(labels)
    for column, missing in zip(numbers.T, gaps.T, strict=True):
        stated = ~missing & ~ground
        for label in set(label_of[missing]):
            alike = label_of == label
            donors = stated & alike
            column[missing & alike] = np.median(column[donors if donors.any() else stated])


def _fill_grounds(numbers: Floats, edges: NDArray[np.int32], ground: NDArray[np.bool_]) -> None:
    """Give each ground the mean of what it supports: geometric, but for expansion, which can be zero or negative."""
    if ground.all():
        return
    ends = np.concatenate([edges, edges[:, ::-1]])
    grounds, supported = ends[ground[ends[:, 0]] & ~ground[ends[:, 1]]].T
    counts = np.bincount(grounds, minlength=len(ground))
    numbers[grounds] = numbers[supported]
    for node in np.flatnonzero(ground & (counts != 1)):
        if counts[node] == 0:
            numbers[node] = np.median(numbers[~ground], axis=0)
        else:
            # Sorting makes the sums independent of the order of the elements.
            values = np.sort(numbers[supported[grounds == node]], axis=0)
            means = np.append(np.exp(np.log(values[:, :-1]).mean(axis=0)), values[:, -1].mean())
            numbers[node] = np.where(values[0] == values[-1], values[0], means)
