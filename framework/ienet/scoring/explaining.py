"""Why two structures score as they do, in the names of their source models."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ienet import registry
from ienet.display import Displayed, html_table, html_text, score_text
from ienet.errors import IenetError, reason
from ienet.model import Graph
from ienet.plugin import Explanation, Form
from ienet.scoring.block import score_block
from ienet.scoring.inputs import StructureLike, as_structure
from ienet.scoring.representation import LeftOut
from ienet.scoring.scorer import AlgorithmChoice, Scorer


@dataclass(frozen=True, eq=False)
class ExplainedPair(Displayed):
    """The score of two structures, and the algorithm's reasons for it."""

    ids: tuple[str, str]
    similarity: float
    upper: float | None
    left_out: LeftOut
    method: dict[str, Any]
    graphs: tuple[Graph, Graph] = field(repr=False)
    """The two graphs as they were scored. The explanation's node numbers refer to these."""
    explanation: Explanation = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """All of it as JSON values. A node is given as its name, its label and the source elements behind it."""
        explanation = self.explanation
        a, b = (_nodes(graph) for graph in self.graphs)
        result = {"a": self.ids[0], "b": self.ids[1], "similarity": self.similarity}
        result |= {} if self.upper is None else {"upper": self.upper}
        result |= {"left_out": list(self.left_out), **self.method, "notes": list(explanation.notes)}
        if explanation.ladder:
            result["ladder"] = [step._asdict() for step in explanation.ladder]
        if explanation.shares:
            result["shares"] = {
                side: [nodes[node] | {"share": float(shares[node])} for node in np.argsort(-shares, kind="stable")]
                for side, nodes, shares in zip("ab", (a, b), explanation.shares, strict=True)
            }
        if explanation.matches or self.upper is not None:
            matches = explanation.matches
            result["matches"] = [{"a": a[match.a], "b": b[match.b], "weight": float(match.weight)} for match in matches]
            matched = ({match.a for match in matches}, {match.b for match in matches})
            result["unmatched"] = {
                side: [described for node, described in enumerate(nodes) if node not in taken]
                for side, nodes, taken in zip("ab", (a, b), matched, strict=True)
            }
        return result

    def graph_figure(self, side: int) -> dict[str, Any]:
        """The first graph (side 0) or the second, with its matched nodes lit, or its nodes sized by their shares."""
        from ienet.plots import graph_view

        shares, matches = self.explanation.shares, self.explanation.matches
        lit = {(match.a, match.b)[side] for match in matches} if matches or self.upper is not None else None
        return graph_view(self.graphs[side], lit, shares and shares[side])

    def figures(self) -> list[dict[str, Any]]:
        """The ladder, if there is one, and both graphs."""
        from ienet.plots import ladder

        steps = self.explanation.ladder
        return [*([ladder(steps)] if steps else []), self.graph_figure(0), self.graph_figure(1)]

    def _repr_html_(self) -> str:
        pair = self.to_json()
        score = score_text(self.similarity, self.upper)
        parts = [html_text(f"{self.ids[0]} against {self.ids[1]}: {score} by {pair['algorithm']}", bold=True)]
        parts += [html_text(f"Left out: {', '.join(self.left_out)}.")] if self.left_out else []
        for id, nodes in zip(self.ids, pair.get("shares", {}).values(), strict=False):
            rows = ((node["name"], node["label"], f"{node['share']:.4f}") for node in nodes)
            parts.append(html_table([id, "label", "share"], rows, len(nodes)))
        if matches := sorted(pair.get("matches", []), key=lambda match: -match["weight"]):
            rows = ((match["a"]["name"], match["b"]["name"], f"{match['weight']:.3g}") for match in matches)
            parts.append(html_table([*self.ids, "weight"], rows, len(matches)))
        return "".join([*parts, *map(html_text, pair["notes"])])


def explain(
    a: StructureLike,
    b: StructureLike,
    *,
    algorithm: AlgorithmChoice = registry.DEFAULT_ALGORITHM,
    form: str | Form | None = None,
    **parameters: Any,
) -> ExplainedPair:
    """Score two structures, as `compare` would, and say why they score so."""
    scorer = Scorer(registry.algorithm(algorithm, **parameters), form)
    first, second = as_structure(a), as_structure(b)
    left, right = scorer.represent(first), scorer.represent(second)
    block = score_block(*scorer.chunk_pairs([left], [right])[0])
    if block.failures:
        raise IenetError(f"cannot score {first.id} against {second.id}: {block.failures[0, 0]}")
    graphs = left.graph_without(block.left_out), right.graph_without(block.left_out)
    try:
        explanation = scorer.algorithm.explain(*graphs)
    except Exception as error:
        raise IenetError(f"cannot explain {first.id} against {second.id}: {reason(error)}") from error
    upper = None if block.upper is None else block.upper.item()
    ids = first.id, second.id
    return ExplainedPair(ids, block.similarity.item(), upper, block.left_out, scorer.describe(), graphs, explanation)


def _nodes(graph: Graph) -> list[dict[str, Any]]:
    described = zip(graph.names, graph.labels, graph.sources, strict=True)
    return [{"name": name, "label": label, "elements": list(sources)} for name, label, sources in described]
