"""The second paper's experiments with a graph matching network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import ienet
from ienet.papers.author_bias import NEEDS_DATA
from ienet.papers.matching_set import Bridge, MatchingSet, SpanScores
from ienet.papers.section import Basis, Finding, Section, Table, share
from ienet.progress import Progress
from ienet.registry import plugin
from ienet.training import Report

PAIRS = "Learning to match bridges", "figure 13"
FORMS = "Learning to match reference forms", "figure 14"
WIDER = "A wider test, on 2 to 10 spans, beside merely counting labels"
SCALE = (
    "The paper stretches each batch of scores to run from 0 to 1. ienet's scale is fixed with the weights, so orders "
    "can be compared with the paper's, and values cannot."
)


@dataclass(frozen=True)
class Course:
    """How to train the network."""

    bridges: MatchingSet
    options: Mapping[str, Any]
    seed: int
    progress: Progress

    def run(self, forms: Sequence[Bridge] | None) -> tuple[SpanScores, Report]:
        """Train on the numbers of spans, and score the shown bridges. The report has the training's own test."""
        examples = self.bridges.training
        training = ienet.train(
            [bridge.structure for bridge in examples],
            "gmn",
            classes={bridge.structure.id: bridge.spans for bridge in (*examples, *(forms or ()))},
            against=None if forms is None else [form.structure for form in forms],
            seed=self.seed,
            progress=self.progress,
            **self.options,
        )
        scores = SpanScores.of(self.bridges.shown, forms, algorithm="gmn", model=training.weights)
        return scores, training.report


def learned_pairs(course: Course) -> Section:
    """A network that was trained on pairs of bridges as written."""
    if obstacle := _obstacle():
        return Section(*PAIRS, Basis.NOT_RUN, obstacle, [])
    scores, report = course.run(None)
    setup = (
        f"gmn trains briefly on pairs from {report.graphs['training']:,} other graphs as written, alike if their spans "
        "are equal in number. It never sees the graph of a bridge in the figure. The task is an easy one, since the "
        f"classes differ only in their number of piers. {SCALE}"
    )
    exhibits = [scores.panel("Graph matching network (figure 13)")], Table(WIDER, report.table())
    return Section(*PAIRS, course.bridges.basis, setup, _pattern(scores, "bridges"), exhibits)


def learned_forms(course: Course) -> Section:
    """A network that was trained on bridges against reference forms, beside the Jaccard index."""
    bridges = course.bridges
    if obstacle := _obstacle():
        return Section(*FORMS, Basis.NOT_RUN, obstacle, [])
    learned, report = course.run(bridges.interim_forms)
    ruled = SpanScores.of(bridges.shown, bridges.interim_forms, algorithm="mcs", form="paper")
    reported = "The rules lead the seven-span bridge #6-124 to the five-span form; the network finds the right one."
    if (row := bridges.named(7, 124)) is None:
        example = Finding(reported, NEEDS_DATA)
    else:
        by_rules, by_network = ruled.best(row), learned.best(row)
        found = f"Its best match has {by_rules.label} by the rules, and {by_network.label} by the network."
        example = Finding(reported, found, [by_rules.spans == 5, by_network.spans == 7])
    findings = [
        *_pattern(learned, "the reference form"),
        Finding(
            "The network does better than the Jaccard index after the three rules.",
            f"The best match is right for {share(learned.matched())} bridges by the network, and for "
            f"{share(ruled.matched())} by the rules.",
            [sum(learned.matched()) > sum(ruled.matched())],
        ),
        example,
    ]
    panels = [
        ruled.panel("Jaccard index after the paper's rules (figure 14a)"),
        learned.panel("Graph matching network (figure 14b)"),
    ]
    setup = f"A second network trains on the same bridges, each paired with the interim reference forms. {SCALE}"
    return Section(*FORMS, bridges.basis, setup, findings, [panels, Table(WIDER, report.table())])


def _pattern(scores: SpanScores, partner: str) -> list[Finding]:
    matched, tiered, own = scores.matched(), scores.tiered(), scores.own_class()
    return [
        Finding(
            f"The network matches each bridge with {partner} of its own number of spans.",
            f"The best match is right for {share(matched)} bridges. Scores within a class are {fmean(own):.3f} on "
            f"average, and at least {min(own):.3f}.",
            matched,
        ),
        Finding("Scores fall with each span of difference.", f"They do for {share(tiered)} bridges.", tiered),
    ]


def _obstacle() -> str | None:
    try:
        plugin("algorithm", "gmn")
    except ienet.IenetError as error:
        return f"This experiment was not run, because {error}. Then make the report again."
    return None
