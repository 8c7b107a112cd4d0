"""Times one GraKeL kernel on the graphs in a JSON file, in GraKeL's own environment: grakel_peer.py ALGORITHM FILE"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from grakel import Graph
from grakel.kernels import GraphHopper, RandomWalkLabeled, VertexHistogram, WeisfeilerLehman
from threadpoolctl import threadpool_limits


def adjacency(graph):
    matrix = np.zeros((len(graph["labels"]),) * 2)
    low, high = np.transpose(graph["edges"])
    matrix[low, high] = matrix[high, low] = 1
    return matrix


def neighbours(graph):
    return {node: np.flatnonzero(row).tolist() for node, row in enumerate(adjacency(graph))}


def wl(graphs):
    kernel = WeisfeilerLehman(n_iter=3, base_graph_kernel=(VertexHistogram, {"sparse": False}))
    return kernel, [Graph(neighbours(graph), node_labels=dict(enumerate(graph["labels"]))) for graph in graphs]


def random_walk(graphs):
    radius = max(np.linalg.eigvalsh(adjacency(graph))[-1] for graph in graphs)
    inputs = [Graph(adjacency(graph), node_labels=dict(enumerate(graph["labels"]))) for graph in graphs]
    return RandomWalkLabeled(lamda=0.5 / radius**2), inputs


def graphhopper(graphs):
    # Its Gaussian knows no labels, so unlike labels are set far apart.
    labels = np.unique([label for graph in graphs for label in graph["labels"]])
    inputs = []
    for graph in graphs:
        vectors = np.hstack([graph["attributes"], 30 * np.equal.outer(graph["labels"], labels)])
        inputs.append(Graph(adjacency(graph), node_labels=dict(enumerate(vectors))))
    return GraphHopper(kernel_type=("gaussian", 1.0)), inputs


def main(algorithm, path):
    build = {"wl": wl, "random-walk": random_walk, "graphhopper": graphhopper}[algorithm]
    kernel, inputs = build(json.loads(Path(path).read_text()))
    parse, parsed = kernel.parse_input, []

    def timed_parse(graphs):
        result = parse(graphs)
        parsed.append(time.perf_counter())
        return result

    kernel.parse_input = timed_parse
    with threadpool_limits(1):
        start = time.perf_counter()
        kernel.fit_transform(inputs)
        print(json.dumps({"preparing": parsed[0] - start, "pairs": time.perf_counter() - parsed[0]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
