"""A validated IE model, with its identity and its source document."""

import pickle
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import ienet_schema
from ienet.collector import collector_paused
from ienet.display import Displayed, html_table, html_text
from ienet.errors import IenetError
from ienet.model.from_document import read_model
from ienet.model.model import GROUND, Model
from ienet.model.reads import Reads
from ienet.model.to_graph import to_graph


@dataclass(frozen=True, slots=True, eq=False)
class Structure(Displayed):
    """An immutable, validated IE model, identified as ``population/name``."""

    population: str
    name: str
    timestamp: int
    model: Model = field(repr=False)
    source: str | None = field(repr=False)
    """Where the document was read from, if from a file."""
    _frozen_document: bytes = field(repr=False)
    description: str | None = field(repr=False)

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> Self:
        """Check a PBSHM document, which may be an outline, and make it a structure."""
        errors = [str(problem) for problem in ienet_schema.check(document, outline=True) if not problem.warning]
        if errors:
            raise IenetError("\n".join(errors))
        if not ienet_schema.is_model(document):
            raise IenetError("the document holds no IE model: it has no models.irreducibleElement")
        return cls.from_checked(document)

    @classmethod
    def from_checked(
        cls, document: Mapping[str, Any], *, source: str | None = None, protected: Iterable[str] = ()
    ) -> Self:
        """The structure of a document that has passed ``ienet_schema.check``."""
        # As bytes the document cannot be changed, and takes a tenth of the memory. These bytes never leave the object.
        frozen = pickle.dumps(document, pickle.HIGHEST_PROTOCOL)
        model = read_model(document).protecting(protected)
        identity = document["population"], document["name"], int(document["timestamp"])
        description = text if isinstance(text := document.get("description"), str) else None
        return cls(*identity, model, source, frozen, description)

    @property
    def id(self) -> str:
        """``population/name``."""
        return f"{self.population}/{self.name}"

    @property
    def document(self) -> dict[str, Any]:
        """A fresh copy of the source document, as it was submitted."""
        with collector_paused():
            document: dict[str, Any] = pickle.loads(self._frozen_document)
        return document

    @property
    def protected(self) -> tuple[str, ...]:
        """The elements that reduction must leave alone."""
        return tuple(element.name for element in self.model.elements if element.protected)

    def protecting(self, elements: Iterable[str]) -> Self:
        """This structure with the named elements protected too."""
        return replace(self, model=self.model.protecting(elements))

    def figures(self) -> list[dict[str, Any]]:
        """The structure in 3D, if any of it can be drawn, and its graph as written."""
        from ienet.plots import graph_view, solid_view

        solids = solid_view(self.document).figure
        return [*([solids] if solids["data"] else []), graph_view(to_graph(self.model, Reads()))]

    def _repr_html_(self) -> str:
        model = self.model
        kinds = Counter((element.context, element.geometry, element.material) for element in model.elements)
        rows = ((count, *kind) if kind[0] != GROUND else (count, GROUND) for kind, count in kinds.most_common())
        title = f"{self.id}: {len(model.elements):,} elements, {len(model.relationships):,} relationships"
        return html_text(title, bold=True) + html_table(["elements", "type", "geometry", "material"], rows, len(kinds))
