"""The sum of <M_v, M_w> k_node(v, w) over all pairs of nodes, without visiting the pairs.

For the column nodes w of one lane, which share graph, label and material, F(t) = sum of M_w max(0, 1 - |t - size_w|)
is piecewise linear in t. So the row nodes v are visited in order of size, F is kept as a level and a slope that change
only where t passes a corner, and each v adds <M_v, F(size_v)> k_material. A pair of graphs then costs time in
proportion to the sum of their sizes rather than the product.
"""

from typing import NamedTuple

import numpy as np

from ienet.plugin import Floats, Mask
from ienet.plugin.kernel_lanes import aligned_zeros, compiled, inlined, load, store, zero_lanes
from ienet.plugin.kernel_stack import Indices, Unsigned
from ienet.plugin.node_kernel import NEGLIGIBLE, material_distance
from ienet_graphhopper.table import PANEL, Table

CELL = 2 * PANEL
ABSENT, RISING, FALLING = 0, 1, -1
"""The slope of a column term's size kernel at the present size."""

_material_distance = inlined(material_distance)


class _Panel(NamedTuple):
    """The state of the sweep for one panel of column lanes."""

    lines: Floats
    """For each cell of M, every lane's level at its origin, then every lane's slope."""
    origins: Floats
    """A size near those in each lane, so that level and slope never cancel."""
    present: Indices
    """How many of each lane's terms are not ABSENT."""
    slopes: Indices
    """For each column term."""
    by_material: Floats
    """For each row material, k_material with every lane."""
    by_material_panel: Indices
    """The panel for which each row of `by_material` was worked out."""
    sums: Floats
    """For each row owner, every lane's total."""
    is_row_wanted: Mask
    """For each row owner, whether it is wanted with any lane."""
    is_lane_wanted: Mask


def inner_products(
    rows: Table, columns: Table, wanted: Mask | None = None, *, below: bool = True, above: bool = True
) -> Floats:
    """k for every row owner and column owner. What is not asked for, below or above the diagonal, holds any value.

    A pair that is not `wanted` may lack some terms.
    """
    places = np.searchsorted(rows.labels, columns.panel_labels).clip(max=len(rows.labels) - 1)
    places[rows.labels[places] != columns.panel_labels] = -1
    panel = _Panel(
        lines=aligned_zeros(min(rows.cell_count, columns.cell_count) * CELL),
        origins=np.zeros(PANEL),
        present=np.zeros(PANEL, np.int64),
        slopes=np.zeros(len(columns.sizes), np.int64),
        by_material=aligned_zeros(len(rows.materials) * PANEL),
        by_material_panel=np.full(len(rows.materials), -1),
        sums=aligned_zeros(rows.owner_count * PANEL),
        is_row_wanted=np.ones(rows.owner_count, bool),
        is_lane_wanted=np.ones(PANEL, bool),
    )
    by_column = np.zeros((0, 0), bool) if wanted is None else np.ascontiguousarray(wanted.T)
    products = np.zeros((rows.owner_count, columns.owner_count))
    _add_panels(rows, columns, places, below, above, by_column, panel, products)
    return products


@compiled
def _add_panels(
    rows: Table,
    columns: Table,
    row_labels: Indices,
    below: bool,
    above: bool,
    wanted_by_column: Mask,
    panel: _Panel,
    products: Floats,
) -> None:
    for number, label in enumerate(row_labels):
        if label < 0:
            continue
        owners = columns.lane_owners[columns.lane_starts[number] : columns.lane_starts[number + 1]]
        materials = columns.panel_materials[number]
        terms = columns.panel_terms[columns.panel_starts[number] : columns.panel_starts[number + 1]]
        first = 0 if above else owners[0]
        end = rows.owner_count if below else owners[-1] + 1
        if len(wanted_by_column):
            _find_wanted(wanted_by_column, owners, panel)
        passed = peaked = entered = 0
        for v in range(rows.label_starts[label], rows.label_starts[label + 1]):
            if not first <= rows.owners[v] < end:
                continue
            # Even a row that is not wanted moves the sweep on, or the last bits of the others would depend on it.
            passed, peaked, entered = _advance(panel, columns, terms, rows.sizes[v], passed, peaked, entered)
            if passed < entered and panel.is_row_wanted[rows.owners[v]]:
                material = rows.material_of[v]
                if panel.by_material_panel[material] != number:
                    panel.by_material_panel[material] = number
                    _compare_materials(rows.materials[material], materials, panel.by_material[material * PANEL :])
                _add_term(panel, rows, v)
        for row in range(first, end):
            if not panel.is_row_wanted[row]:
                continue
            totals, sums = products[row], panel.sums[row * PANEL :]
            for lane in range(len(owners)):
                totals[owners[lane]] += sums[lane]
            store(panel.sums, row * PANEL, zero_lanes(PANEL))
        for lane in range(PANEL):
            panel.present[lane] = 0
        for position in range(0, len(panel.lines), PANEL):
            store(panel.lines, position, zero_lanes(PANEL))


@inlined
def _find_wanted(by_column: Mask, owners: Unsigned, panel: _Panel) -> None:
    is_row_wanted = panel.is_row_wanted
    for row in range(len(is_row_wanted)):
        is_row_wanted[row] = False
    for lane, owner in enumerate(owners):
        column, some = by_column[owner], False
        for row in range(len(is_row_wanted)):
            is_row_wanted[row] |= column[row]
            some |= column[row]
        panel.is_lane_wanted[lane] = some


@inlined
def _advance(
    panel: _Panel, columns: Table, terms: Indices, size: float, passed: int, peaked: int, entered: int
) -> tuple[int, int, int]:
    """Move the sweep on to this size. Of the terms, those up to `passed` are then ABSENT for good, those up to
    `peaked` are FALLING, and those up to `entered` are RISING."""
    while True:
        if passed < len(terms) and size - columns.sizes[terms[passed]] >= 1:
            term, slope = terms[passed], ABSENT
            passed += 1
            peaked, entered = max(peaked, passed), max(entered, passed)
        elif peaked < len(terms) and columns.sizes[terms[peaked]] <= size:
            term, slope = terms[peaked], FALLING
            peaked += 1
            entered = max(entered, peaked)
        elif entered < len(terms) and columns.sizes[terms[entered]] - size < 1:
            term, slope = terms[entered], RISING
            entered += 1
        else:
            return passed, peaked, entered
        if slope != panel.slopes[term] and panel.is_lane_wanted[columns.lane_of[term]]:
            _turn(panel, columns, term, slope)


@inlined
def _turn(panel: _Panel, columns: Table, term: int, slope: int) -> None:
    """Change the term's part in its lane to M (1 + slope (t - size)), or to nothing."""
    lane, lines, before = columns.lane_of[term], panel.lines, panel.slopes[term]
    if panel.present[lane] == 0:
        panel.origins[lane] = columns.sizes[term]
    arrival, turn = abs(slope) - abs(before), slope - before
    panel.present[lane] += arrival
    panel.slopes[term] = slope
    if panel.present[lane] == 0:
        # Subtracting would leave rounding behind, where the score should be exactly 0.
        for position in range(lane, len(lines), PANEL):
            lines[position] = 0.0
        return
    lift = arrival + turn * (panel.origins[lane] - columns.sizes[term])
    position = lane
    for entry in range(columns.entry_starts[term], columns.entry_starts[term + 1]):
        if position >= len(lines):
            break
        lines[position] += lift * columns.values[entry]
        lines[position + PANEL] += turn * columns.values[entry]
        position += columns.steps[entry] * CELL


@inlined
def _compare_materials(material: Floats, lane_materials: Floats, similarities: Floats) -> None:
    ours, theirs = (material[0], material[1], material[2], material[3], material[4]), lane_materials
    for lane in range(lane_materials.shape[1]):
        other = theirs[0, lane], theirs[1, lane], theirs[2, lane], theirs[3, lane], theirs[4, lane]
        similarities[lane] = _decayed(_material_distance(ours, other))


@inlined
def _decayed(distance: float) -> float:
    """exp(-distance) to 13 figures, in a form that numba can vectorise: the 256th power of a short series."""
    small, series = min(distance, NEGLIGIBLE) / -256, 1.0
    for term in range(12, 0, -1):
        series = 1 + series * (small * (1 / term))
    for _ in range(8):
        series *= series
    return series if distance < NEGLIGIBLE else 0.0


@inlined
def _add_term(panel: _Panel, rows: Table, v: int) -> None:
    """Add <M_v, F(size_v)> k_material to the total of every lane."""
    start, end = rows.entry_starts[v], rows.entry_starts[v + 1]
    values, steps = rows.values[start:end], rows.steps[start:end]
    levels = slopes = zero_lanes(PANEL)
    position = 0
    for entry in range(len(values)):
        if position >= len(panel.lines):
            break
        levels += values[entry] * load(panel.lines, position, PANEL)
        slopes += values[entry] * load(panel.lines, position + PANEL, PANEL)
        position += steps[entry] * CELL
    products = levels + (rows.sizes[v] - load(panel.origins, 0, PANEL)) * slopes
    products = products * load(panel.by_material, rows.material_of[v] * PANEL, PANEL)
    store(panel.sums, rows.owners[v] * PANEL, load(panel.sums, rows.owners[v] * PANEL, PANEL) + products)
