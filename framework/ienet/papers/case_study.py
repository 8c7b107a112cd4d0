"""The first paper's seven bridges, compared by each method."""

import time
from dataclasses import dataclass
from typing import Self

import ienet
from ienet.generators import seven_bridges
from ienet.papers.charts import graph_panel
from ienet.papers.scores import KERNELS, Cast, Scores, ladder_scores, listed
from ienet.papers.section import Basis, Finding, Section, Table
from ienet.structure import Structure

ARCH, STAYED, SUSPENSION = "Arch", "Cable-stayed", "Suspension"
SLABS = ("Beam and slab 1", "Beam and slab 2")
TRUSSES = ("Truss 1", "Truss 2")
PUBLISHED_DISTANCES = {
    TRUSSES: (2.45e-4, 5.7e-4),
    SLABS: (0.22, 0.28),
    (SUSPENSION, ARCH): (0.15, 0.78),
    (SUSPENSION, STAYED): (0.74, 0.9),
}
"""The values of figure 19 that the paper's text gives, in the order of KERNELS."""
NEAR = 0.1


@dataclass(frozen=True)
class CaseStudy:
    """Stand-ins for the seven bridges, with each kernel's scores at every rung."""

    bridges: Cast
    ladders: dict[str, dict[str, Scores]]

    @classmethod
    def generated(cls, seed: int) -> Self:
        """Generate the bridges and score them."""
        names = (ARCH, STAYED, *SLABS, *TRUSSES, SUSPENSION)
        bridges = dict(zip(names, map(Structure.from_checked, seven_bridges(seed)), strict=True))
        return cls(bridges, {kernel: ladder_scores(bridges, kernel) for kernel in KERNELS})

    def scores(self, kernel: str) -> Scores:
        """The scores with every attribute."""
        return self.ladders[kernel]["+ sizes"]


def seven_kinds(study: CaseStudy, budget: int) -> Section:
    """Both kernels and the Jaccard index, whose search takes at most `budget` steps a pair."""
    walks, hops = map(study.scores, KERNELS)
    mixed = STAYED, TRUSSES[0]
    nearest = [scores.ranked(SUSPENSION)[:2] for scores in (walks, hops)]
    values = [
        (f"{listed(pair)}, {title}", 1 - distance, study.scores(kernel)[pair])
        for pair, distances in PUBLISHED_DISTANCES.items()
        for (kernel, title), distance in zip(KERNELS.items(), distances, strict=True)
    ]
    near = [abs(published - ours) <= NEAR for _, published, ours in values]
    jaccard, speed = _timed_jaccard(study.bridges, budget)

    findings = [
        walks.grouping("The random walk groups bridges of like construction (figure 19a).", TRUSSES, SLABS),
        hops.grouping("So does GraphHopper (figure 19b).", TRUSSES, SLABS),
        Finding(
            "The random walk overrates the cable-stayed bridge against the trusses, putting it above the pair of "
            "beam-and-slab bridges. GraphHopper has these the right way round (figure 19).",
            f"Against Truss 1 it scores {walks[mixed]:.3f} by the random walk, where the pair has {walks[SLABS]:.3f}; "
            f"by GraphHopper {hops[mixed]:.3f}, where the pair has {hops[SLABS]:.3f}.",
            [walks[mixed] > walks[SLABS], hops[mixed] < hops[SLABS]],
        ),
        Finding(
            "By both kernels the suspension bridge is most like the arch, then the cable-stayed bridge (figure 19).",
            f"{', then '.join(nearest[0])} by the random walk; {', then '.join(nearest[1])} by GraphHopper.",
            [order == [ARCH, STAYED] for order in nearest],
        ),
        Finding(
            f"The text gives {len(values)} of the scores in figure 19.",
            f"{sum(near)} of ours lie within {NEAR} of them; the table below has them all.",
            near,
        ),
        jaccard.grouping("The Jaccard index also follows engineering judgement (figure 24).", TRUSSES, SLABS),
        speed,
    ]
    rows = [[name, f"{published:.4f}", f"{ours:.4f}"] for name, published, ours in values]
    drawings = {name: graph_panel(name, ienet.reduce(bridge, "none").graph) for name, bridge in study.bridges.items()}
    defaults = Scores.of(study.bridges, "graphhopper", "canonical")
    return Section(
        "Seven bridges",
        "figures 11, 19 and 24, tables 4 to 6",
        Basis.STAND_IN,
        "The real bridges' dimensions are confidential. These are generated, with the element counts of table 4, the "
        "materials of table 5 and the spans in the text; their joints and sections are made up. They can show "
        "whether the paper's patterns carry over to similar bridges, not whether its numbers are right.",
        findings,
        [
            *([drawings[name] for name in row] for row in ((ARCH, STAYED, SUSPENSION), SLABS, TRUSSES)),
            [walks.panel("Random walk (figure 19a)"), hops.panel("GraphHopper (figure 19b)")],
            [
                jaccard.panel("Jaccard index with types (figure 24)"),
                defaults.panel("For comparison, ienet's defaults: GraphHopper on the canonical form"),
            ],
            Table("Similarities in the paper's text", [["pair and kernel", "real bridges", "stand-ins"], *rows]),
        ],
    )


def _timed_jaccard(bridges: Cast, budget: int) -> tuple[Scores, Finding]:
    def timed(algorithm: str, **parameters: object) -> tuple[Scores, float]:
        started = time.perf_counter()
        return Scores.of(bridges, algorithm, "none", **parameters), time.perf_counter() - started

    (jaccard, searching), (_, hopping) = timed("mcs", budget=budget), timed("graphhopper", preset="paper")
    assert jaccard.upper is not None
    proven = len(jaccard.pairs) - int((jaccard.upper > jaccard.similarity).sum()) // 2
    return jaccard, Finding(
        "Kernels are faster: they take seconds, and common subgraphs about a hundred hours (table 6).",
        f"GraphHopper took {hopping:.2g} s. In {searching:.2g} s, mcs proved {proven} of the {len(jaccard.pairs)} "
        "pairs; a pair that it does not prove gets bounds.",
        [hopping < searching],
    )
