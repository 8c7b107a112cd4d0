"""Undoes an author's cuts: each straight, uniform member becomes one element."""

from collections.abc import Iterator
from itertools import pairwise

from ienet.generators.pieces import Json, Stock, fused, place_of
from ienet.generators.telling import Attachment, Telling
from ienet.model.model import GROUND
from ienet.model.placement import length_axis
from ienet.model.type_paths import geometry_path, nested_path
from ienet.model.units import METRES
from ienet.model.volume import volume


def fuse(telling: Telling) -> list[Stock]:
    """Fuse what can be fused. Returns the elements that can then be cut without changing the canonical graph."""
    divisible: list[Stock] = []
    for names, splices in _members(telling):
        pieces = [telling.elements[name] for name in names]
        if splices and _depends_on_count(pieces):
            continue
        stocks = [stock for piece in pieces if (stock := Stock.of(piece))]
        if (
            splices
            and len(stocks) == len(names)
            and _is_plain_chain(telling, names, splices)
            and (one := fused(stocks))
        ):
            whole = one[0] | {"name": names[0]}
            _replace(telling, names, splices, whole, one[1])
            stocks = [Stock(whole, stocks[0].along, stocks[0].path)]
        divisible += stocks
    return divisible


def _members(telling: Telling) -> Iterator[tuple[list[str], set[str]]]:
    """Each set of elements held together by perfect relationships, from one end, and those relationships."""
    links: dict[str, list[tuple[str, str]]] = {
        name: [] for name, element in telling.elements.items() if element["type"] != GROUND
    }
    for splice, relationship in telling.relationships.items():
        if relationship["type"] == "perfect":
            first, second = (end["name"] for end in relationship["elements"])
            links[first].append((second, splice))
            links[second].append((first, splice))
    seen: set[str] = set()
    for start in sorted(links, key=lambda name: len(links[name]) > 1):
        if start not in seen:
            seen.add(start)
            names = [start]
            for name in names:
                reached = [other for other in dict(links[name]) if other not in seen]
                seen.update(reached)
                names += reached
            yield names, {splice for name in names for _, splice in links[name]}


def _depends_on_count(pieces: list[Json]) -> bool:
    """Whether one more piece would tip the member's averages, which are plain where a volume is missing."""
    traits = [(piece.get("material"), "geometry" in piece and length_axis(piece)) for piece in pieces]
    geometries = (piece.get("geometry") for piece in pieces)
    return traits.count(traits[0]) < len(pieces) and not all(
        geometry and volume(geometry, geometry_path(geometry), METRES) for geometry in geometries
    )


def _is_plain_chain(telling: Telling, names: list[str], splices: set[str]) -> bool:
    """Whether the pieces follow one another and are joined to each other in no other way."""
    joined = {frozenset(end["name"] for end in telling.relationships[splice]["elements"]) for splice in splices}
    touching = [found.relationship["name"] for name in names for found in telling.attached(name)]
    others = [name for name in touching if name not in splices]
    return joined == set(map(frozenset, pairwise(names))) and len(others) == len(set(others))


def _replace(
    telling: Telling, names: list[str], splices: set[str], whole: Json, covered: list[tuple[float, float]]
) -> None:
    for splice in splices:
        del telling.relationships[splice]
    kept: dict[object, Attachment] = {}
    for name, (start, end) in zip(names, covered, strict=True):
        for found in telling.attached(name):
            found.move_to(whole["name"])
            if found.relationship["type"] == "boundary" and (start == 0 or end == 1):
                found.station = float(start > 0)
            if kept.setdefault(_substance(found.relationship), found) is not found:
                del telling.relationships[found.relationship["name"]]
    for name in names[1:]:
        del telling.elements[name]
    telling.elements[whole["name"]] = whole
    telling.attachments[whole["name"]] = list(kept.values())


def _substance(relationship: Json) -> object:
    """Equal for two joints that say the same thing, as when one was written for both sides of a cut."""
    if relationship["type"] != "joint":
        return relationship["name"]
    ends = sorted((end["name"], place_of(end)) for end in relationship["elements"])
    return nested_path(relationship["nature"], "nature"), *ends
