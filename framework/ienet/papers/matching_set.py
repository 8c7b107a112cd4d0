"""The second paper's slab bridges and reference forms, and how scores follow their numbers of spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, NamedTuple, Self

import numpy as np

import ienet
from ienet.model.graph import Floats
from ienet.papers.authors_data import SPANS, AuthorsData
from ienet.papers.scores import ROUNDING
from ienet.papers.section import Basis, Panel
from ienet.papers.toy_models import as_structure, outline
from ienet.plots import heatmap
from ienet.structure import Structure

SHOWN_SPANS = range(3, 8)


class Bridge(NamedTuple):
    """A bridge or a reference form, with its label on an axis."""

    label: str
    spans: int
    structure: Structure


@dataclass(frozen=True)
class MatchingSet:
    """The bridges in the figures, those to learn from, and the reference forms of every class."""

    shown: list[Bridge]
    training: list[Bridge]
    interim_forms: list[Bridge]
    final_forms: list[Bridge]
    basis: Basis
    origin: str
    """Where the bridges come from, in a sentence."""
    forms_origin: str

    @classmethod
    def of(cls, data: AuthorsData, shown_each: int, each: int, seed: int) -> Self:
        """The authors' bridges and forms where there are any, else generated ones."""
        numbered = data.bridges or {spans: _generated(spans, each, seed) for spans in SPANS}
        classes = {
            spans: [Bridge(label(spans, number), spans, bridge) for number, bridge in bridges.items()]
            for spans, bridges in numbered.items()
        }
        shown = [bridge for spans in SHOWN_SPANS for bridge in islice(classes[spans], shown_each)]
        # Many bridges are written alike, and a twin in training would give the answer away.
        seen = set(map(_graph_key, shown))
        training = [bridge for bridges in classes.values() for bridge in bridges if _graph_key(bridge) not in seen]
        interim, final = (
            [Bridge(f"{spans} spans", spans, found.get(spans) or reference_form(spans, ends=ends)) for spans in SPANS]
            for found, ends in ((data.interim_forms, True), (data.final_forms, False))
        )
        origin = (
            f"The {len(shown)} bridges are from the authors' matching data set: the three that the paper's text "
            "names, and others drawn by the seed, since the paper does not list its own."
            if data.bridges
            else f"The {len(shown)} bridges are generated, with decks and columns divided as in the paper's figure 3. "
            "The authors' own are used if the data folder holds them."
        )
        read, written = "read from the authors' files", "written by ienet to the authors' pattern"
        sources = dict.fromkeys(read if found else written for found in (data.interim_forms, data.final_forms))
        forms_origin = f"The interim and final forms are {' and '.join(sources)}."
        basis = Basis.AUTHORS if data.bridges else Basis.STAND_IN
        return cls(shown, training, interim, final, basis, origin, forms_origin)

    def named(self, spans: int, number: int) -> int | None:
        """The row of one of the authors' bridges, if it is shown."""
        labels = [bridge.label for bridge in self.shown] if self.basis is Basis.AUTHORS else []
        return labels.index(label(spans, number)) if label(spans, number) in labels else None


@dataclass(frozen=True)
class SpanScores:
    """Bridges against each other, or against reference forms."""

    rows: Sequence[Bridge]
    columns: Sequence[Bridge]
    similarity: Floats
    upper: Floats | None

    @classmethod
    def of(cls, rows: Sequence[Bridge], forms: Sequence[Bridge] | None = None, **method: Any) -> Self:
        """Score the bridges against each other, or against the forms of the SHOWN_SPANS."""
        columns = rows if forms is None else [form for form in forms if form.spans in SHOWN_SPANS]
        against = None if forms is None else [form.structure for form in columns]
        result = ienet.compare([bridge.structure for bridge in rows], against, **method)
        return cls(rows, columns, result.similarity, result.upper)

    def by_gap(self, row: int) -> dict[int, list[float]]:
        """A bridge's scores with all but itself, by how many more spans the other has."""
        bridge, scores = self.rows[row], dict[int, list[float]]()
        for other, score in zip(self.columns, self.similarity[row].tolist(), strict=True):
            if other is not bridge:
                scores.setdefault(other.spans - bridge.spans, []).append(score)
        return scores

    def own_class(self) -> list[float]:
        """Every score between equal numbers of spans."""
        return [score for row in range(len(self.rows)) for score in self.by_gap(row)[0]]

    def matched(self) -> list[bool]:
        """For each bridge, whether its best match has its number of spans. A tie with another class is a miss."""
        best = ({gap: max(scores) for gap, scores in self.by_gap(row).items()} for row in range(len(self.rows)))
        return [scores.pop(0) > max(scores.values()) + ROUNDING for scores in best]

    def tiered(self) -> list[bool]:
        """For each bridge, whether its mean score falls with every span of difference, both up and down."""
        means = ({gap: np.mean(scores) for gap, scores in self.by_gap(row).items()} for row in range(len(self.rows)))
        return [all(mean[gap] < mean[gap - np.sign(gap)] - ROUNDING for gap in mean if gap != 0) for mean in means]

    def best(self, row: int) -> Bridge:
        """The column that scores highest."""
        return self.columns[int(self.similarity[row].argmax())]

    def panel(self, caption: str) -> Panel:
        """A heatmap in the order of the spans."""
        rows, columns = ([bridge.label for bridge in side] for side in (self.rows, self.columns))
        figure = heatmap(self.similarity, rows, columns, self.upper, cluster=False)
        figure["layout"]["height"] = 200 + 16 * len(rows)
        return Panel(caption, figure)


def label(spans: int, number: int) -> str:
    """As in the paper: the spans, then the piers and the bridge's number."""
    return f"{spans} (#{spans - 1}-{number})"


def reference_form(spans: int, *, ends: bool) -> Structure:
    """A deck with one piece on each column and, in an interim form, one more at both `ends`."""
    carried = [f"deck-{place}" for place in range(1, spans)]
    decks = ["deck-left", *carried, "deck-right"] if ends else carried
    columns = {f"column-{place}": deck for place, deck in enumerate(carried, 1)}
    grounds = {f"ground-{place}": held for place, held in enumerate([decks[0], *columns, decks[-1]])}
    elements: dict[str, dict[str, Any] | None] = dict.fromkeys(grounds)
    elements |= {name: {"contextual": {"type": name.partition("-")[0]}} for name in (*decks, *columns)}
    kinds = {"perfect": pairwise(decks), "joint": columns.items(), "boundary": grounds.items()}
    links = [(kind, a, b) for kind, pairs in kinds.items() for a, b in pairs]
    return as_structure(outline(elements, links), f"{'interim' if ends else 'final'}-form-{spans}-spans")


def _generated(spans: int, count: int, seed: int) -> dict[int, Structure]:
    return dict(enumerate(map(Structure.from_checked, ienet.generate("slab-bridge", count, seed, piers=spans - 1)), 1))


def _graph_key(bridge: Bridge) -> str:
    return ienet.reduce(bridge.structure, "none").graph.key
