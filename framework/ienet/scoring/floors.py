"""Which pairs of a block need scoring, for a reader who will keep only the best."""

from dataclasses import dataclass

from ienet.plugin import Floats, Mask
from ienet.scoring.chunk import Chunk


@dataclass(frozen=True)
class Floors:
    """For each row and each column, the similarity below which it has no use for a score.

    They may rise while the block waits for its turn.
    """

    rows: Floats
    columns: Floats

    def wanted(self, rows: Chunk, columns: Chunk) -> Mask | None:
        """The pairs whose ceilings may reach either floor. None if either chunk has no profiles."""
        if not ((right := columns.profiles()) and (left := rows.profiles())):
            return None
        ceilings = rows.algorithm.ceilings(left.rows, right.rows)
        # A ceiling of NaN rules nothing out.
        falls_short: Mask = (ceilings < self.rows[:, None]) & (ceilings < self.columns)
        return ~falls_short
