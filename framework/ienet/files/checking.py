"""From a document to its entry."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import ienet_schema
from ienet.errors import UsageError
from ienet.files.json_text import Place, parse
from ienet.files.report import Entry
from ienet.plugin.reader import Refusal


def check_population(name: str | None) -> None:
    """Refuse a name that no document could be given as its population."""
    fewest, most = ienet_schema.MIN_POPULATION_LENGTH, ienet_schema.MAX_NAME_LENGTH
    if name is not None and not fewest <= len(name) <= most:
        raise UsageError(f"a population's name needs {fewest} to {most} characters, not {name!r}")


class Checker:
    """Checks documents, after moving them to the population that the user chose, if any."""

    def __init__(self, population: str | None, outline: bool) -> None:
        check_population(population)
        self.population = population
        self.outline = outline
        self.first_populations: dict[str, str] = {}

    def entry(self, source: str, document: Any, warnings: Sequence[str] = ()) -> Entry:
        """The document with its warnings, or its errors alone."""
        if self.population is not None and type(document) is dict and (clash := self._move(document)):
            return Entry(source, problems=(clash,))
        found = ienet_schema.check(document, outline=self.outline)
        problems = tuple(str(problem) for problem in found if not problem.warning)
        doubts = (*warnings, *(str(problem) for problem in found if problem.warning))
        return Entry(source, None if problems else document, problems, doubts)

    def checked(self, found: "Entry | Unparsed") -> Entry:
        """The entry, for which text is parsed and checked."""
        if isinstance(found, Entry):
            return found
        try:
            entry = self.entry(found.source, parse(found.text, found.start))
        except Refusal as refusal:
            # A fault that gives its own line needs only the file's name before it.
            entry = Entry(found.path if str(refusal).startswith("line ") else found.source, problems=(str(refusal),))
        return entry._replace(origin=found.origin)

    def _move(self, document: dict[str, Any]) -> str | None:
        """Put a document in the chosen population, or say why that would confuse two structures."""
        own, name = document.get("population"), document.get("name")
        if isinstance(own, str) and isinstance(name, str):
            first = self.first_populations.setdefault(name, own)
            if first != own:
                return f"{own}/{name} and {first}/{name} cannot both become {self.population}/{name}; rename one"
        if own != self.population:
            document["population"] = self.population
            # The copy is a new document, and may be stored beside the one that it was exported from.
            document.pop("_id", None)
        return None


class Unparsed(NamedTuple):
    """The text of one JSON document."""

    source: str
    path: str
    text: bytes
    start: Place
    origin: int = 0
