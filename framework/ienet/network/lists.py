"""The stored list of one graph's edges, and the ways in which it changes."""

from collections.abc import Mapping, Set

from ienet.network.edges import Edge, best_first, merit
from ienet.network.status import FAILURES_IN_A_LIST
from ienet.network.stored import StoredNetwork
from ienet.store.layout import Document


def list_document(network: StoredNetwork, key: str, edges: list[Edge], failures: Mapping[str, str]) -> Document:
    """The list that keeps the first of these edges, which come best first, and of these failures."""
    room = network.definition.room
    noted = [{"graph": other, "reason": failures[other]} for other in sorted(failures)[:FAILURES_IN_A_LIST]]
    return {
        "graph": key,
        "round": network.record["round"],
        "cut": merit(edges[room - 1]) if len(edges) >= room else None,
        "failed": len(noted),
        "failures": noted,
        "edges": edges[:room],
    }


def merged(network: StoredNetwork, earlier: Document, later: Document) -> Document | None:
    """The best of both lists, or None if that is the earlier one."""
    edges = {edge["graph"]: edge for kept in (earlier, later) for edge in kept["edges"]}
    failures = {one["graph"]: one["reason"] for kept in (earlier, later) for one in kept["failures"]}
    both = list_document(network, earlier["graph"], sorted(edges.values(), key=best_first), failures)
    return None if all(both[part] == earlier[part] for part in ("edges", "failures")) else both


def without(kept: Document, gone: Set[str]) -> Document | None:
    """The list less these graphs, or None if what would take their place was not kept."""
    edges, failures = ([one for one in kept[part] if one["graph"] not in gone] for part in ("edges", "failures"))
    lacks_edges = kept["cut"] is not None and len(edges) < len(kept["edges"])
    lacks_failures = len(failures) < kept["failed"] == FAILURES_IN_A_LIST
    return (
        None
        if lacks_edges or lacks_failures
        else kept | {"edges": edges, "failures": failures, "failed": len(failures)}
    )
