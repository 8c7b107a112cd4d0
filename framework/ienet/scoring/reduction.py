"""Reducing one structure, with the record of what each rule did."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ienet import registry
from ienet.display import Displayed, html_table, html_text
from ienet.model import Graph, Model, Move, Reads, to_graph
from ienet.plugin import Form
from ienet.scoring.inputs import StructureLike, as_structure
from ienet.structure import Structure


@dataclass(frozen=True, eq=False)
class Reduction(Displayed):
    """A structure in some form."""

    structure: Structure
    form: str
    model: Model = field(repr=False)

    @property
    def moves(self) -> tuple[Move, ...]:
        """Which rule moved which source element or relationship where."""
        return self.model.moves

    @property
    def graph(self) -> Graph:
        """The reduced graph, labelled by contextual type and with no other attribute."""
        return self.to_graph()

    def to_graph(
        self, labels: str = "context", *, joints: bool = False, material: bool = False, size: bool = False
    ) -> Graph:
        """The reduced graph with the chosen attributes."""
        return to_graph(self.model, Reads(labels, joints, material, size))

    @property
    def document(self) -> dict[str, Any]:
        """The reduced model as a PBSHM document."""
        from ienet.model.to_document import write_model

        return write_model(self.model, self.structure.document)

    def figures(self) -> list[dict[str, Any]]:
        """The reduced graph."""
        from ienet.plots import graph_view

        return [graph_view(self.graph)]

    def _repr_html_(self) -> str:
        counts = f"{len(self.structure.model.elements):,} elements become {len(self.model.elements):,}"
        rows = ((move.rule, move.kind, ", ".join(move.sources), move.target or "dropped") for move in self.moves)
        table = html_table(["rule", "kind", "from", "to"], rows, len(self.moves)) if self.moves else ""
        return html_text(f"{self.structure.id} in the form {self.form}: {counts}", bold=True) + table


def reduce(
    structure: StructureLike, form: str | Form = registry.DEFAULT_FORM, protect: Iterable[str] = ()
) -> Reduction:
    """Reduce a structure to a form, leaving the elements named in `protect` alone."""
    chosen = registry.form(form)
    source = as_structure(structure).protecting([protect] if isinstance(protect, str) else protect)
    return Reduction(source, chosen.name, chosen.reduce(source.model))
