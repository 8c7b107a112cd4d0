"""What each attribute, the constant c and a threshold do to the seven bridges' scores."""

from itertools import pairwise
from statistics import fmean

from ienet.papers.case_study import ARCH, SLABS, STAYED, SUSPENSION, TRUSSES, CaseStudy
from ienet.papers.charts import line_chart, pair_name, with_marker_line
from ienet.papers.scores import KERNELS, NOTICEABLE, RUNGS, Scores, listed
from ienet.papers.section import Basis, Finding, Panel, Section, Table, share

FEATURED = list(map(pair_name, [TRUSSES, SLABS, (STAYED, TRUSSES[0]), (ARCH, TRUSSES[0]), (ARCH, SUSPENSION)]))
PAPERS_C = 1000.0
C_VALUES = [10 ** (half / 2) for half in range(-4, 13)]
SETTLED = 0.05
THRESHOLD = 0.5


def attribute_ladder(study: CaseStudy) -> Section:
    """The scores as types, materials and sizes are added to the topology."""
    findings, panels, spreads = [], [], []
    for (kernel, title), part in zip(KERNELS.items(), "ab", strict=True):
        lines = _lines(list(study.ladders[kernel].values()))
        changes = [after - before for line in lines.values() for before, after in pairwise(line)]
        falls = [change < NOTICEABLE for change in changes]
        means = [fmean(rung) for rung in zip(*lines.values(), strict=True)]
        rise = "" if all(falls) else f" The largest rise is {max(changes):.3f}."
        findings.append(
            Finding(
                f"{title}: each further attribute moves structures apart (figure 20{part}).",
                f"The similarity falls, or stays within {NOTICEABLE}, in {share(falls)} steps.{rise} "
                f"Its mean at each rung is {listed([f'{mean:.3f}' for mean in means])}.",
                falls,
            )
        )
        spreads.append(1 - means[0])
        panels.append(Panel(f"{title} (figure 20{part})", line_chart(list(RUNGS), lines, FEATURED)))
    findings.append(
        Finding(
            "Topology alone counts for far less in the random walk than in GraphHopper: the toys' distances are at "
            "most 1e-7 by one and at least 0.01 by the other (figures 8b and 10b).",
            f"The bridges' mean distance is {spreads[0]:.3f} by the random walk, which depends on lambda, and "
            f"{spreads[1]:.3f} by GraphHopper; far less means under a tenth.",
            [spreads[0] < spreads[1] / 10],
        )
    )
    setup = "The generated bridges again, reading one more thing at each rung. Each line is a pair of bridges."
    return Section("The attribute ladder", "figure 20", Basis.STAND_IN, setup, findings, [panels])


def sweep_of_c(study: CaseStudy) -> Section:
    """The scores for values of the size kernel's constant."""
    findings, panels = [], []
    at = C_VALUES.index(PAPERS_C)
    for kernel, title in KERNELS.items():
        lines = _lines([Scores.of(study.bridges, kernel, preset="paper", c=c) for c in C_VALUES])
        settled = [max(line[at:]) - min(line[at:]) < SETTLED for line in lines.values()]
        without = _lines([study.ladders[kernel]["+ materials"]])
        effect = fmean(abs(line[at] - without[name][0]) for name, line in lines.items())
        findings.append(
            Finding(
                f"Most scores settle once c passes {PAPERS_C:,.0f}, so the paper takes that value (figure 21).",
                f"{title}: {share(settled)} pairs move by less than {SETTLED} from there on. At that c, leaving "
                f"sizes out altogether changes a score by {effect:.3f} on average.",
                [2 * sum(settled) > len(settled)],
            )
        )
        axis = {"type": "log", "dtick": 1, "exponentformat": "power", "title": {"text": "c, in cubic metres"}}
        panels.append(Panel(title, with_marker_line(line_chart(C_VALUES, lines, FEATURED, **axis), "x", PAPERS_C)))
    setup = (
        "Two elements of the generated bridges stop matching when their volumes differ by c. As c grows, every "
        "score must tend to the score without sizes, so a settled score is one in which sizes have stopped counting. "
        "That is why ienet compares ratios of volumes by default."
    )
    return Section("The sweep of c", "figure 21", Basis.STAND_IN, setup, findings, [panels])


def thresholds(study: CaseStudy) -> Section:
    """Which bridges a threshold accepts as sources for transfer."""
    ladder, scores = study.ladders["graphhopper"], study.scores("graphhopper")
    truss, slab = TRUSSES[0], SLABS[0]
    defaults = Scores.of(study.bridges, "graphhopper", "canonical")
    furthest = scores.ranked(slab)[-1]
    others = [other for other in scores.ranked(slab) if other != SLABS[1]]

    findings = [
        Finding(
            "For Truss 1 the cable-stayed bridge is a suitable source, and the arch is not (figure 23a).",
            f"They score {scores[truss, STAYED]:.3f} and {scores[truss, ARCH]:.3f}.",
            [scores[truss, STAYED] >= THRESHOLD, scores[truss, ARCH] < THRESHOLD],
        ),
        Finding(
            "For Beam and slab 1 the only suitable source is Beam and slab 2 (figure 23b).",
            f"That scores {scores[SLABS]:.3f}, and the best other, {others[0]}, {scores[slab, others[0]]:.3f}. "
            f"Suitable: {_suitable(scores, slab)}.",
            [scores[SLABS] >= THRESHOLD, scores[slab, others[0]] < THRESHOLD],
        ),
        Finding(
            "The worst source for Beam and slab 1 is the arch (figure 23b).",
            f"The worst is {furthest}, at {scores[slab, furthest]:.3f}.",
            [furthest == ARCH],
        ),
    ]
    panels = []
    for target, part in ((truss, "a"), (slab, "b")):
        lines = {other: [rung[target, other] for rung in ladder.values()] for other in scores.names if other != target}
        chart = with_marker_line(line_chart(list(RUNGS), lines, scores.names), "y", THRESHOLD)
        panels.append(Panel(f"Sources for {target} (figure 23{part})", chart))
    rows = [[target, _suitable(scores, target), _suitable(defaults, target)] for target in scores.names]
    return Section(
        "Thresholds for transfer",
        "figure 23",
        Basis.STAND_IN,
        f"A generated bridge is a suitable source if GraphHopper scores it at least {THRESHOLD} against the target.",
        findings,
        [panels, Table("Suitable sources", [["target", "the paper's settings", "ienet's defaults"], *rows])],
    )


def _lines(steps: list[Scores]) -> dict[str, list[float]]:
    return {pair_name(pair): [scores[pair] for scores in steps] for pair in steps[0].pairs}


def _suitable(scores: Scores, target: str) -> str:
    sources = [other for other in scores.ranked(target) if scores[target, other] >= THRESHOLD]
    return listed([f"{other} ({scores[target, other]:.2f})" for other in sources])
