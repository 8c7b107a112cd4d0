"""Other tellings of the same structure."""

from random import Random
from typing import Any

from ienet.generators.dividing import redivide
from ienet.generators.pieces import Json
from ienet.model import units

UNIT_FAMILIES = (units.METRES, units.RADIANS, units.KILOGRAMS_PER_CUBIC_METRE, units.PASCALS, units.PER_KELVIN)
KEPT_AS_WRITTEN = frozenset({"parameters", "environmental"})
"""The conditions of a material test, some of whose units the schema fixes."""


def retell(document: Json, rng: Random, *, reworded: bool = True) -> Json:
    """The document as another author might have written it. It has the same id and the same canonical graph.

    Members are merged or cut into pieces, with volumes conserved; a joint at a cut goes to either piece or to both;
    grounds are shared or separate; and the result is `reword`-ed, unless not `reworded`, which is twice as fast and
    shares unchanged parts with the document given. Outlines can be retold too.
    """
    retold = _with_model(document, redivide(document["models"]["irreducibleElement"], rng))
    return reword(retold, rng) if reworded else retold


def reword(document: Json, rng: Random) -> Json:
    """The document with its elements and relationships renamed and reordered, and its values in other units."""
    changes: dict[str, tuple[str, float]] = {}
    for family in UNIT_FAMILIES:
        chosen = rng.choice(list(family))
        changes |= {unit: (chosen, size / family[chosen]) for unit, size in family.items() if unit != chosen}
    model: Json = _converted(document["models"]["irreducibleElement"], changes)
    names = _renamed(model["elements"], "element", rng)
    relationships = model.get("relationships", [])
    _renamed(relationships, "relationship", rng)
    for relationship in relationships:
        rng.shuffle(relationship["elements"])
        for end in relationship["elements"]:
            end["name"] = names[end["name"]]
    return _with_model(document, model)


def _with_model(document: Json, model: Json) -> Json:
    return document | {"models": document["models"] | {"irreducibleElement": model}}


def _renamed(items: list[Json], stem: str, rng: Random) -> dict[str, str]:
    """Shuffle and rename the items in place. Returns the new name of each."""
    names = {item["name"]: f"{stem}-{number}" for number, item in enumerate(rng.sample(items, len(items)), 1)}
    rng.shuffle(items)
    for item in items:
        item["name"] = names[item["name"]]
    return names


def _converted(value: Any, changes: dict[str, tuple[str, float]]) -> Any:
    """A deep copy with the units changed."""
    if isinstance(value, list):
        return [_converted(item, changes) for item in value]
    if not isinstance(value, dict):
        return value
    copy = dict(value)
    for key, item in value.items():
        if type(item) is not str:
            copy[key] = _converted(item, {} if key in KEPT_AS_WRITTEN else changes)
    if isinstance(unit := copy.get("unit"), str) and unit in changes:
        copy["unit"], factor = changes[unit]
        for holder in copy["value"] if isinstance(copy.get("value"), list) else [copy]:
            for key in ("value", "minimum", "maximum"):
                if isinstance(holder, dict) and isinstance(holder.get(key), int | float):
                    holder[key] *= factor
    return copy
