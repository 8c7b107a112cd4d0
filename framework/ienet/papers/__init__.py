"""The experiments of the two papers that ienet implements, run again and set beside what the papers report."""

from ienet.papers.reproduction import Reproduction, reproduce
from ienet.papers.section import Basis, Finding, Section

__all__ = ["Basis", "Finding", "Reproduction", "Section", "reproduce"]
