"""Some graphs' path sums and attributes, laid out for the sweep."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import Floats, IenetError
from ienet.plugin.kernel_lanes import compiled
from ienet.plugin.kernel_stack import Colours, Indices, Stack, Unsigned, runs_of, starts_of
from ienet.plugin.node_kernel import NodeAttributes
from ienet_graphhopper.paths import Survey, path_sums

PANEL = 32
"""How many lanes are summed at once."""
LARGEST_SUM = 1e145
"""Products of two sums, added up over a whole table, then stay finite."""


class Table(NamedTuple):
    """A term is the sum of M over the nodes of one owner that the node kernel cannot tell apart.

    Terms are in order of label, then size. A lane is the terms that share label, owner and material, and a panel is
    up to PANEL lanes with one label, in order of owner.
    """

    owner_count: int
    labels: Colours
    label_starts: Indices
    """Where each label's terms begin."""
    owners: Indices
    sizes: Floats
    material_of: Indices
    materials: Floats
    entry_starts: Indices
    """Where each term's entries begin."""
    values: Floats
    """Each entry M[a, b], times sqrt(2) where it also stands for M[b, a]."""
    steps: NDArray[np.uint16]
    """From each entry's cell, a (a + 1) / 2 + b, to the next one's. A term begins at cell 0."""
    cell_count: int
    lane_of: Indices
    """Each term's lane in its panel."""
    panel_labels: Colours
    panel_materials: Floats
    """By panel, property and lane."""
    panel_starts: Indices
    """Where each panel begins in `panel_terms`."""
    panel_terms: Indices
    """The terms in order of panel, then size."""
    lane_starts: Indices
    """Where each panel's lanes begin."""
    lane_owners: Unsigned


def make_table(stack: Stack, owners: Indices, attributes: NodeAttributes, survey: Survey, unit: float | None) -> Table:
    """The table of these graphs. Each node counts for its owner: its graph or, to see its own part, itself."""
    term_of, nodes = runs_of(stack.labels, attributes.sizes, owners, attributes.material_of)
    labels, label_of = np.unique(stack.labels[nodes], return_inverse=True)
    owners, material_of = owners[nodes], attributes.material_of[nodes]
    entry_starts, values, steps = _entries(stack, term_of, survey, unit)

    lane_of, lane_terms = runs_of(label_of, owners, material_of)
    lane_labels = label_of[lane_terms]
    slots = (np.arange(len(lane_terms)) - np.searchsorted(lane_labels, lane_labels)) % PANEL
    lane_starts = np.append(np.flatnonzero(slots == 0), len(slots))
    lane_panels = np.cumsum(slots == 0) - 1
    panel_of = lane_panels[lane_of]
    panel_materials = np.ones((len(lane_starts) - 1, attributes.materials.shape[1], PANEL))
    panel_materials[lane_panels, :, slots] = attributes.materials[material_of[lane_terms]]
    row_count = survey.lengths.shape[1]
    return Table(
        owner_count=int(owners.max()) + 1,
        labels=labels,
        label_starts=starts_of(np.bincount(label_of)),
        owners=owners,
        sizes=attributes.sizes[nodes],
        material_of=material_of,
        materials=attributes.materials,
        entry_starts=entry_starts,
        values=values,
        steps=steps,
        cell_count=row_count * (row_count + 1) // 2,
        lane_of=slots[lane_of],
        panel_labels=labels[lane_labels[lane_starts[:-1]]],
        panel_materials=panel_materials,
        panel_starts=starts_of(np.bincount(panel_of)),
        panel_terms=np.argsort(panel_of, kind="stable"),
        lane_starts=lane_starts,
        lane_owners=owners[lane_terms].astype(np.uint32),
    )


def _entries(
    stack: Stack, term_of: Indices, survey: Survey, unit: float | None
) -> tuple[Indices, Floats, NDArray[np.uint16]]:
    row_starts, values = path_sums(stack, survey, term_of, unit)
    if not values.max() < LARGEST_SUM:
        remedy = "use paths=weighted" if unit else "use wl or random-walk"
        raise IenetError(f"it has more shortest paths than a floating-point number can count; {remedy}")
    steps = np.ones(len(values), np.uint16)
    _fold(row_starts, values, steps)
    return np.append(row_starts[:, 0], len(values)), values, steps


@compiled
def _fold(row_starts: Indices, values: Floats, steps: NDArray[np.uint16]) -> None:
    """Let the entries below the diagonal stand for those above, and step from the end of each row to the next."""
    for term in range(row_starts.shape[0]):
        for a in range(row_starts.shape[1] - 1):
            start, end = row_starts[term, a], row_starts[term, a + 1]
            if start == end:
                break
            for entry in range(start, min(end, start + a)):
                values[entry] *= 2**0.5
            steps[end - 1] = a + 2 - (end - start)
