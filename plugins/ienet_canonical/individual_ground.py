"""The rule that no two boundaries share a ground."""

from collections import defaultdict
from dataclasses import replace

from ienet.plugin import GROUND, Element, Model, Move, Rule
from ienet_canonical.names import unused_names


class IndividualGround(Rule):
    """Each boundary relationship gets a ground element of its own."""

    name = "individual-ground"

    def apply(self, model: Model) -> Model:
        """Copy each shared ground once for every boundary after its first."""
        grounds = {element.name for element in model.elements if element.context == GROUND}
        standing = [
            (relationship.members[relationship.members[0] not in grounds], relationship.name)
            for relationship in model.relationships
            if relationship.type == "boundary"
        ]
        if len(dict(standing)) == len(standing):
            return model

        boundaries: defaultdict[str, list[str]] = defaultdict(list)
        for ground, boundary in sorted(standing):
            boundaries[ground].append(boundary)
        taken = {element.name for element in model.elements}
        own_ground: dict[str, str] = {}
        for ground, names in boundaries.items():
            own_ground.update(zip(names[1:], unused_names(ground, taken, first=2), strict=False))

        elements: list[Element] = []
        moves = list(model.moves)
        for element in model.elements:
            elements.append(element)
            for boundary in boundaries.get(element.name, ())[1:]:
                elements.append(element._replace(name=own_ground[boundary]))
                moves.append(Move(self.name, "element", element.sources, own_ground[boundary]))
        relationships = [
            relationship._replace(
                members=tuple(
                    own_ground[relationship.name] if name in grounds else name for name in relationship.members
                )
            )
            if relationship.name in own_ground
            else relationship
            for relationship in model.relationships
        ]
        return replace(model, elements=tuple(elements), relationships=tuple(relationships), moves=tuple(moves))
