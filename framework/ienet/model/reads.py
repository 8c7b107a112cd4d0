"""What an algorithm reads of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ienet.errors import unknown

SIZE = "size"
MATERIAL = "material"


@dataclass(frozen=True)
class Reads:
    """The attributes that an algorithm reads. Its graphs hold nothing else."""

    labels: str = "context"
    """``context``, ``geometry``, ``material``, several of them joined by commas, or ``none``."""
    joints: bool = False
    material: bool = False
    size: bool = False


@cache
def normal_labels(text: str) -> str:
    """A choice of labels in its one normal spelling, such as ``context,material``."""
    return _normal_choice(text, "label", ("context", "geometry", "material"))


def normal_attributes(text: str) -> str:
    """A choice of numbers in its one normal spelling: ``material``, ``size``, ``material,size`` or ``none``."""
    return _normal_choice(text, "attribute", (MATERIAL, SIZE))


def _normal_choice(text: str, kind: str, choices: Sequence[str]) -> str:
    parts = {part.strip().lower() for part in text.split(",")}
    if parts == {"none"}:
        return "none"
    if strays := parts.difference(choices):
        raise unknown(kind, min(strays), choices if len(parts) > 1 else (*choices, "none"))
    return ",".join(choice for choice in choices if choice in parts)
