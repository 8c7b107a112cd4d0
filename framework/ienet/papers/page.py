"""The report as one HTML page."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ienet.papers.section import VERDICTS, Panel, Section, Table
from ienet.plots import Figure, html_page

TITLE = "Two papers on the similarity of structures, run again"
STYLE = Markup(
    """<style>
h1 { font-size: 1.9rem; margin-bottom: .4rem } h2 { margin-top: 3.5rem; border-bottom: 2px solid #332288 }
h3 { font-size: 1.25rem; margin: 2.8rem 0 .2rem } p { max-width: 56rem; margin: .5rem 0 } a { color: #332288 }
small, .source { color: #5c636a } .wide { overflow-x: auto; margin: 1rem 0 }
th, td { vertical-align: top; padding: .35rem .8rem; font-variant-numeric: tabular-nums } th { background: #f4f4f8 }
caption, figcaption { text-align: left; font-weight: 600; font-size: .9rem; padding-bottom: .3rem }
.findings { width: 100% } .findings td:nth-child(-n+2) { width: 44% } figure { margin: 0 }
.row { display: grid; grid-template-columns: repeat(var(--across), minmax(0, 1fr)); gap: 1.5rem; margin: 1.5rem 0 }
.tag { padding: .1rem .55rem; border-radius: 1rem; font-size: .85rem; white-space: nowrap; background: #e9ecef }
.agrees, .exact { background: #cfe9da } .partly, .stand-ins { background: #f7ecc3 } .differs { background: #f6d3d9 }
.the { background: #d6e9f7 }
@media (max-width: 50rem) { .row { grid-template-columns: minmax(0, 1fr) } }
</style>"""
)
GUIDE = (
    "Each experiment sets what a paper reports, in our words, beside what this run finds. A verdict is computed from "
    "the run: it agrees if the statement holds in every case tested, partly agrees if it holds in some, and differs "
    "if it holds in none. On stand-ins, a difference shows that a result does not carry over to them, not that the "
    "paper is wrong. All scores are similarities, from 0 to 1 for identical; the first paper's distances are 1 "
    "minus these."
)


class Paper(NamedTuple):
    """One of the two papers."""

    heading: str
    citation: str
    remarks: str


GRAPH_KERNELS = Paper(
    "Paper 1: graph kernels",
    "C. T. Wickramarachchi and others, Similarity assessment of structures for population-based structural health "
    "monitoring via graph kernels, Structural Health Monitoring, doi:10.1177/14759217241265626.",
    "Unless a caption says otherwise, models are scored as written and with preset=paper. The paper gives no lambda "
    "for the random walk, so ienet's default decay sets it. The toy structures are Julian Gosliga's (agnetwork).",
)
CANONICAL_FORM = Paper(
    "Paper 2: the canonical form",
    "D. S. Brennan, T. J. Rogers, E. J. Cross and K. Worden (2025), On calculating structural similarity metrics in "
    "population-based structural health monitoring, Data-Centric Engineering.",
    "The matching data set and its reference forms are Daniel S. Brennan's "
    "(github.com/dsbrennan/ie-model-learning-data, GPL-3.0).",
)


def report_page(papers: Mapping[Paper, Sequence[Section]], conditions: str) -> str:
    """A self-contained page: a summary, then every section."""
    parts: list[Figure | str] = [STYLE, Markup('<p class="source">{}</p>').format(conditions), GUIDE, _summary(papers)]
    for paper, sections in papers.items():
        parts += [Markup("<h2>{}</h2>").format(paper.heading), paper.citation, paper.remarks]
        for section in sections:
            parts += _section(section)
    return html_page(TITLE, parts)


def _summary(papers: Mapping[Paper, Sequence[Section]]) -> Markup:
    rows: list[Sequence[object]] = [["experiment", "in the paper", "runs on", *VERDICTS]]
    for number, sections in enumerate(papers.values(), 1):
        for section in sections:
            link = Markup('<a href="#{}">{}</a>').format(_anchor(section), section.title)
            counts = (count or "" for count in section.tally().values())
            rows.append([link, f"paper {number}, {section.source}", _tag(section.basis), *counts])
    return _table(rows)


def _section(section: Section) -> Iterator[Figure | str]:
    yield Markup('<h3 id="{}">{}</h3>').format(_anchor(section), section.title)
    yield Markup('<p>{} <span class="source">{}</span></p>').format(_tag(section.basis), section.source)
    yield section.setup
    if section.findings:
        rows = ([finding.reported, finding.found, _tag(finding.verdict)] for finding in section.findings)
        yield _table([["The paper reports", "This run finds", "Verdict"], *rows], style="findings")
    for exhibit in section.exhibits:
        yield from [_table(exhibit.rows, exhibit.caption)] if isinstance(exhibit, Table) else _row(exhibit)


def _row(panels: Sequence[Panel]) -> Iterator[Figure | str]:
    yield Markup('<div class="row" style="--across: {}">').format(max(len(panels), 2))
    for caption, figure in panels:
        yield from (Markup("<figure><figcaption>{}</figcaption>").format(caption), figure, Markup("</figure>"))
    yield Markup("</div>")


def _table(rows: Sequence[Sequence[object]], caption: str = "", style: str = "") -> Markup:
    def line(cell: str, values: Sequence[object]) -> Markup:
        return Markup("<tr>{}</tr>").format(Markup().join(Markup(cell).format(value) for value in values))

    lines = Markup().join([line("<th>{}</th>", rows[0]), *(line("<td>{}</td>", row) for row in rows[1:])])
    title = Markup("<caption>{}</caption>").format(caption) if caption else ""
    return Markup('<div class="wide"><table class="{}">{}{}</table></div>').format(style, title, lines)


def _tag(text: str) -> Markup:
    """A label, coloured by its first word."""
    return Markup('<span class="tag {}">{}</span>').format(text.split()[0], text)


def _anchor(section: Section) -> str:
    return "-".join(section.title.lower().replace(":", "").split())
