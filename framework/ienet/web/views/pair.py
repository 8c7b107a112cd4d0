"""Why two structures score as they do."""

from typing import Any

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

import ienet
from ienet import plots
from ienet.database import Database
from ienet.progress import Progress
from ienet.web.arguments import Arguments
from ienet.web.methods import Method, method_choices
from ienet.web.site import site

blueprint = Blueprint("pair", __name__)


@blueprint.get("/pair")
def page() -> str:
    """The form, and room for its answer."""
    return render_template("pair.html", choices=method_choices(site.db))


@blueprint.get("/api/pair")
def explained() -> ResponseReturnValue:
    """The score, the reasons and their figures."""
    given = Arguments.of_request()
    return site.compute(explain_pair, given.required("a"), given.required("b"), Method.of(given))


def explain_pair(db: Database, progress: Progress, a: str, b: str, method: Method) -> dict[str, Any]:
    """Runs in a worker."""
    scorer = method.scorer(db)
    pair = ienet.explain(db.get(a), db.get(b), algorithm=scorer.algorithm, form=scorer.form)
    figures = {"a": pair.graph_figure(0), "b": pair.graph_figure(1)}
    if steps := pair.explanation.ladder:
        figures["ladder"] = plots.ladder(steps)
    return pair.to_json() | {"figures": figures}
