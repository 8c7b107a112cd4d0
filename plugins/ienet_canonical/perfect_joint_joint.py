"""The paper's rule for a joint that is stated on both sides of a cut."""

from collections import defaultdict
from dataclasses import replace

from ienet.plugin import Model, Move, Rule


class PerfectJointJoint(Rule):
    """A loop of three elements, made of one perfect relationship and two joints, loses a joint (section 3.1.2).

    The paper leaves open which. Here it is the one written later, so the result depends on how the model is written.
    """

    name = "perfect-joint-joint"

    def apply(self, model: Model) -> Model:
        """Open each such loop, taking the perfect relationships in the order written."""
        relationships = list(model.relationships)
        joints: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        for index, relationship in enumerate(relationships):
            if relationship.type == "joint":
                first, second = relationship.members
                joints[second][first] = joints[first].setdefault(second, [])
                joints[first][second].append(index)

        dropped: set[int] = set()
        moves = []
        for first, second in (each.members for each in model.relationships if each.type == "perfect"):
            fewer, more = sorted((joints[first], joints[second]), key=len)
            for third, indices in fewer.items():
                if indices and more.get(third):
                    earlier, later = sorted((indices, more[third]))
                    kept = relationships[earlier[0]]
                    sources = (*kept.sources, *(source for index in later for source in relationships[index].sources))
                    relationships[earlier[0]] = kept._replace(sources=sources)
                    moves.append(Move(self.name, "relationship", sources, kept.name))
                    dropped.update(later)
                    later.clear()
        if not dropped:
            return model
        remaining = tuple(relationship for index, relationship in enumerate(relationships) if index not in dropped)
        return replace(model, relationships=remaining, moves=(*model.moves, *moves))
