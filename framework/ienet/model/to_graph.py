"""From models to the graphs that an algorithm reads."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ienet.model.filling import Indices, Mask, fill_gaps
from ienet.model.graph import NEUTRAL_PROPERTIES, Floats, Graph
from ienet.model.graph_draft import GraphDraft
from ienet.model.model import MATERIAL_PROPERTIES, Model
from ienet.model.reads import Reads
from ienet.model.rounding import rounded


def to_graph(model: Model, reads: Reads) -> Graph:
    """The model's graph, with missing values filled in."""
    return to_graphs([GraphDraft.of(model, reads)])[0]


def to_graphs(drafts: Sequence[GraphDraft], *, rounding: bool = False) -> list[Graph]:
    """The graphs of some drafts that were made with the same Reads. They are views of shared arrays."""
    if not drafts:
        return []
    columns = zip(*drafts, strict=True)
    names, sources, labels, grounds, members, member_counts, edge_labels, volumes, properties, unitless = columns
    starts = np.cumsum([0, *map(len, names)])
    ground = np.frombuffer(b"".join(grounds), np.bool_)
    edges = _distinct_edges(members, member_counts, starts)
    edge_starts = edges[:, 0].searchsorted(starts)
    own_edges = (edges - starts[:-1].repeat(np.diff(edge_starts))[:, None]).astype(np.int32)
    plain = names, sources, labels, _cut(ground, starts), _cut(own_edges, edge_starts), edge_labels
    if not (volumes[0] or properties[0]):
        return list(map(Graph, *plain))

    numbers, is_known = _stated_numbers(volumes, properties, starts, ground)
    fill_gaps(numbers, labels, starts, ground, edges)
    if rounding:
        numbers = rounded(numbers)
    is_sized = is_known[:, 0].tolist()
    known = [_names_of(tuple(row)) for row in is_known[:, 1:].tolist()]
    sizes = [own if sized else None for own, sized in zip(_cut(numbers[:, 0].copy(), starts), is_sized, strict=True)]
    materials = [own if some else None for own, some in zip(_cut(numbers[:, 1:].copy(), starts), known, strict=True)]
    return list(map(Graph, *plain, sizes, materials, known, map(min, unitless, is_sized)))


def _distinct_edges(members: Sequence[Sequence[int]], counts: Sequence[Sequence[int]], starts: Indices) -> Indices:
    """Each edge once and in order, the lower node first, with the nodes numbered through."""
    lengths = list(map(len, members))
    nodes = _joined(members, np.intp, sum(lengths)) + starts[:-1].repeat(lengths)
    sizes = _joined(counts, np.intp, sum(map(len, counts)))
    # Each member is joined to those after it in its relationship.
    later = sizes.cumsum().repeat(sizes) - np.arange(1, len(nodes) + 1)
    places = np.arange(len(nodes)).repeat(later)
    first, second = nodes[places], nodes[places + later.cumsum()[places] - np.arange(len(places))]
    codes = np.sort(np.minimum(first, second) * starts[-1] + np.maximum(first, second))
    return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], starts[-1]))


def _stated_numbers(
    volumes: Sequence[Iterable[Any]], properties: Sequence[Iterable[Any]], starts: Indices, ground: Mask
) -> tuple[Floats, Mask]:
    """Each node's volume and properties, and which of them each graph states at all. The others are neutral."""
    numbers = np.full((len(ground), 1 + len(MATERIAL_PROPERTIES)), np.nan)
    if volumes[0]:
        numbers[:, 0] = _joined(volumes, np.float64, len(ground))
    if properties[0]:
        stated = numbers[:, 1:]
        stated[:] = _joined(chain.from_iterable(properties), np.float64, stated.size).reshape(stated.shape)
    numbers[ground] = np.nan
    is_known = np.logical_or.reduceat(~np.isnan(numbers), starts[:-1])
    if not is_known.all():
        np.copyto(numbers, (1.0, *NEUTRAL_PROPERTIES), where=~is_known.repeat(np.diff(starts), axis=0))
    return numbers, is_known


def _joined(groups: Iterable[Iterable[Any]], kind: type, count: int) -> NDArray[Any]:
    """One array of all the groups' values. None becomes NaN."""
    return np.fromiter(chain.from_iterable(groups), kind, count)


def _cut(array: NDArray[Any], starts: Indices) -> list[NDArray[Any]]:
    return [array[start:end] for start, end in pairwise(starts.tolist())]


@cache
def _names_of(is_known: tuple[bool, ...]) -> tuple[str, ...]:
    return tuple(compress(MATERIAL_PROPERTIES, is_known))
