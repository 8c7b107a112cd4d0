"""The first paper's worked example of the Weisfeiler-Lehman kernel."""

from typing import cast

import ienet
from ienet.papers.charts import graph_panel
from ienet.papers.scores import Scores
from ienet.papers.section import Basis, Finding, Section, Table
from ienet.papers.toy_models import toy_bridge
from ienet.plugin import Kernel

ITERATIONS = 3
PUBLISHED = {"k(G, H)": 26, "k(G, G)": 32, "k(H, H)": 72}
PUBLISHED_DISTANCE = 0.46


def wl_example() -> Section:
    """Bridge 1 against Bridge 2, one iteration at a time."""
    bridges = {"G": toy_bridge(1), "H": toy_bridge(2)}
    graphs = [ienet.reduce(bridge, "none").graph for bridge in bridges.values()]
    sums = []
    for iterations in range(ITERATIONS + 1):
        gram = cast(Kernel, ienet.algorithm("wl", iterations=iterations)).gram(graphs)
        sums.append([float(gram[0, 1]), float(gram[0, 0]), float(gram[1, 1])])
    found = dict(zip(PUBLISHED, sums[-1], strict=True))
    cosine = Scores.of(bridges, "wl", preset="paper", iterations=ITERATIONS)["G", "H"]
    tanimoto = Scores.of(bridges, "wl", iterations=ITERATIONS)["G", "H"]

    findings = [
        Finding(
            f"After {ITERATIONS} iterations, {', '.join(f'{name} = {value}' for name, value in PUBLISHED.items())}.",
            f"{', '.join(f'{name} = {value:g}' for name, value in found.items())}.",
            [found[name] == value for name, value in PUBLISHED.items()],
        ),
        Finding(
            f"The distance between the two bridges is {PUBLISHED_DISTANCE}.",
            f"The similarity is {cosine:.4f}, so the distance is {1 - cosine:.4f}. "
            f"With ienet's default normalisation the similarity is {tanimoto:.4f}.",
            [round(1 - cosine, 2) == PUBLISHED_DISTANCE],
        ),
    ]
    rows = [[str(iterations), *(f"{value:g}" for value in values)] for iterations, values in enumerate(sums)]
    return Section(
        "The Weisfeiler-Lehman example",
        "figure 5, tables 1 to 3",
        Basis.EXACT,
        "Both graphs are written from the neighbours and labels in the paper's tables 1 and 2, and scored by wl.",
        findings,
        [
            [graph_panel("G, Bridge 1", graphs[0]), graph_panel("H, Bridge 2", graphs[1])],
            Table("The kernel, summed up to each iteration", [["iteration", *PUBLISHED], *rows]),
        ],
    )
