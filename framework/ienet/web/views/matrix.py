"""The similarity of every pair in a selection."""

from typing import Any

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

import ienet
from ienet import plots
from ienet.database import Database
from ienet.errors import UsageError
from ienet.progress import Progress
from ienet.scoring import Comparison
from ienet.spreadsheet import matrix_lines
from ienet.web.access import needs
from ienet.web.arguments import Arguments
from ienet.web.methods import Method, method_choices
from ienet.web.site import site
from ienet.web.views.catalogue import MOST_LISTED, filters, selected_ids

blueprint = Blueprint("matrix", __name__)

MOST_SCORES_AS_JSON = 10**6


@blueprint.get("/matrix")
def page() -> str:
    """The form, and room for the heatmap."""
    db, given = site.db, Arguments.of_request()
    return render_template(
        "matrix.html",
        choices=method_choices(db),
        populations=db.populations(),
        tags=db.tags(),
        total=db.count(**filters(given)),
        most=MOST_LISTED,
    )


@blueprint.post("/api/matrix")
@needs("reader")
def scores() -> ResponseReturnValue:
    """The scores, as `ienet compare --json` prints them."""
    rows, columns, method = _question()
    if len(rows) * len(columns or rows) > MOST_SCORES_AS_JSON:
        raise UsageError(f"at most {MOST_SCORES_AS_JSON:,} scores come as JSON; ask /api/matrix/csv for more")
    comparison = site.compute(compare_stored, rows, columns, method)
    return comparison.to_json() | {"caveats": comparison.caveats()}


@blueprint.post("/api/matrix/heatmap")
@needs("reader")
def heatmap() -> ResponseReturnValue:
    """The scores as a figure."""
    return site.compute(draw_heatmap, *_question())


@blueprint.post("/api/matrix/csv")
@needs("reader")
def csv() -> Response:
    """The scores, or their upper bounds, for a spreadsheet."""
    wants_upper = Arguments.of_request().flag("upper")
    comparison = site.compute(compare_stored, *_question())
    matrix = comparison.upper if wants_upper and comparison.upper is not None else comparison.similarity
    name = "similarity.upper.csv" if wants_upper else "similarity.csv"
    lines = matrix_lines(comparison.rows, comparison.columns, matrix)
    return Response(lines, mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={name}"})


def compare_stored(db: Database, progress: Progress, rows: list[str], columns: list[str], method: Method) -> Comparison:
    """Runs in a worker."""
    scorer = method.scorer(db)
    against = db.structures(ids=columns) if columns else None
    return ienet.compare(db.structures(ids=rows), against, algorithm=scorer.algorithm, form=scorer.form)


def draw_heatmap(
    db: Database, progress: Progress, rows: list[str], columns: list[str], method: Method
) -> dict[str, Any]:
    """Runs in a worker."""
    result = compare_stored(db, progress, rows, columns, method)
    return {
        "figure": plots.heatmap(result.similarity, result.rows, result.columns, result.upper),
        "rows": result.rows,
        "columns": result.columns,
        "unproven": result.unproven,
        "caveats": result.caveats(),
        **result.method,
    }


def _question() -> tuple[list[str], list[str], Method]:
    db, given = site.db, Arguments.of_request()
    if "id" in given:
        rows = selected_ids(given)
    elif (count := db.count(**filters(given))) > MOST_LISTED:
        raise UsageError(f"{count:,} structures match, and a matrix holds at most {MOST_LISTED:,}; choose fewer")
    else:
        rows = [listing.id for listing in db.list(**filters(given))]
    if not rows:
        raise UsageError("no structures are selected")
    return rows, selected_ids(given, "against"), Method.of(given)
