"""Putting the scores of distinct graphs together as a matrix of structures, with no second copy."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ienet.model.graph import Floats
from ienet.scoring.chunk import Indices
from ienet.scoring.side import Side

CELLS_AT_ONCE = 2**16


class ScoreMatrix:
    """At first a graph has the row of its first structure and the column of its index, since runs copy fastest."""

    def __init__(self, rows: Side, columns: Side) -> None:
        self._rows, self._columns = rows, columns
        self._values = np.empty((len(rows.ids), len(columns.ids)))

    def write(self, scores: Floats, rows: Indices, columns: Indices) -> None:
        """Take the scores of some graphs against others."""
        places = self._rows.first_of[rows]
        if columns[-1] - columns[0] == len(columns) - 1:
            self._values[places, columns[0] : columns[-1] + 1] = scores
        else:
            self._values[places[:, None], columns] = scores

    def finished(self, threads: int) -> Floats:
        """The matrix, once every structure has been given its own row and column."""
        values, graph_of = self._values, self._columns.graph_of
        sources = self._rows.first_of[self._rows.graph_of]
        is_first = sources == np.arange(len(sources))

        def put_columns_in_order(places: Indices) -> None:
            values[places] = values[places].take(graph_of, axis=1, mode="clip")

        def copy_from_first(places: Indices) -> None:
            values[places] = values[sources[places]]

        with ThreadPoolExecutor(threads) as pool:
            for step, chosen in ((put_columns_in_order, is_first), (copy_from_first, ~is_first)):
                places = np.flatnonzero(chosen)
                list(pool.map(step, np.array_split(places, 1 + len(places) * len(graph_of) // CELLS_AT_ONCE)))
        return values
