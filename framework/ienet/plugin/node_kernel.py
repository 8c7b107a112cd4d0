"""How alike two nodes are, by label, material and size, and the base class of the kernels that ask."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from ienet.model.graph import Floats, Graph
from ienet.model.reads import MATERIAL, SIZE, Reads, normal_attributes
from ienet.plugin.kernel import Kernel
from ienet.plugin.kernel_stack import Indices, runs_of
from ienet.plugin.parameters import parameter

SIZE_RATIO = 1000
"""Under the log scaling, elements whose volumes differ by this factor have nothing in common."""
EXPANSION_UNIT = 1e-5
PAPER_UNITS = (1.0, 1e6, 1e6, 1e-6)
"""kg/m^3, MPa, MPa and 1e-6/K."""
NEGLIGIBLE = 64.0
"""From this `material_distance` on, compiled loops take k_material as 0: subnormal products are slow."""
SAME_MATERIAL = 1e-6
"""Materials closer than this, relative to their values, differ by rounding alone."""


def material_distance(a: Any, b: Any) -> float:
    """|x - x'|^2 / (2 s s'), for two materials that are each four scaled properties x, then a width s.

    k_material is exp(-distance).
    """
    squared = (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2 + (a[3] - b[3]) ** 2
    distance: float = squared / (2 * a[4] * b[4])
    return distance


def size_similarity(a: float, b: float) -> float:
    """max(0, 1 - |a - b|), for two scaled sizes."""
    return max(0.0, 1.0 - abs(a - b))


class NodeAttributes(NamedTuple):
    """The nodes of some graphs, numbered through, as the node kernel sees them. What is not read is equal in all."""

    materials: Floats
    """The distinct materials, as `material_distance` takes them."""
    material_of: Indices
    sizes: Floats
    """As `size_similarity` takes them."""


class AttributedKernel(Kernel):
    """A kernel that compares nodes by `node_kernel`: k_label * k_material * k_size."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": {**Kernel.presets["paper"], "scaling": "paper"}}

    attributes: str = parameter(
        "material,size",
        "What elements are compared on besides their labels: material, size, both with a comma, or none.",
        normalise=normal_attributes,
    )
    scaling: Literal["log", "paper"] = parameter(
        "log", "Whether materials and volumes are compared by their ratios, or by their differences as in the paper."
    )
    c: float = parameter(
        1000.0, "With scaling=paper, the difference in cubic metres at which two volumes no longer match.", minimum=1e-9
    )

    def reads(self) -> Reads:
        """Labels and the chosen attributes."""
        return Reads(self.labels, material=MATERIAL in self.attributes, size=SIZE in self.attributes)

    def prepare(self, graph: Graph) -> Any:
        """A read-only networkx graph, whose nodes also hold what `node_kernel` needs."""
        prepared = super().prepare(graph)
        materials, material_of, sizes = self.node_attributes([graph])
        for node, (material, size) in enumerate(zip(materials[material_of].tolist(), sizes.tolist(), strict=True)):
            prepared.nodes[node].update(scaled_material=tuple(material), scaled_size=size)
        return prepared

    def node_kernel(self, v: Mapping[str, Any], w: Mapping[str, Any]) -> float:
        """How alike two nodes are, from 0 to 1: ``self.node_kernel(a.nodes[v], b.nodes[w])``."""
        if v["label"] != w["label"]:
            return 0.0
        by_material = math.exp(-material_distance(v["scaled_material"], w["scaled_material"]))
        return by_material * size_similarity(v["scaled_size"], w["scaled_size"])

    def node_attributes(self, graphs: Sequence[Graph]) -> NodeAttributes:
        """The scaled attributes of all nodes as arrays, for kernels that work on a block at once."""
        volumes = np.concatenate([np.ones(len(graph)) if graph.volumes is None else graph.volumes for graph in graphs])
        known = [np.ones((len(graph), 4)) if graph.materials is None else graph.materials for graph in graphs]
        values = np.concatenate(known)
        if self.scaling == "log":
            sizes = np.log(volumes) / math.log(SIZE_RATIO)
            materials = np.column_stack([np.log(values[:, :3]), values[:, 3] / EXPANSION_UNIT, np.ones(len(values))])
        else:
            sizes = volumes / self.c
            widths = [_median_width(own / PAPER_UNITS) for own in known]
            materials = np.column_stack([values / PAPER_UNITS, np.repeat(widths, list(map(len, known)))])
        material_of, examples = runs_of(*materials.T)
        return NodeAttributes(materials[examples], material_of, sizes)

    def compare_block(self, rows: Any, columns: Any) -> Floats:
        """The normalised kernel of every row and column."""
        scores = super().compare_block(rows, columns)
        if self.scaling == "paper":
            # With a width for each graph the Gaussian is no inner product, so k(G, H) can pass k(G, G) and k(H, H).
            # Where it passes even their sum, the Tanimoto form is below -1.
            scores[abs(scores) > 1] = 1
        return scores


def _median_width(materials: Floats) -> float:
    """The median heuristic, sqrt(median of |x - x'|^2 / 2), over all pairs of nodes.

    Where that is zero, the median is over the pairs that differ; with one material, the width is its length |x|.
    """
    kind_of, examples = runs_of(*materials.T)
    kinds, counts = materials[examples], np.bincount(kind_of)
    lengths = np.linalg.norm(kinds, axis=1)
    first, second = np.triu_indices(len(kinds), 1)
    squared = sum((column[first] - column[second]) ** 2 for column in kinds.T) + np.zeros(len(first))
    differ = squared > (SAME_MATERIAL * np.maximum(lengths[first], lengths[second])) ** 2
    if not differ.any():
        return float(lengths.max())
    order = np.argsort(squared[differ])
    ranks = np.cumsum((counts[first] * counts[second])[differ][order])
    alike = len(materials) * (len(materials) - 1) // 2 - ranks[-1]
    ranks = np.append(0, ranks) + (alike if alike <= ranks[-1] else 0)
    middle = np.searchsorted(ranks, [(ranks[-1] - 1) // 2, ranks[-1] // 2], "right")
    return math.sqrt(np.append(0.0, squared[differ][order])[middle].mean() / 2)
