"""Comparing structures with each other, or with others."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from itertools import product
from typing import Any

import numpy as np

from ienet import registry
from ienet.errors import IenetError
from ienet.model.graph import Floats
from ienet.plugin import Form
from ienet.progress import Progress, silent
from ienet.scoring.block import Block
from ienet.scoring.chunk import Indices
from ienet.scoring.comparison import Comparison, Omission
from ienet.scoring.inputs import Structures, as_structures
from ienet.scoring.representation import Coverage, Representation
from ienet.scoring.scorer import AlgorithmChoice, Scorer
from ienet.scoring.threads import score_on_threads
from ienet.structure import Structure

CELLS_AT_ONCE = 2**20


def compare(
    structures: Structures,
    against: Structures | None = None,
    *,
    algorithm: AlgorithmChoice = registry.DEFAULT_ALGORITHM,
    form: str | Form | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **parameters: Any,
) -> Comparison:
    """Score every structure against every other, or against every one of `against`.

    `algorithm` is a name or an Algorithm, and further keywords are its parameters. `form` defaults to ``canonical``,
    or to the form that the algorithm was trained on. A pair that cannot be scored raises IenetError, naming the pair.
    """
    scorer = Scorer(registry.algorithm(algorithm, **parameters), form)
    rows = _Side(scorer, as_structures(structures), progress)
    columns = rows if against is None else _Side(scorer, as_structures(against), progress)
    layers = [np.empty((len(rows.ids), len(columns.ids))) for _ in range(1 + scorer.algorithm.bounded)]

    pairs = scorer.chunk_pairs(rows.distinct, None if against is None else columns.distinct)
    done, total = 0, sum(len(left.members) * len(right.members) for left, right in pairs)
    progress("scoring", done, total)
    with closing(score_on_threads(pairs, threads)) as blocks:
        for (left, right), block in zip(pairs, blocks, strict=True):
            _raise_first_failure(block, rows, columns)
            row_places, column_places = rows.places(block.rows), columns.places(block.columns)
            for layer, scores in zip(layers, (block.similarity, block.upper), strict=False):
                assert scores is not None
                _write(layer, scores, row_places, column_places)
                if against is None and left is not right:
                    _write(layer, scores.T, column_places, row_places)
            done += block.similarity.size
            progress("scoring", done, total)

    omissions = [
        Omission(aspects, row_ids, column_ids)
        for (left_coverage, row_ids), (right_coverage, column_ids) in product(rows.by_coverage(), columns.by_coverage())
        if (aspects := left_coverage.left_out(right_coverage, scorer.reads))
    ]
    upper = layers[1] if scorer.algorithm.bounded else None
    return Comparison(rows.ids, columns.ids, layers[0], upper, omissions, scorer.describe())


def represent(scorer: Scorer, structure: Structure) -> Representation:
    """The structure as the scorer sees it, with its id in any error."""
    try:
        return scorer.represent(structure.model)
    except IenetError as error:
        raise IenetError(f"{structure.id} {error}") from error


class _Side:
    """The rows or the columns: their distinct representations, and the structures behind each."""

    def __init__(self, scorer: Scorer, structures: Sequence[Structure], progress: Progress) -> None:
        self.ids = [structure.id for structure in structures]
        distinct: dict[str | int, tuple[Representation, list[int]]] = {}
        merge = scorer.algorithm.merge_identical
        for place, structure in enumerate(structures):
            representation = represent(scorer, structure)
            if merge:
                representation = representation.canonical()
            distinct.setdefault(representation.key if merge else place, (representation, []))[1].append(place)
            progress("reducing", place + 1, len(structures))
        # Blocks of graphs of like size waste the least on padding.
        groups = sorted(distinct.values(), key=lambda group: len(group[0].graph)) if merge else list(distinct.values())
        self.distinct = [representation for representation, _ in groups]
        self.members = [members for _, members in groups]

    def places(self, indices: Indices) -> tuple[Indices, Indices]:
        """For the structures behind these graphs: their places in the result, ascending, and in the block."""
        groups = [self.members[index] for index in indices.tolist()]
        places = np.array([place for group in groups for place in group])
        order = np.argsort(places)
        return places[order], np.repeat(np.arange(len(groups)), list(map(len, groups)))[order]

    def by_coverage(self) -> list[tuple[Coverage, list[str]]]:
        places: defaultdict[Coverage, list[int]] = defaultdict(list)
        for representation, members in zip(self.distinct, self.members, strict=True):
            places[representation.coverage] += members
        return [(coverage, [self.ids[place] for place in sorted(group)]) for coverage, group in places.items()]


def _write(matrix: Floats, scores: Floats, rows: tuple[Indices, Indices], columns: tuple[Indices, Indices]) -> None:
    (row_places, row_sources), (column_places, column_sources) = rows, columns
    if _is_plain_run(*rows) and _is_plain_run(*columns):
        matrix[row_places[0] : row_places[-1] + 1, column_places[0] : column_places[-1] + 1] = scores
        return
    # A few graphs can stand for thousands of structures, so their scores are spread a band at a time.
    band = max(1, CELLS_AT_ONCE // len(column_places))
    for start in range(0, len(row_places), band):
        part = slice(start, start + band)
        matrix[row_places[part, None], column_places] = scores[row_sources[part]].take(column_sources, axis=1)


def _is_plain_run(places: Indices, sources: Indices) -> bool:
    steps = np.arange(len(places))
    return np.array_equal(sources, steps) and np.array_equal(places, places[0] + steps)


def _raise_first_failure(block: Block, rows: _Side, columns: _Side) -> None:
    if block.failures:
        # A graph that fails against itself is the one to blame for its other failures.
        row, column = min(block.failures, key=lambda pair: (block.rows[pair[0]] != block.columns[pair[1]], pair))
        a, b = rows.ids[rows.members[block.rows[row]][0]], columns.ids[columns.members[block.columns[column]][0]]
        raise IenetError(f"cannot score {a if a == b else f'{a} against {b}'}: {block.failures[row, column]}")
