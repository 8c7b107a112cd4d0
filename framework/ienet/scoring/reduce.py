"""Reducing one structure, with the record of what each rule did."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ienet import registry
from ienet.model import Graph, Model, Move, Reads, Structure, to_graph
from ienet.plugin import Form
from ienet.scoring.inputs import StructureLike, as_structure


@dataclass(frozen=True, eq=False)
class Reduction:
    """A structure in some form."""

    structure: Structure
    form: str
    model: Model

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


def reduce(
    structure: StructureLike, form: str | Form = registry.DEFAULT_FORM, protect: Iterable[str] = ()
) -> Reduction:
    """Reduce a structure to a form, leaving the elements named in `protect` alone."""
    chosen = registry.form(form)
    source = as_structure(structure).protecting([protect] if isinstance(protect, str) else protect)
    return Reduction(source, chosen.name, chosen.reduce(source.model))
