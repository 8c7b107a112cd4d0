"""A document's model, open for changes to how it is told."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count

from ienet.generators.pieces import Json
from ienet.model.model import GROUND

NAME_ROOM = 56
"""How much of a name is kept before a number, since names have at most 64 characters."""


@dataclass(slots=True)
class Attachment:
    """Where a relationship meets an element."""

    relationship: Json
    end: int
    station: float | None = None
    """The fraction of the element's length, where something other than coordinates has told it."""

    def move_to(self, name: str) -> None:
        """Have the relationship meet another element there."""
        ends = self.relationship["elements"]
        ends[self.end] = ends[self.end] | {"name": name}


class Telling:
    """Elements and relationships by name. The model that it starts from is left as it was."""

    def __init__(self, model: Json) -> None:
        self.elements: dict[str, Json] = {element["name"]: element for element in model["elements"]}
        self.relationships: dict[str, Json] = {}
        self.attachments: defaultdict[str, list[Attachment]] = defaultdict(list)
        self._model = model
        self._taken = set(self.elements)
        for relationship in model.get("relationships", ()):
            self.add(relationship)

    def model(self) -> Json:
        """The model as now told. It shares its unchanged parts with the one given."""
        model = self._model | {"elements": list(self.elements.values())}
        if self.relationships:
            model["relationships"] = list(self.relationships.values())
        elif self._model.get("relationships"):
            del model["relationships"]
        return model

    def add(self, written: Json) -> Json:
        """Add a copy of a relationship, and return the copy."""
        relationship = self.relationships[written["name"]] = written | {"elements": list(written["elements"])}
        self._taken.add(relationship["name"])
        for index, end in enumerate(relationship["elements"]):
            self.attachments[end["name"]].append(Attachment(relationship, index))
        return relationship

    def attached(self, name: str) -> list[Attachment]:
        """Where relationships meet an element."""
        return [found for found in self.attachments[name] if found.relationship["name"] in self.relationships]

    def fresh(self, stem: str) -> str:
        """A name that nothing has had."""
        name = next(name for number in count(1) if (name := f"{stem[:NAME_ROOM]}-{number}") not in self._taken)
        self._taken.add(name)
        return name

    def reground(self, *, is_shared: bool) -> None:
        """Give each boundary a ground of its own, or share as few as will do without repeating a relationship."""
        grounds = {name: element for name, element in self.elements.items() if element["type"] == GROUND}
        used: list[str] = []
        supports, kept = Counter[str](), set()
        for relationship in self.relationships.values():
            if relationship["type"] != "boundary":
                continue
            names = [end["name"] for end in relationship["elements"]]
            side = int(names[1] in grounds)
            ground, rank = names[side], supports[names[1 - side]]
            supports[names[1 - side]] += 1
            if is_shared and rank < len(used):
                name = used[rank]
                if ground not in kept:
                    self.elements.pop(ground, None)
            else:
                name = self.fresh(ground) if ground in kept else ground
                self.elements[name] = grounds[ground] | {"name": name}
                kept.add(name)
                used.append(name)
            Attachment(relationship, side).move_to(name)
