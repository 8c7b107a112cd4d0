"""What training gives back."""

from dataclasses import asdict, dataclass, field
from typing import Any

from ienet.plugin import Weights


@dataclass(frozen=True)
class Quality:
    """How well some scores tell the test split's classes apart. None where the split has no pair of the kind needed."""

    auc: float | None
    """The chance that an alike pair scores above an unlike pair. Ties count half."""
    nearest: float | None
    """The share of test graphs whose nearest other test graph, or nearest reference, is of their own class."""
    alike: float | None
    """The mean score of pairs of one class."""
    unlike: float | None


@dataclass(frozen=True)
class Report:
    """What was trained on, and how the weights did on graphs that training never saw."""

    algorithm: str
    form: str
    seed: int
    options: dict[str, Any]
    labelled: bool
    """Whether classes were given, rather than taken from canonical graphs."""
    classes: int
    graphs: dict[str, int]
    """The distinct graphs for ``training``, ``validation`` and ``test``, and the ``references``, less retellings."""
    retellings: int
    test_pairs: int
    test: Quality
    baseline: Quality
    """The same test, scored by the Jaccard index of label counts alone."""
    seconds: float
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """All of it as JSON values."""
        return asdict(self) | {"notes": list(self.notes)}

    def summary(self) -> str:
        """What was trained on, in a sentence or two."""
        graphs = self.graphs
        source = "given classes" if self.labelled else "canonical graphs"
        retold = f" and {self.retellings:,} retellings" if self.retellings else ""
        against = f" against {graphs['references']:,} references" if graphs["references"] else ""
        return (
            f"Trained {self.algorithm}{against} on the form {self.form} in {self.seconds:.0f} s, with {self.classes:,} "
            f"{source}. Distinct graphs: {graphs['training']:,} for training, {graphs['validation']:,} for validation, "
            f"{graphs['test']:,} for the test{retold}."
        )

    def table(self) -> list[list[str]]:
        """The test's results as rows of text, the first being the header."""
        nearest = "reference" if self.graphs["references"] else "graph"
        measures = [
            ("pair AUC", "auc", "{:.4f}"),
            (f"nearest {nearest} is of the same class", "nearest", "{:.1%}"),
            ("mean score, same class", "alike", "{:.4f}"),
            ("mean score, different classes", "unlike", "{:.4f}"),
        ]
        rows = [[f"test split, {self.test_pairs:,} pairs", self.algorithm, "label counts"]]
        for title, name, pattern in measures:
            values = (getattr(quality, name) for quality in (self.test, self.baseline))
            rows.append([title, *("no such pairs" if value is None else pattern.format(value) for value in values)])
        return rows


@dataclass(frozen=True, eq=False)
class Training:
    """The weights, to pass as ``model=``, and the closing report."""

    weights: Weights
    report: Report
    splits: dict[str, list[str]] = field(repr=False)
    """The ids of the structures in ``training``, ``validation`` and ``test``."""
