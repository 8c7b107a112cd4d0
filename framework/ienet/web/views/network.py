"""Networks: their maps, and building, updating and dropping them."""

from typing import Any

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ienet.database import Database
from ienet.errors import IenetError, unknown
from ienet.network import DEFAULT_KEEP, Definition, NetworkStatus
from ienet.network.communities import DEFAULT_THRESHOLD
from ienet.network.definition import check_name
from ienet.progress import Progress
from ienet.registry import DEFAULT_ALGORITHM
from ienet.web.access import needs
from ienet.web.arguments import Arguments
from ienet.web.methods import Method, method_choices
from ienet.web.site import site
from ienet.web.views.jobs import submit

blueprint = Blueprint("network", __name__)


@blueprint.get("/network")
def page() -> str:
    """The map of one network."""
    given, statuses = Arguments.of_request(), site.db.networks.list()
    threshold = given.score("threshold", DEFAULT_THRESHOLD)
    chosen = chosen_network(given.text("name"), statuses)
    return render_template("network.html", networks=statuses, network=chosen, threshold=threshold)


@blueprint.get("/network/new")
@needs("editor")
def building_page() -> str:
    """The form for a new network."""
    choices, populations = method_choices(site.db), site.db.populations()
    return render_template("build.html", choices=choices, populations=populations, keep=DEFAULT_KEEP)


@blueprint.get("/api/networks")
def every() -> ResponseReturnValue:
    """Each network's definition and condition."""
    return {"networks": [status.to_json() | {"caveats": status.caveats} for status in site.db.networks.list()]}


@blueprint.get("/api/network/map")
def drawn() -> ResponseReturnValue:
    """A network's distinct graphs and communities, and their figure."""
    given = Arguments.of_request()
    threshold, colour = given.score("threshold", DEFAULT_THRESHOLD), given.text("colour") or "community"
    return site.compute(draw_map, site.db.networks.get(given.required("name")).name, threshold, colour)


@blueprint.post("/api/network/build")
def build() -> ResponseReturnValue:
    """Start building a network. Mistakes are refused now, not by the job."""
    db, given = site.db, Arguments.of_request()
    check_name(name := given.required("name").strip())
    method, scope = Method.of(given), known_populations(given)
    keep = given.word("keep") or DEFAULT_KEEP
    definition = Definition.of(method.scorer(db), scope["population"], scope["against"], keep)
    if name in db.networks and (others := db.networks.get(name).status().definition.differences(definition)):
        raise IenetError(f"the network {name!r} exists with {'; '.join(others)}. Choose another name")
    return submit("build", f"Build {name}", {"name": name, "method": method._asdict(), "keep": keep, **scope})


@blueprint.post("/api/network/update")
def update() -> ResponseReturnValue:
    """Start bringing a network up to date."""
    name = site.db.networks.get(Arguments.of_request().required("name")).name
    return submit("update", f"Update {name}", {"name": name})


@blueprint.post("/api/network/drop")
@needs("admin")
def drop() -> ResponseReturnValue:
    """Start removing a network."""
    name = site.db.networks.get(Arguments.of_request().required("name")).name
    return submit("drop", f"Drop {name}", {"name": name})


def chosen_network(name: str | None, statuses: list[NetworkStatus]) -> NetworkStatus | None:
    """The named network, or else the one that a newcomer is best served by."""
    if name:
        return site.db.networks.get(name).status()
    return max(
        statuses,
        key=lambda status: (status.current, status.structures, status.definition.algorithm == DEFAULT_ALGORITHM),
        default=None,
    )


def known_populations(given: Arguments) -> dict[str, Any]:
    """The request's `population` and `against`, which must exist."""
    known, populations, against = site.db.populations(), given.texts("population"), given.text("against")
    if not known:
        raise IenetError("there are no structures yet; import some first")
    if strays := {*populations, *filter(None, [against])} - known.keys():
        raise unknown("population", min(strays), known)
    return {"population": populations, "against": against}


def draw_map(db: Database, progress: Progress, name: str, threshold: float, colour: str) -> dict[str, Any]:
    """Runs in a worker."""
    graph_map = db.networks.get(name).map(threshold)
    communities = [community._asdict() for community in graph_map.communities]
    return {
        # Plotly's WebGL scatter compiles code with eval, which the content security policy forbids.
        "figure": graph_map.figure(colour, webgl=False),
        "nodes": [node._asdict() for node in graph_map.nodes],
        "edges": len(graph_map.edges),
        "communities": [{key: value for key, value in each.items() if key != "members"} for each in communities],
        "current": graph_map.current,
        "caveats": graph_map.caveats,
    }
