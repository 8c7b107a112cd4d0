"""The result of comparing structures."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ienet.atomic import replacing
from ienet.display import Displayed, html_table, html_text, score_text
from ienet.errors import UsageError
from ienet.model.graph import Floats
from ienet.model.reads import Reads
from ienet.scoring.representation import Coverage, LeftOut
from ienet.spreadsheet import matrix_lines

if TYPE_CHECKING:
    import pandas

FILE_TYPES = (".csv", ".npy", ".html")
BEST_MATCH_HEADERS = ("structure", "best match", "similarity", "left out")


class Omission(NamedTuple):
    """What was left out when any of these rows was compared with any of these columns."""

    aspects: LeftOut
    rows: list[str]
    columns: list[str]


def find_omissions(
    rows: Mapping[Coverage, list[str]], columns: Mapping[Coverage, list[str]], reads: Reads
) -> list[Omission]:
    """All that is left out between two sets of ids, each grouped by what its models describe."""
    return [
        Omission(aspects, rows[left], columns[right])
        for left, right in product(rows, columns)
        if (aspects := left.left_out(right, reads))
    ]


@dataclass(frozen=True, eq=False)
class Comparison(Displayed):
    """The similarity of every row structure to every column structure."""

    rows: list[str] = field(repr=False)
    columns: list[str] = field(repr=False)
    similarity: Floats
    upper: Floats | None = field(repr=False)
    """Proven upper bounds, from algorithms that give them; equal to the similarity where that is exact."""
    omissions: list[Omission] = field(repr=False)
    method: dict[str, Any]
    """The algorithm, version, parameters and form."""

    @property
    def unproven(self) -> int:
        """How many scores may be too low."""
        return 0 if self.upper is None else int(np.count_nonzero(self.upper > self.similarity))

    def left_out(self, row: str, column: str) -> LeftOut:
        """What this pair was not compared on, because the two models do not both describe it."""
        return next((each.aspects for each in self.omissions if row in each.rows and column in each.columns), ())

    def caveats(self) -> list[str]:
        """What a reader of these scores should know: what was left out, and whether any is unproven."""
        pairs: Counter[LeftOut] = Counter()
        for omission in self.omissions:
            pairs[omission.aspects] += len(omission.rows) * len(omission.columns)
        total = self.similarity.size
        caveats = [
            f"Left out of {count:,} of {total:,} scores, as not both models describe it: {', '.join(aspects)}."
            for aspects, count in pairs.items()
        ]
        if unproven := self.unproven:
            caveats.append(f"{unproven:,} of {total:,} scores are unproven: each may be as high as its bound.")
        return caveats

    def best_matches(self) -> Iterator[tuple[int, LeftOut]]:
        """For each row, the column of the most similar other structure, and what was left out of that pair.

        Knowing less raises a score, so the columns with the least left out come first.
        """
        if not self.columns:
            return
        ids = np.array(self.columns)
        omissions = [(each.aspects, set(each.rows), np.isin(ids, each.columns)) for each in self.omissions]
        places = {name: column for column, name in enumerate(self.columns)}
        for name, scores in zip(self.rows, self.similarity, strict=True):
            own = [(aspects, columns) for aspects, rows, columns in omissions if name in rows]
            merit = scores - sum(2.0 * len(aspects) * columns for aspects, columns in own)
            if name in places:
                merit[places[name]] = -np.inf
            best = int(merit.argmax())
            yield best, next((aspects for aspects, columns in own if columns[best]), ())

    def score_text(self, row: int, column: int) -> str:
        """One score for reading, with its upper bound if it is not proven."""
        return score_text(self.similarity[row, column], None if self.upper is None else self.upper[row, column])

    def best_match_lines(self) -> Iterator[tuple[str, str, str, str]]:
        """The best matches as text, under BEST_MATCH_HEADERS."""
        for row, (column, left_out) in enumerate(self.best_matches()):
            yield self.rows[row], self.columns[column], self.score_text(row, column), ", ".join(left_out)

    def to_json(self) -> dict[str, Any]:
        """The result as JSON values, but for the matrices, which stay arrays (orjson writes those directly)."""
        upper = {} if self.upper is None else {"upper": self.upper}
        omissions = [omission._asdict() for omission in self.omissions]
        matrix = {"rows": self.rows, "columns": self.columns, "similarity": self.similarity}
        return {**matrix, **upper, "left_out": omissions, **self.method}

    def to_pandas(self) -> "pandas.DataFrame":
        """The similarity as a data frame, where pandas is installed."""
        import pandas

        return pandas.DataFrame(self.similarity, index=self.rows, columns=self.columns)

    def figures(self) -> list[dict[str, Any]]:
        """A zoomable heatmap, ordered by cluster."""
        from ienet.plots import heatmap

        return [heatmap(self.similarity, self.rows, self.columns, upper=self.upper)]

    def _repr_html_(self) -> str:
        method = "{algorithm}, form {form}".format_map(self.method)
        title = f"{len(self.rows):,} x {len(self.columns):,} scores by {method}"
        table = html_table(BEST_MATCH_HEADERS, self.best_match_lines(), len(self.rows))
        return html_text(title, bold=True) + table + "".join(map(html_text, self.caveats()))

    def save(self, path: str | PathLike[str]) -> list[Path]:
        """Write a .csv, .npy or .html file, and return what was written.

        If any score is unproven, a matrix file gets a second one beside it, such as ``scores.upper.csv``.
        """
        target = Path(path)
        check_destination(target)
        if target.suffix.lower() == ".html":
            from ienet.plots import html_page

            page = html_page(f"Similarity by {self.method['algorithm']}", [*self.caveats(), *self.figures()])
            with replacing(target) as file:
                file.write(page.encode())
            return [target]
        matrices = {target: self.similarity}
        if self.upper is not None and self.unproven:
            matrices[target.with_suffix(f".upper{target.suffix}")] = self.upper
        for name, matrix in matrices.items():
            with replacing(name) as file:
                if name.suffix.lower() == ".npy":
                    np.save(file, matrix)
                else:
                    file.writelines(map(str.encode, matrix_lines(self.rows, self.columns, matrix)))
        return list(matrices)


def check_destination(path: str | PathLike[str]) -> None:
    """Refuse a path that a comparison could not be saved to, so that no work is done in vain."""
    if Path(path).suffix.lower() not in FILE_TYPES:
        raise UsageError(f"cannot write {str(path)!r}: the name must end in one of {', '.join(FILE_TYPES)}")
    if not Path(path).parent.is_dir():
        raise UsageError(f"cannot write {str(path)!r}: there is no folder {str(Path(path).parent)!r}")
