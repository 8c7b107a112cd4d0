"""The paper's rule for a piece in the middle of a member."""

from collections import defaultdict

from ienet.plugin import Model, Rule
from ienet_canonical.merging import alike, merge


class PerfectPerfect(Rule):
    """An element with only two perfect relationships, to elements like it, joins a neighbour (section 3.1.3)."""

    name = "perfect-perfect"

    def apply(self, model: Model) -> Model:
        """Remove each such element in the order written, giving it to its first unprotected neighbour."""
        elements = {element.name: element for element in model.elements}
        neighbours: defaultdict[str, list[str]] = defaultdict(list)
        otherwise_joined: set[str] = set()
        for relationship in model.relationships:
            if relationship.type == "perfect":
                first, second = relationship.members
                neighbours[first].append(second)
                neighbours[second].append(first)
            else:
                otherwise_joined.update(relationship.members)
        middles = {
            name: neighbours[name]
            for name, element in elements.items()
            if len(neighbours[name]) == 2
            and name not in otherwise_joined
            and not element.protected
            and all(alike(element, elements[other]) for other in neighbours[name])
        }

        heirs: dict[str, str] = {}
        for name, (first, second) in middles.items():
            if first == second or (elements[first].protected and elements[second].protected):
                continue
            heirs[name] = second if elements[first].protected else first
            for near, far in ((first, second), (second, first)):
                if near in middles:
                    middles[near][middles[near].index(name)] = far

        groups = {heir: [elements[heir]] for heir in heirs.values() if heir not in heirs}
        # An heir that was removed in its turn was removed later, so going backwards finds its own heir settled.
        for name in reversed(heirs):
            heirs[name] = heirs.get(heirs[name], heirs[name])
            groups[heirs[name]].append(elements[name])
        return merge(model, groups, self.name)
