"""An algorithm and a form: all that a score depends on besides the two structures."""

from collections.abc import Sequence
from typing import Any

from ienet import registry
from ienet.errors import IenetError, UsageError
from ienet.plugin import Algorithm, Form
from ienet.plugin.parameters import as_text
from ienet.scoring.chunk import Chunk, chunk_pairs, cut_into_chunks
from ienet.scoring.representation import Representation
from ienet.scoring.sketch import Sketch, represent_all
from ienet.structure import Structure

AlgorithmChoice = str | Algorithm | type[Algorithm]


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
        self, rows: Sequence[Representation], columns: Sequence[Representation] | None = None
    ) -> list[tuple[Chunk, Chunk]]:
        """The blocks that cover rows against columns or, without columns, against each other."""
        others = None if columns is None else cut_into_chunks(self.algorithm, columns)
        return list(chunk_pairs(cut_into_chunks(self.algorithm, rows), others))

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
