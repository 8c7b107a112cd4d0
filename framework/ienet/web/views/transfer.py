"""Transfer sources: the structures nearest to one."""

from typing import Any

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ienet.database import Database
from ienet.network import NetworkStatus
from ienet.network.communities import DEFAULT_THRESHOLD
from ienet.progress import Progress
from ienet.web.arguments import Arguments
from ienet.web.methods import describe_plugins
from ienet.web.site import site
from ienet.web.views.network import chosen_network

blueprint = Blueprint("transfer", __name__)

USUAL_SOURCES = 10
MOST_SOURCES = 1000


class _NeedsScores(Exception):
    """The kept edges do not settle a query."""


@blueprint.get("/transfer")
def page() -> str:
    """The form, and room for its answer."""
    db, given, statuses = site.db, Arguments.of_request(), site.db.networks.list()
    network = chosen_network(given.text("network"), statuses)
    return render_template(
        "transfer.html",
        networks=statuses,
        network=network,
        others=_other_methods(network, statuses) if network else [],
        query=_query(given),
        populations=db.populations(),
        tags=db.tags(),
        most_sources=MOST_SOURCES,
    )


@blueprint.get("/api/nearest")
def nearest() -> ResponseReturnValue:
    """The best sources for a structure."""
    given = Arguments.of_request()
    question = given.required("network"), given.required("id"), _query(given)
    try:
        return find_sources(site.db, _refuse_to_score, *question)
    except _NeedsScores:
        return site.compute(find_sources, *question)


def find_sources(db: Database, progress: Progress, network: str, id: str, query: dict[str, Any]) -> dict[str, Any]:
    """Runs in a worker if it has to score."""
    found = db.networks.get(network).nearest(id, progress=progress, **query)
    with_data = db.with_data(source.id for source in found)
    sources = [source | {"has_data": source["id"] in with_data} for source in found.to_json()]
    return {"id": found.id, "sources": sources, "current": found.current, "caveats": found.caveats, **found.method}


def _refuse_to_score(stage: str, done: int, total: int | None) -> None:
    raise _NeedsScores


def _query(given: Arguments) -> dict[str, Any]:
    return {
        "k": given.integer("k", USUAL_SOURCES, 1, MOST_SOURCES),
        "threshold": given.score("threshold", DEFAULT_THRESHOLD),
        "with_data": given.flag("with_data"),
        "population": given.texts("population"),
        "tags": given.texts("tag"),
    }


def _other_methods(chosen: NetworkStatus, statuses: list[NetworkStatus]) -> list[dict[str, Any]]:
    """Each other network's method, then each algorithm that has no network and needs no training."""
    others = [status for status in statuses if status.name != chosen.name]
    # Searches that give bounds are the slow ones, and the page asks in this order.
    others.sort(key=lambda status: status.definition.bounded)
    used = {status.definition.algorithm for status in statuses}
    unused = [
        plugin["name"]
        for plugin in describe_plugins()
        if plugin["kind"] == "algorithm" and not (plugin["error"] or plugin["training"] or plugin["name"] in used)
    ]
    return [*({"network": status.name} for status in others), *({"algorithm": name} for name in unused)]
