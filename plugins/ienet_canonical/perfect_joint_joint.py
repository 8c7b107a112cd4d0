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
        relationships = model.relationships
        joints: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        for index, relationship in enumerate(relationships):
            if relationship.type == "joint":
                first, second = relationship.members
                joints[second][first] = joints[first].setdefault(second, [])
                joints[first][second].append(index)

        kept_for: dict[int, int] = {}
        for first, second in (each.members for each in relationships if each.type == "perfect"):
            fewer, more = sorted((joints[first], joints[second]), key=len)
            for third, indices in fewer.items():
                if indices and more.get(third):
                    earlier, later = sorted((indices, more[third]))
                    kept_for.update(dict.fromkeys(later, earlier[0]))
                    later.clear()
        if not kept_for:
            return model

        sources: dict[int, list[str]] = {}
        for index in sorted(kept_for):
            kept = kept_for[index] = kept_for.get(kept_for[index], kept_for[index])
            sources.setdefault(kept, list(relationships[kept].sources)).extend(relationships[index].sources)
        merged = {index: relationships[index]._replace(sources=tuple(names)) for index, names in sources.items()}
        remaining = tuple(merged.get(index, each) for index, each in enumerate(relationships) if index not in kept_for)
        moves = [Move(self.name, "relationship", joint.sources, joint.name) for joint in merged.values()]
        return replace(model, relationships=remaining, moves=(*model.moves, *moves))
