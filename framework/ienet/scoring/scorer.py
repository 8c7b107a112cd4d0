"""An algorithm and a form: all that a score depends on besides the two structures."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any

from ienet import registry
from ienet.errors import IenetError, UsageError
from ienet.plugin import Algorithm, Form
from ienet.plugin.parameters import as_text
from ienet.scoring.chunk import Chunk, cut_into_chunks
from ienet.scoring.representation import Representation
from ienet.scoring.sketch import Sketch, represent_all
from ienet.structure import Structure

AlgorithmChoice = str | Algorithm | type[Algorithm]

CHUNKS_FOR_EACH_THREAD = 4


class Scorer:
    """Turns structures into representations, and lists of those into the blocks to score."""

    def __init__(self, algorithm: Algorithm, form: str | Form | None = None) -> None:
        required = algorithm.required_form()
        self.algorithm = algorithm
        self.form = registry.form(form or required or registry.DEFAULT_FORM)
        self.reads = algorithm.reads()
        if required and self.form.name != required:
            raise UsageError(
                f"with these parameters {algorithm.name} scores only the form {required!r}, not {self.form.name!r}"
            )

    def sketch(self, structure: Structure) -> Sketch:
        """The structure, reduced, with its id in any error."""
        try:
            return Sketch.of(structure.model, self.form, self.reads)
        except IenetError as error:
            raise IenetError(f"{structure.id} {error}") from error

    def represent(self, structure: Structure) -> Representation:
        """The structure as the algorithm sees it, in canonical order."""
        return represent_all([self.sketch(structure)])[0].canonical()

    def chunk_pairs(
        self, rows: Sequence[Representation], columns: Sequence[Representation] | None = None, threads: int = 1
    ) -> list[tuple[Chunk, Chunk]]:
        """The blocks that cover rows against columns. Without columns: rows against rows, each pair one way round."""
        fewest = CHUNKS_FOR_EACH_THREAD * threads if threads > 1 else 1
        chunks = cut_into_chunks(self.algorithm, rows, fewest)
        if columns is not None:
            return list(product(chunks, cut_into_chunks(self.algorithm, columns, fewest)))
        # Each chunk first meets itself, so no thread waits for another to prepare one. Later chunks, which compare
        # gives the smaller graphs, are then the rows, as is faster for GraphHopper.
        return [*zip(chunks, chunks, strict=True), *((later, earlier) for earlier, later in combinations(chunks, 2))]

    def describe(self) -> dict[str, Any]:
        """The algorithm, version, parameters and form, as JSON values."""
        settings = self.algorithm.settings().items()
        plain = {
            name: value if isinstance(value, int | float | str | None) else as_text(value) for name, value in settings
        }
        return {
            "algorithm": self.algorithm.name,
            "version": self.algorithm.version,
            "parameters": plain,
            "form": self.form.name,
        }
