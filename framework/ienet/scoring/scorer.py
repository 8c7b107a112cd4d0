"""An algorithm and a form: all that a score depends on besides the two structures."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import Any

from ienet import registry
from ienet.errors import IenetError, UsageError, reason
from ienet.model import Model
from ienet.plugin import Algorithm, Form
from ienet.plugin.parameters import as_text
from ienet.scoring.chunk import Chunk, cut_into_chunks
from ienet.scoring.representation import Representation

AlgorithmChoice = str | Algorithm | type[Algorithm]


class Scorer:
    """Turns models into representations, and lists of those into the blocks to score."""

    def __init__(self, algorithm: Algorithm, form: str | Form | None = None) -> None:
        required = algorithm.required_form()
        self.algorithm = algorithm
        self.form = registry.form(form or required or registry.DEFAULT_FORM)
        self.reads = algorithm.reads()
        if required and self.form.name != required:
            raise UsageError(
                f"with these parameters {algorithm.name} scores only the form {required!r}, not {self.form.name!r}"
            )

    def represent(self, model: Model) -> Representation:
        """The model, reduced, as the algorithm sees it."""
        try:
            return Representation.of(model, self.form, self.reads)
        except Exception as error:
            raise IenetError(f"cannot be reduced to the form {self.form.name!r}: {reason(error)}") from error

    def chunk_pairs(
        self, rows: Sequence[Representation], columns: Sequence[Representation] | None = None
    ) -> list[tuple[Chunk, Chunk]]:
        """The blocks that cover rows against columns. Without columns: rows against rows, each pair one way round."""
        row_chunks = cut_into_chunks(self.algorithm, rows)
        if columns is None:
            return list(combinations_with_replacement(row_chunks, 2))
        return list(product(row_chunks, cut_into_chunks(self.algorithm, columns)))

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
