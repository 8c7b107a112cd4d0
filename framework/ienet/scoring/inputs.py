"""The ways in which a caller can hand over structures."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from ienet.errors import IenetError, UsageError
from ienet.structure import Structure

StructureLike = Structure | str | PathLike[str] | Mapping[str, Any]
"""A structure, a PBSHM document, or the path of a file, folder or archive."""
Structures = StructureLike | Iterable[StructureLike]


def as_structures(given: Structures) -> list[Structure]:
    """The structures that were given, directly or as documents or paths."""
    if isinstance(given, Structure):
        return [given]
    if isinstance(given, Mapping):
        return [Structure.from_document(given)]
    if isinstance(given, str | PathLike):
        from ienet.files import load

        return load(given)
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise UsageError(f"expected structures, documents or paths, not {type(given).__name__}")
    return [structure for item in given for structure in as_structures(item)]


def as_structure(given: StructureLike) -> Structure:
    """The one structure that was given."""
    structures = as_structures(given)
    if len(structures) != 1:
        raise IenetError(f"{given} holds {len(structures)} structures, where exactly one is needed")
    return structures[0]
