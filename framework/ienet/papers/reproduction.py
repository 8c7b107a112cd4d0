"""Running every experiment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from os import PathLike
from typing import Any, NamedTuple

from ienet.atomic import replacing
from ienet.display import Displayed, html_table, html_text
from ienet.errors import check_whole
from ienet.papers.attributes import attribute_ladder, sweep_of_c, thresholds
from ienet.papers.author_bias import against_forms, as_written
from ienet.papers.authors_data import AuthorsData, read_authors_data
from ienet.papers.case_study import CaseStudy, seven_kinds
from ienet.papers.learning import Course, learned_forms, learned_pairs
from ienet.papers.matching_set import MatchingSet
from ienet.papers.page import CANONICAL_FORM, GRAPH_KERNELS, Paper, report_page
from ienet.papers.section import VERDICTS, Section
from ienet.papers.toy_models import stand_in_toys
from ienet.papers.toys import toy_attributes, toy_shapes
from ienet.papers.wl_example import wl_example
from ienet.progress import Progress, silent


class Effort(NamedTuple):
    """How much work the experiments take."""

    bridges: int
    """Slab bridges of each class."""
    shown: int
    """How many of those go into the figures."""
    search_steps: int
    training: Mapping[str, Any]


FULL = Effort(120, 5, 200_000_000, {"updates": 1000})
QUICK = Effort(12, 2, 1_000_000, {"updates": 50, "node_state": 8, "graph_vector": 8, "steps": 2})


@dataclass(frozen=True, eq=False)
class Reproduction(Displayed):
    """Both papers' experiments, as one run found them."""

    papers: Mapping[Paper, list[Section]] = field(repr=False)
    seed: int
    quick: bool

    @property
    def sections(self) -> list[Section]:
        """Every experiment, in the papers' order."""
        return [section for sections in self.papers.values() for section in sections]

    def summary(self) -> tuple[list[str], list[list[object]]]:
        """A header, and a row for each experiment that counts its verdicts."""
        rows: list[list[object]] = [[each.title, each.basis.value, *each.tally().values()] for each in self.sections]
        return ["experiment", "runs on", *VERDICTS], rows

    def to_json(self) -> dict[str, Any]:
        """The findings as JSON values."""
        sections = [
            {"paper": number, **section.to_json()}
            for number, sections in enumerate(self.papers.values(), 1)
            for section in sections
        ]
        return {"seed": self.seed, "quick": self.quick, "sections": sections}

    def html(self) -> str:
        """The report, as a page that needs no network."""
        conditions = f"Made by ienet {version('ienet')} with seed {self.seed}."
        if self.quick:
            conditions += " A quick run: few slab bridges, a short search and networks that are barely trained."
        return report_page(self.papers, conditions)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report."""
        with replacing(path) as file:
            file.write(self.html().encode())

    def _repr_html_(self) -> str:
        return html_table(*self.summary()) + html_text('save("report.html") writes the whole report.')


def reproduce(
    data: str | PathLike[str] | None = None, *, seed: int = 0, quick: bool = False, progress: Progress = silent
) -> Reproduction:
    """Run both papers' experiments, on the authors' data where the folder `data` has it, and else on stand-ins.

    The seed fixes the generated structures, the sample of the authors' bridges and the training. A `quick` run is
    for trying the report out. Without the extra ``gmn``, the two experiments that need it say so.
    """
    check_whole("the seed", seed, 0)
    seed, effort = int(seed), QUICK if quick else FULL
    authors = AuthorsData() if data is None else read_authors_data(data, effort.bridges, seed, progress)
    toys = stand_in_toys(seed)
    study = cache(lambda: CaseStudy.generated(seed))
    bridges = cache(lambda: MatchingSet.of(authors, effort.shown, effort.bridges, seed))

    def course(figure: int) -> Course:
        def report(stage: str, done: int, total: int | None) -> None:
            progress(f"figure {figure}, {stage}", done, total)

        return Course(bridges(), effort.training, seed, report)

    experiments: list[tuple[Paper, Callable[[], Section]]] = [
        (GRAPH_KERNELS, wl_example),
        (GRAPH_KERNELS, lambda: toy_shapes(toys, authors.toys)),
        (GRAPH_KERNELS, lambda: toy_attributes(toys)),
        (GRAPH_KERNELS, lambda: seven_kinds(study(), effort.search_steps)),
        (GRAPH_KERNELS, lambda: attribute_ladder(study())),
        (GRAPH_KERNELS, lambda: sweep_of_c(study())),
        (GRAPH_KERNELS, lambda: thresholds(study())),
        (CANONICAL_FORM, lambda: as_written(bridges())),
        (CANONICAL_FORM, lambda: against_forms(bridges())),
        (CANONICAL_FORM, lambda: learned_pairs(course(13))),
        (CANONICAL_FORM, lambda: learned_forms(course(14))),
    ]
    papers: dict[Paper, list[Section]] = {}
    for done, (paper, run) in enumerate(experiments):
        progress("experiments", done, len(experiments))
        papers.setdefault(paper, []).append(run())
    progress("experiments", len(experiments), len(experiments))
    return Reproduction(papers, seed, quick)
