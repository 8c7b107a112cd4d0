"""Similarities looked up by the names that the papers use."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import ienet
from ienet.model.graph import Floats
from ienet.papers.section import Finding, Panel
from ienet.plots import heatmap
from ienet.structure import Structure

Cast = Mapping[str, Structure]
"""Structures by their names in the report."""

KERNELS = {"random-walk": "Random walk", "graphhopper": "GraphHopper"}
"""The kernels that read materials and sizes, with their titles."""
RUNGS = {
    "topology": {"labels": "none", "attributes": "none"},
    "+ types": {"attributes": "none"},
    "+ materials": {"attributes": "material"},
    "+ sizes": {"attributes": "material,size"},
}
ROUNDING = 1e-9
NOTICEABLE = 0.01
"""A score that changes by less than this has stayed."""


@dataclass(frozen=True)
class Scores:
    """Every named structure against every other."""

    names: list[str]
    similarity: Floats
    upper: Floats | None = None

    @classmethod
    def of(cls, cast: Cast, algorithm: str, form: str = "none", **parameters: Any) -> Self:
        """Compare the structures, by default as they are written."""
        result = ienet.compare(cast.values(), algorithm=algorithm, form=form, **parameters)
        return cls(list(cast), result.similarity, result.upper)

    def __getitem__(self, pair: tuple[str, str]) -> float:
        return float(self.similarity[self.names.index(pair[0]), self.names.index(pair[1])])

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each pair of different structures once."""
        return list(combinations(self.names, 2))

    def ranked(self, name: str) -> list[str]:
        """The other structures, the most similar first."""
        return sorted((other for other in self.names if other != name), key=lambda other: -self[name, other])

    def grouping(self, reported: str, *groups: Collection[str]) -> Finding:
        """Whether each group's members are all more like each other than like any outsider."""
        found, checks = [], []
        for group in groups:
            inside = min(self[pair] for pair in combinations(group, 2))
            outside = max(self[member, other] for member in group for other in self.names if other not in group)
            found.append(f"{listed(group)}: at least {inside:.3f} together, at most {outside:.3f} with others.")
            checks.append(inside > outside)
        return Finding(reported, " ".join(found), checks)

    def panel(self, caption: str) -> Panel:
        """A heatmap in the order of the names."""
        figure = heatmap(self.similarity, self.names, self.names, self.upper, cluster=False)
        figure["layout"]["height"] = 400
        return Panel(caption, figure)


def ladder_scores(cast: Cast, kernel: str, labels: str = "context") -> dict[str, Scores]:
    """The scores at each of the RUNGS, with the first paper's settings."""
    settings = {"preset": "paper", "labels": labels}
    return {rung: Scores.of(cast, kernel, **settings | reads) for rung, reads in RUNGS.items()}


def listed(names: Collection[str]) -> str:
    """Names as a sentence gives them."""
    *most, last = names or ["none"]
    return f"{', '.join(most)} and {last}" if most else last
