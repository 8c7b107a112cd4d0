"""Smaller graphs with the same walks.

Nodes that colour refinement cannot tell apart have equal attributes and equally many neighbours in each class, so
every vector in the kernel's series is constant on a class. One node can stand for a class of n, exactly, if it starts
with the weight sqrt(n) and e edges between classes of n and n' become one of weight e / sqrt(n n').
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ienet.plugin import Floats, Graph, IenetError
from ienet.plugin.kernel_lanes import TILE
from ienet.plugin.kernel_stack import Colours, Indices, Stack, runs_of, starts_of
from ienet.plugin.node_kernel import NodeAttributes
from ienet_random_walk.radius import spectral_radius

MOST_CLASSES = 3200
"""A pair of such graphs takes about 250 MB."""
MOST_ROUNDS = 256
"""A graph whose classes still split after so many rounds is left unmerged."""


class Quotients(NamedTuple):
    """Some graphs' classes, numbered through in order of label and material, and padded to whole tiles.

    A layer is the arcs of one graph that have one joint label, with a neighbour list for each of its classes.
    """

    starts: Indices
    radii: Floats
    """Each graph's spectral radius."""
    class_of: Indices
    """For each node of the whole graphs."""
    roots: Floats
    """The square root of each class's size; 0 for padding."""
    labels: Colours
    sizes: Floats
    material_of: Indices
    materials: Floats
    layer_starts: Indices
    """Where each graph's layers begin."""
    layer_joints: Colours
    list_starts: Indices
    """Where each layer begins in `arc_starts`."""
    arc_starts: Indices
    heads: Indices
    """Counted from the graph's first class."""
    weights: Floats


def make_quotients(graphs: Sequence[Graph], attributes: NodeAttributes) -> Quotients:
    """The quotient of each graph."""
    stack = Stack.of(graphs)
    classes, examples = _classes(stack, attributes)
    counts = np.bincount(stack.owners[examples])
    if counts.max() > MOST_CLASSES:
        raise IenetError(
            f"it has {counts.max():,} elements that cannot be merged, and random-walk takes at most {MOST_CLASSES:,}; "
            "use graphhopper or wl"
        )
    padded = -(-counts // TILE) * TILE
    starts = starts_of(padded)
    local = classes - starts_of(counts)[stack.owners]
    class_of = starts[stack.owners] + local
    roots = np.sqrt(np.bincount(class_of, minlength=starts[-1]))
    # Padding repeats the node before it, which costs no further material kernel.
    nodes = examples[np.cumsum(roots > 0) - 1]

    layer_of, layer_arcs = runs_of(stack.owners[stack.tails], stack.joints)
    layer_owners = stack.owners[stack.tails[layer_arcs]]
    list_starts = starts_of(padded[layer_owners])
    lists = list_starts[layer_of] + local[stack.tails]
    merged, arcs = runs_of(lists, local[stack.heads])
    return Quotients(
        starts=starts,
        radii=np.array(list(map(spectral_radius, graphs))),
        class_of=class_of,
        roots=roots,
        labels=stack.labels[nodes],
        sizes=attributes.sizes[nodes],
        material_of=attributes.material_of[nodes],
        materials=attributes.materials,
        layer_starts=starts_of(np.bincount(layer_owners, minlength=len(graphs))),
        layer_joints=stack.joints[layer_arcs],
        list_starts=list_starts,
        arc_starts=starts_of(np.bincount(lists[arcs], minlength=list_starts[-1])),
        heads=local[stack.heads[arcs]],
        weights=np.bincount(merged) / (roots[class_of[stack.tails[arcs]]] * roots[class_of[stack.heads[arcs]]]),
    )


def _classes(stack: Stack, attributes: NodeAttributes) -> tuple[Indices, Indices]:
    """Each node's class and each class's first node, in an order that the other graphs have no part in."""
    kinds, examples = runs_of(stack.owners, stack.labels, attributes.material_of, attributes.sizes)
    colours, counts = kinds.astype(np.uint64), np.bincount(stack.owners[examples])
    for _ in range(MOST_ROUNDS):
        colours, before = stack.refined(colours), counts
        _, firsts, colour_of = np.unique(colours, return_index=True, return_inverse=True)
        counts = np.bincount(stack.owners[firsts])
        if (is_settled := counts == before).all():
            break
    return runs_of(kinds, np.where(is_settled[stack.owners], firsts[colour_of], np.arange(len(kinds))))
