"""What came of reading: an entry for each document, and a report on them all."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

MOST_LINES_IN_AN_ERROR = 20


class Entry(NamedTuple):
    """A checked document, or the reasons why there is none."""

    source: str
    """The file, and the place in it if it holds several documents."""
    document: dict[str, Any] | None = None
    """None if the input was refused or passed over."""
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    undated: bool = False
    """Whether the timestamp is only the file's time, because the format carries none."""
    origin: int = 0
    """Equal for entries that came from the same one of the given paths."""

    @property
    def passed_over(self) -> bool:
        """Whether this stands for a file of no known format, such as a picture, in a folder or archive."""
        return self.document is None and not self.problems

    def emptied(self) -> "Entry":
        """The same verdict, without the document's contents."""
        return self if self.document is None else self._replace(document={})


class Finding(NamedTuple):
    """What is wrong or doubtful in one input."""

    source: str
    problems: tuple[str, ...]

    def lines(self) -> list[str]:
        """One line for each problem, starting with the source."""
        return [f"{self.source}: {problem}" for problem in self.problems]

    def to_json(self) -> dict[str, Any]:
        """The finding as plain values."""
        return {"source": self.source, "problems": list(self.problems)}


@dataclass
class Report:
    """How many documents were accepted, and what was wrong with the others."""

    accepted: int = 0
    refused: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    passed_over: int = 0
    """Files of no known format, and hidden ones."""

    def add(self, entry: Entry) -> None:
        """Count an entry as accepted, refused or passed over."""
        if entry.problems:
            self.refused.append(Finding(entry.source, entry.problems))
        elif entry.passed_over:
            self.passed_over += 1
        else:
            self.accepted += 1
        if entry.warnings:
            self.warnings.append(Finding(entry.source, entry.warnings))

    def refusals(self) -> str:
        """The problems as text, cut short if there are many."""
        lines = [line for finding in self.refused for line in finding.lines()]
        if (more := len(lines) - MOST_LINES_IN_AN_ERROR) > 0:
            lines[MOST_LINES_IN_AN_ERROR:] = [f"... and {more:,} more problems; `ienet validate` lists them all"]
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return {
            "accepted": self.accepted,
            "refused": [finding.to_json() for finding in self.refused],
            "warnings": [finding.to_json() for finding in self.warnings],
            "passed_over": self.passed_over,
        }
