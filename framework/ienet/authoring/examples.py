"""Small models for the contract checks, smallest first, so that the first to fail is easy to read."""

from dataclasses import replace
from random import Random
from typing import Any

from ienet.model import Model, read_model

COUNT = 20
UNITS_IN_A_METRE = {"m": 1, "mm": 1000}
MATERIALS: tuple[dict[str, Any], ...] = (
    {"name": "metal", "type": {"name": "ferrousAlloy", "type": {"name": "steel"}}},
    {"name": "concrete"},
    {"name": "wood", "type": {"name": "oak"}},
)


def example_models(unit: str = "m") -> list[Model]:
    """The same models whatever the unit: single, isolated and grounded elements, loops, and separate pieces."""
    return [read_model(_document(Random(seed), seed, unit)) for seed in range(COUNT)]


def renamed(model: Model) -> Model:
    """The model with other names, which also sort in another order."""
    names = {element.name: f"part-{99 - place}" for place, element in enumerate(model.elements)}
    elements = (each._replace(name=names[each.name], sources=(names[each.name],)) for each in model.elements)
    relationships = (each._replace(members=tuple(map(names.__getitem__, each.members))) for each in model.relationships)
    return replace(model, elements=tuple(elements), relationships=tuple(relationships))


def reordered(model: Model) -> Model:
    """The model with its first element moved to the end, and its relationships reversed."""
    return replace(model, elements=model.elements[1:] + model.elements[:1], relationships=model.relationships[::-1])


def describe(model: Model) -> str:
    """The model on one line."""
    elements = (
        f"{each.name} ({each.context}{'' if each.volume is None else f', {each.volume:g} m3'})"
        for each in model.elements
    )
    relationships = (f"{'-'.join(each.members)} ({each.type})" for each in model.relationships)
    return f"{', '.join(elements)}; {', '.join(relationships) or 'no relationships'}"


def _document(random: Random, seed: int, unit: str) -> dict[str, Any]:
    count = 1 + seed // 3
    # Two in three keep to a slab bridge's types, so that a model trained on those can be checked too.
    contexts = ["deck", "column"] if seed % 3 else ["beam", "cable", "deck"]
    materials = random.sample(MATERIALS, 1 + seed % 2)
    elements = [
        _element(random, f"e{n}", random.choice(contexts), random.choice(materials), unit) for n in range(count)
    ]
    pairs = {(random.randrange(later), later) for later in range(1, count) for _ in range(2) if random.random() < 0.6}
    relationships = []
    for low, high in sorted(pairs):
        alike = all(elements[low][aspect] == elements[high][aspect] for aspect in ("contextual", "material"))
        nature = {"name": "static", "nature": {"name": random.choice(["bolted", "welded"])}}
        kind = {"type": "perfect"} if alike and random.random() < 0.7 else {"type": "joint", "nature": nature}
        relationships.append(
            {"name": f"r{low}-{high}", "elements": [{"name": f"e{low}"}, {"name": f"e{high}"}], **kind}
        )
    for supported in random.sample(range(count), min(count, seed % 3)):
        members = [{"name": "g"}, {"name": f"e{supported}"}]
        relationships.append({"name": f"b{supported}", "type": "boundary", "elements": members})
    grounds = [{"name": "g", "type": "ground"}] if seed % 3 else []
    model = {"type": "grounded" if grounds else "free", "elements": elements + grounds, "relationships": relationships}
    return {"version": "1.4.1", "models": {"irreducibleElement": model}}


def _element(random: Random, name: str, context: str, material: dict[str, Any], unit: str) -> dict[str, Any]:
    millimetres = {"length": random.choice([1100, 7300]), "height": random.choice([300, 700]), "width": 900}
    dimensions = {
        side: {"axis": axis, "source": "nominal", "unit": unit, "value": value * UNITS_IN_A_METRE[unit] / 1000}
        for axis, (side, value) in zip("xyz", millimetres.items(), strict=True)
    }
    shape = {"name": "solid", "type": {"name": "translate", "type": {"name": "cuboid"}}}
    geometry = {"type": shape, "dimensions": dimensions}
    return {
        "name": name,
        "type": "regular",
        "contextual": {"type": context},
        "geometry": geometry,
        "material": {"type": material},
    }
