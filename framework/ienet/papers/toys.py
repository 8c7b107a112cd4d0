"""The first paper's experiments on its toy structures."""

from dataclasses import replace
from itertools import combinations

import ienet
from ienet.papers.charts import graph_panel
from ienet.papers.scores import KERNELS, NOTICEABLE, Cast, Scores, ladder_scores, listed
from ienet.papers.section import Basis, Finding, Panel, Section, share
from ienet.papers.toy_models import AEROPLANES, BRIDGES, GEOMETRY_OF_SHAPE, TURBINE, AuthorsToys

SHAPES = "geometry"
"""The paper's toy elements are typed by shape, not by what they are for."""
STAND_INS = (
    "Bridges 1 and 2 have the graphs of the paper's tables 1 and 2, and Bridge 3 continues their pattern. "
    "The turbine, the airliner (Aeroplane 1) and the light aeroplane (Aeroplane 2) are generated."
)


def toy_shapes(stand_ins: Cast, authors: AuthorsToys | None) -> Section:
    """Common subgraphs and WL, which need only the graphs and their shapes."""
    toys = authors.structures if authors else stand_ins
    jaccard = Scores.of(toys, "mcs", labels="none")
    bare, typed = (Scores.of(toys, "wl", preset="paper", labels=labels) for labels in ("none", SHAPES))
    alike, unlike = (AEROPLANES, (BRIDGES[1], BRIDGES[2])), (BRIDGES[0], AEROPLANES[0])
    bridges, mixed = (BRIDGES[0], BRIDGES[2]), (TURBINE, BRIDGES[1])
    partner = typed.ranked(TURBINE)[0]
    falls = [typed[pair] < bare[pair] + NOTICEABLE for pair in typed.pairs]

    findings = [
        _common_sizes(jaccard, authors),
        Finding(
            "By the Jaccard index the aeroplanes are close, as are Bridges 2 and 3, while Bridge 1 is far from "
            "Aeroplane 1 (figure 4).",
            f"The pairs score {listed([f'{jaccard[pair]:.3f}' for pair in (*alike, unlike)])}; close means above 0.5.",
            [*(jaccard[pair] > 0.5 for pair in alike), jaccard[unlike] <= 0.5],
        ),
        Finding(
            "The Jaccard index puts the turbine closer to Bridge 2 than Bridge 1 is to Bridge 3 (figure 4).",
            f"{jaccard[mixed]:.3f} against {jaccard[bridges]:.3f}.",
            [jaccard[mixed] > jaccard[bridges]],
        ),
        typed.grouping("With shapes as labels, WL groups the three bridges (figure 6a).", BRIDGES),
        Finding(
            "WL finds the turbine like Aeroplane 2, both being mostly beams (figure 6a).",
            f"The turbine's best match is {partner}, at {typed[TURBINE, partner]:.3f}.",
            [partner == AEROPLANES[1]],
        ),
        Finding(
            "Adding shapes to the topology moves structures apart (figure 6b).",
            f"The WL similarity falls, or stays within {NOTICEABLE}, for {share(falls)} pairs.",
            falls,
        ),
    ]
    setup = (
        "The graphs and shapes are read from the authors' file. It makes every element of a bridge a beam, where the "
        "paper's tables 1 and 2 tell decks from columns, so the scores with shapes need not equal figure 6."
        if authors
        else f"{STAND_INS} The authors' own graphs are used if the data folder holds them."
    )
    matrices = [
        jaccard.panel("Jaccard index, topology alone (figure 4a)"),
        typed.panel("WL with shapes (figure 6a)"),
    ]
    drawings = _drawings(toys)
    return Section(
        "Toy structures: topology and shapes",
        "figures 2 to 4 and 6",
        Basis.AUTHORS if authors else Basis.STAND_IN,
        setup,
        findings,
        [drawings[:3], drawings[3:], matrices],
    )


def toy_attributes(stand_ins: Cast) -> Section:
    """The kernels that also read materials and sizes."""
    walks, hops = (ladder_scores(stand_ins, kernel, SHAPES) for kernel in KERNELS)
    by_material, by_walk, by_hop = walks["+ materials"], walks["+ sizes"], hops["+ sizes"]
    light = AEROPLANES[1]
    falls = [by_walk[light, other] <= by_material[light, other] - NOTICEABLE for other in by_walk.ranked(light)]
    closest = [max(combinations(BRIDGES, 2), key=scores.__getitem__) for scores in (by_walk, by_hop)]

    findings = [
        by_material.grouping(
            "With materials, the random walk groups the bridges, and the aeroplanes (figure 7).", BRIDGES, AEROPLANES
        ),
        Finding(
            "Sizes move the light aeroplane away from all the others, the airliner included (figure 8).",
            f"Its random-walk score falls by {NOTICEABLE} or more with {share(falls)}. With the airliner it goes from "
            f"{by_material[AEROPLANES]:.4f} to {by_walk[AEROPLANES]:.4f}.",
            falls,
        ),
        by_hop.grouping("GraphHopper forms the same two groups (figure 10).", BRIDGES, AEROPLANES),
        Finding(
            "GraphHopper keeps the two aeroplanes further apart than the random walk does (figures 8 and 10).",
            f"They score {by_hop[AEROPLANES]:.3f} by GraphHopper and {by_walk[AEROPLANES]:.3f} by the random walk.",
            [by_hop[AEROPLANES] < by_walk[AEROPLANES]],
        ),
        Finding(
            "The closest bridges are 1 and 3 by the random walk, but 2 and 3 by GraphHopper (figures 8 and 10).",
            f"{listed(closest[0])} by the random walk; {listed(closest[1])} by GraphHopper.",
            [closest[0] == (BRIDGES[0], BRIDGES[2]), closest[1] == BRIDGES[1:]],
        ),
    ]
    return Section(
        "Toy structures: materials and sizes",
        "figures 7, 8 and 10",
        Basis.STAND_IN,
        f"Neither the paper nor the authors' file gives the toys' volumes or material properties. {STAND_INS} "
        "All dimensions are made up.",
        findings,
        [[by_walk.panel("Random walk (figure 8a)"), by_hop.panel("GraphHopper (figure 10a)")]],
    )


def _common_sizes(jaccard: Scores, authors: AuthorsToys | None) -> Finding:
    reported = "The authors' table of the sizes of the largest common subgraphs, which lies behind figure 4."
    if authors is None:
        return Finding(reported, "Checking it needs the authors' toy structures.")
    nodes = {name: len(toy.model.elements) for name, toy in authors.structures.items()}
    # The index is m / (a + b - m), solved here for m.
    equal = [
        round(jaccard[a, b] * (nodes[a] + nodes[b]) / (1 + jaccard[a, b])) == published
        for (a, b), published in authors.common_nodes.items()
    ]
    return Finding(reported, f"mcs finds exactly the same size for {share(equal)} pairs.", equal)


def _drawings(toys: Cast) -> list[Panel]:
    shape_of = {path: shape for shape, path in GEOMETRY_OF_SHAPE.items()}
    graphs = {name: ienet.reduce(toy, "none").to_graph(SHAPES) for name, toy in toys.items()}
    return [
        graph_panel(name, replace(graph, labels=tuple(shape_of.get(label, label) for label in graph.labels)))
        for name, graph in graphs.items()
    ]
