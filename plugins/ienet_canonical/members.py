"""The rule that the pieces of a member are one element."""

from ienet.plugin import Model, Rule
from ienet_canonical.grouping import joined_up
from ienet_canonical.merging import alike, merge


class Members(Rule):
    """Like elements joined by perfect relationships become one element, whether in chains, branches or rings."""

    name = "members"

    def apply(self, model: Model) -> Model:
        """Merge each member's pieces under the alphabetically first of their names."""
        pairs = [relationship.members for relationship in model.relationships if relationship.type == "perfect"]
        if not pairs:
            return model
        free = {element.name: element for element in model.elements if not element.protected}
        members = joined_up(
            (first, second)
            for first, second in pairs
            if first in free and second in free and alike(free[first], free[second])
        )
        return merge(model, {min(names): [free[name] for name in names] for names in members}, self.name)
