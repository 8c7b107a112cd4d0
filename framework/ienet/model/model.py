"""An IE model as reduction rules see it: elements and relationships, in SI units, free of schema versions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from ienet.errors import unknown

Point = tuple[float, float, float]

MATERIAL_PROPERTIES = ("density", "tensile strength", "Young's modulus", "thermal expansion")
MaterialProperties = tuple[float | None, float | None, float | None, float | None]
"""The values of MATERIAL_PROPERTIES in kg/m^3, Pa, Pa and 1/K; None where missing."""

GROUND = "ground"
UNSPECIFIED = "unspecified"


class Element(NamedTuple):
    """One part of a structure, or a ground. Change it with ``_replace``."""

    name: str
    context: str
    """The contextual type, or GROUND."""
    sources: tuple[str, ...]
    """The names of the elements in the source document that this one stands for."""
    geometry: str = UNSPECIFIED
    """The type path, such as ``solid > beam > i-beam``."""
    material: str = UNSPECIFIED
    """The type path, such as ``metal > ferrousAlloy > steel``."""
    volume: float | None = None
    """In cubic metres, unless the model has ``unitless_lengths``."""
    properties: MaterialProperties = (None, None, None, None)
    length_axis: Point | None = None
    """The direction in space of the ``length`` dimension, as a unit vector."""
    protected: bool = False
    """Whether the Reality Model forbids merging or removing this element."""

    @property
    def is_ground(self) -> bool:
        """Whether this is a ground rather than a regular element."""
        return self.context == GROUND


class Relationship(NamedTuple):
    """What joins two or more elements. Change it with ``_replace``."""

    name: str
    type: str
    """``perfect``, ``joint``, ``connection`` or ``boundary``."""
    members: tuple[str, ...]
    """The names of the elements that it joins."""
    natures: tuple[str, ...]
    """For each member, a path such as ``static > bolted``; empty text where the type has no nature."""
    positions: tuple[Point | None, ...]
    """For each member, where it is joined."""
    sources: tuple[str, ...]
    """The names of the relationships in the source document that this one stands for."""


class Move(NamedTuple):
    """One thing that a rule did: it turned the `sources` into the `target`, or dropped them if that is None."""

    rule: str
    kind: str
    """``element`` or ``relationship``."""
    sources: tuple[str, ...]
    target: str | None


@dataclass(frozen=True, slots=True)
class Model:
    """An immutable IE model, with the record of how it was reduced. Change it with ``dataclasses.replace``."""

    elements: tuple[Element, ...]
    relationships: tuple[Relationship, ...]
    unitless_lengths: bool = False
    """Whether the volumes come from lengths in the unit ``other``."""
    moves: tuple[Move, ...] = ()
    undecided: frozenset[str] = frozenset()
    """The rules that might apply, had the model described more."""

    def protecting(self, names: Iterable[str]) -> Self:
        """This model with the named elements protected from reduction."""
        protected = set(names)
        if not protected:
            return self
        known = {element.name for element in self.elements}
        if absent := protected - known:
            raise unknown("element", min(absent), known)
        marked = (
            element._replace(protected=True) if element.name in protected else element for element in self.elements
        )
        return replace(self, elements=tuple(marked))
