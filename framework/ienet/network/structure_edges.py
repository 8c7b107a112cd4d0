"""A network's kept edges between structures, streamed: a few graphs can stand for millions of them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.sax.saxutils import escape, quoteattr

import orjson

from ienet.network.edges import check_threshold
from ienet.network.graph_level import members_by_graph, read_links
from ienet.network.stored import StoredNetwork
from ienet.progress import Progress, silent
from ienet.spreadsheet import csv_line

if TYPE_CHECKING:
    import networkx
    import pandas

LINKS_AT_ONCE = 10_000
NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


class Fan(NamedTuple):
    """Edges from one structure that have everything in common but their other ends."""

    id: str
    others: list[str]
    values: dict[str, Any]


class StructureEdges:
    """Each pair of structures that a kept edge joins, once. Against a population, its structure comes second."""

    def __init__(self, network: StoredNetwork, threshold: float = 0, progress: Progress = silent) -> None:
        check_threshold(threshold)
        self._definition, self._progress = network.definition, progress
        self._groups = members_by_graph(network)
        self._directed = network.definition.against is not None
        self._links = read_links(network, list(self._groups), threshold, directed=self._directed)
        self.current, self.caveats = network.verdict()
        if self._links.cut_short:
            self.caveats.append(
                f"Each graph keeps only its {self._definition.keep:,} nearest, so pairs further apart are not among "
                "these edges. The matrix has every pair."
            )
        self._columns = ["similarity", *["upper"] * self._definition.bounded, "left_out"]
        method = self._definition.method
        self._method = method | {"parameters": orjson.dumps(method["parameters"]).decode()}

    def csv(self) -> Iterator[str]:
        """The text of a CSV file, in pieces. Every line names the method, so that files can be joined."""
        yield csv_line(["source", "target", *self._columns, *self._method])
        method = csv_line(self._method.values())

        def cell(text: str) -> str:
            return csv_line([text])[:-2] if text else ""

        cells = self._for_each_id(cell)
        omissions = {", ".join(aspects): cell(", ".join(aspects)) for aspects in self._links.left_out}
        for id, others, values in self._fans():
            *scores, left_out = values.values()
            start, end = f"{cells[id]},", f",{','.join(map(repr, scores))},{omissions[left_out]},{method}"
            yield start + (end + start).join(map(cells.__getitem__, others)) + end

    def graphml(self) -> Iterator[str]:
        """The text of a GraphML file, in pieces."""
        about = self._about()
        yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        for owner, names in (("graph", about), ("node", ["population", "graph_key"]), ("edge", self._columns)):
            for name in names:
                kind = "double" if name in ("similarity", "upper") else "string"
                yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
        yield f'<graph edgedefault="undirected">{_data(about)}\n'
        quoted = self._for_each_id(lambda id: quoteattr(_xml_safe(id)))
        for id, values in self._nodes():
            yield f"<node id={quoted[id]}>{_data(values)}</node>\n"
        for id, others, values in self._fans():
            start, end = f"<edge source={quoted[id]} target=", f">{_data(values)}</edge>\n"
            yield start + (end + start).join(map(quoted.__getitem__, others)) + end
        yield "</graph>\n</graphml>\n"

    def to_networkx(self) -> "networkx.Graph[str]":
        """An undirected graph of the ids, with the method among its own attributes."""
        import networkx

        graph: networkx.Graph[str] = networkx.Graph(**self._about())
        graph.add_nodes_from(self._nodes())
        graph.add_edges_from((id, other, values) for id, others, values in self._fans() for other in others)
        return graph

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each edge, with the method in ``attrs``."""
        import pandas

        fans = [(id, others, *values.values()) for id, others, values in self._fans()]
        frame = pandas.DataFrame(fans, columns=["source", "target", *self._columns]).explode(
            "target", ignore_index=True
        )
        frame.attrs = {**self._definition.method, "caveats": self.caveats}
        return frame

    def _about(self) -> dict[str, str]:
        return self._method | {"caveats": " ".join(self.caveats)}

    def _for_each_id(self, spell: Callable[[str], str]) -> dict[str, str]:
        return {member.structure: spell(member.structure) for members in self._groups.values() for member in members}

    def _nodes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for member in sorted(member for members in self._groups.values() for member in members):
            yield member.structure, {"population": member.population, "graph_key": member.graph}

    def _fans(self) -> Iterator[Fan]:
        links = self._links
        sources = [[member for member in members if member.source] for members in self._groups.values()]
        targets = [[member.structure for member in members if member.target] for members in self._groups.values()]
        for start in range(0, len(links.ends), LINKS_AT_ONCE):
            part = (array[start : start + LINKS_AT_ONCE].tolist() for array in links[:4])
            for (own, other), similarity, upper, omission in zip(*part, strict=True):
                scores = (
                    {"similarity": similarity, "upper": upper}
                    if self._definition.bounded
                    else {"similarity": similarity}
                )
                values = scores | {"left_out": ", ".join(links.left_out[omission])}
                for source in sources[own]:
                    others = targets[other]
                    if source.target and own == other:
                        others = others[bisect_right(others, source.structure) :]
                    if others:
                        yield Fan(source.structure, others, values)
            self._progress("Exporting", min(start + LINKS_AT_ONCE, len(links.ends)), len(links.ends))


def _xml_safe(text: str) -> str:
    """XML has no way to write these characters, so they are spelled out."""
    return re.sub(NOT_XML, lambda found: ascii(found[0])[1:-1], text)


def _data(values: dict[str, Any]) -> str:
    texts = ((name, escape(_xml_safe(value)) if isinstance(value, str) else value) for name, value in values.items())
    return "".join(f'<data key="{name}">{text}</data>' for name, text in texts if text != "")
