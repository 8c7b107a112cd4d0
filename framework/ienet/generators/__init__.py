"""Seeded, made-up structures, and other tellings of any structure."""

from ienet.generators.documents import generate
from ienet.generators.kinds import KINDS
from ienet.generators.populations import mixed_population, seven_bridges
from ienet.generators.retelling import retell, reword
from ienet.generators.writing import write

__all__ = ["KINDS", "generate", "mixed_population", "retell", "reword", "seven_bridges", "write"]
