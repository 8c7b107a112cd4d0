"""From searches between connected pieces to the common size of whole graphs."""

from typing import NamedTuple

import numpy as np

from ienet.plugin import Floats
from ienet_mcs.packing import Records
from ienet_mcs.pieces import Indices, Piece, Pieces
from ienet_mcs.state import State, allocate
from ienet_mcs.strategy import JOB, solve_jobs


class Pairing(NamedTuple):
    """The best one-to-one pairing found for two graphs' pieces."""

    pairs: list[tuple[Piece, Piece, int]]
    """Two pieces, and the steps that their search was allowed."""
    found: int
    most: int


def common_sizes(rows: Pieces, columns: Pieces, budget: int) -> Floats:
    """Two matrices of node counts: the largest common subgraphs found, and the largest that there can be."""
    wanted = np.ones((len(rows.sizes), len(columns.sizes)), dtype=bool)
    if rows is columns:
        wanted = np.triu(wanted)
    sizes = np.zeros((2, *wanted.shape))
    whole = wanted & rows.is_whole[:, None] & columns.is_whole
    whole_rows, whole_columns = np.nonzero(whole)
    jobs = _jobs(rows.first_shapes[whole_rows], columns.first_shapes[whole_columns], budget)
    state = allocate(rows.packed, columns.packed)
    solve_jobs(state, rows.packed, columns.packed, jobs, False)
    sizes[:, whole] = jobs["found"], jobs["most"]
    for row, column in zip(*np.nonzero(wanted & ~whole), strict=True):
        sizes[:, row, column] = _pair_pieces(state, rows, row, columns, column, budget)[1:]
    return sizes


def matching(a: Pieces, b: Pieces, budget: int) -> tuple[list[tuple[int, int]], int]:
    """For two blocks of one graph: the node pairs that `common_sizes` counts, and the most that there can be."""
    state = allocate(a.packed, b.packed)
    pairing = _pair_pieces(state, a, 0, b, 0, budget)
    matches: list[tuple[int, int]] = []
    for left, right, allowance in pairing.pairs:
        # The state holds only the last search's match. Searches repeat exactly, so the chosen ones are run again.
        jobs = _jobs(np.array([left.shape]), np.array([right.shape]), allowance)
        solve_jobs(state, a.packed, b.packed, jobs, False)
        best = state.best[: jobs["found"][0]]
        matches += zip(left.nodes[best["left"]].tolist(), right.nodes[best["right"]].tolist(), strict=True)
    return matches, pairing.most


def _jobs(lefts: Indices, rights: Indices, allowances: Indices | int) -> Records:
    jobs = np.zeros(len(lefts), JOB)
    jobs["left"], jobs["right"], jobs["allowance"] = lefts, rights, allowances
    return jobs


def _pair_pieces(state: State, rows: Pieces, row: int, columns: Pieces, column: int, budget: int) -> Pairing:
    """Search every two distinct pieces on one budget, then solve the assignment problem for each bound."""
    from scipy.optimize import linear_sum_assignment

    lefts, rights = rows.of_graph[row], columns.of_graph[column]
    if rows.keys[row] == columns.keys[column]:
        size = int(rows.sizes[row])
        return Pairing([(left, right, budget) for left, right in zip(lefts, rights, strict=True)], size, size)
    # One way round for symmetry; with the fewer pieces as rows, the assignment needs no copy of its matrix.
    if (len(lefts), rows.keys[row]) > (len(rights), columns.keys[column]):
        pairs, found, most = _pair_pieces(state, columns, column, rows, row, budget)
        return Pairing([(left, right, allowance) for right, left, allowance in pairs], found, most)

    (left_shapes, left_places), (right_shapes, right_places) = _distinct(lefts), _distinct(rights)
    weights = np.outer(rows.packed.graphs["nodes"][left_shapes], columns.packed.graphs["nodes"][right_shapes])
    # Small pieces go first, and what they leave of their share passes on to the large ones.
    order = np.argsort(weights, axis=None, kind="stable")
    left_of_job, right_of_job = np.unravel_index(order, weights.shape)
    shares = (weights.ravel()[order] / weights.sum() * budget).astype(np.intp)
    jobs = _jobs(left_shapes[left_of_job], right_shapes[right_of_job], shares)
    solve_jobs(state, rows.packed, columns.packed, jobs, True)
    table = jobs[np.argsort(order)].reshape(weights.shape)

    def assign(field: str) -> tuple[Indices, Indices, Records]:
        left, right = linear_sum_assignment((-1.0 * table[field])[np.ix_(left_places, right_places)])
        return left, right, table[left_places[left], right_places[right]]

    chosen_lefts, chosen_rights, chosen = assign("found")
    hoped = chosen if np.array_equal(table["found"], table["most"]) else assign("most")[2]
    chosen_pairs = zip(chosen_lefts, chosen_rights, chosen["allowance"].tolist(), strict=True)
    pairs = [(lefts[left], rights[right], allowance) for left, right, allowance in chosen_pairs]
    return Pairing(pairs, int(chosen["found"].sum()), int(hoped["most"].sum()))


def _distinct(pieces: list[Piece]) -> tuple[Indices, Indices]:
    """The pieces' distinct shapes in order of appearance, and each piece's place among them."""
    places: dict[int, int] = {}
    place_of = [places.setdefault(piece.shape, len(places)) for piece in pieces]
    return np.array(list(places)), np.array(place_of)
