"""The kernels straight from their definitions, with no thought for speed."""

import math
import statistics
from collections import Counter, defaultdict
from itertools import combinations, product

import networkx as nx
import numpy as np


def node_similarities(a, b, scaling="log", c=1000):
    """k_node for every node of a and every node of b."""
    matrix = np.equal.outer(np.array(a.labels), np.array(b.labels)).astype(float)
    if a.materials is not None:
        x, y = material_vectors(a, scaling), material_vectors(b, scaling)
        widths = 1 if scaling == "log" else median_width(x) * median_width(y)
        matrix *= np.exp(-((x[:, None] - y) ** 2).sum(axis=2) / (2 * widths))
    if a.volumes is not None and scaling == "log":
        matrix *= np.maximum(0, 1 - abs(np.log(np.divide.outer(a.volumes, b.volumes))) / math.log(1000))
    elif a.volumes is not None:
        matrix *= np.maximum(0, 1 - abs(np.subtract.outer(a.volumes, b.volumes)) / c)
    return matrix


def material_vectors(graph, scaling):
    density, strength, modulus, expansion = graph.materials.T
    if scaling == "log":
        return np.column_stack([np.log(density), np.log(strength), np.log(modulus), expansion * 1e5])
    return np.column_stack([density, strength / 1e6, modulus / 1e6, expansion * 1e6])


def median_width(vectors):
    squares = [math.dist(x, y) ** 2 for x, y in combinations(vectors, 2)]
    if not any(squares):
        return math.hypot(*vectors[0])
    return math.sqrt((statistics.median(squares) or statistics.median(filter(None, squares))) / 2)


def wl_terms(a, b, iterations=3):
    """What each node of a adds to the kernel, as do the next two functions."""

    def subtrees(graph):
        graph = graph.to_networkx()
        rounds = [dict(graph.nodes(data="label"))]
        for _ in range(iterations):
            last = rounds[-1]
            rounds.append(
                {v: (last[v], *sorted((edge.get("label"), last[w]) for w, edge in graph[v].items())) for v in graph}
            )
        return rounds

    theirs = Counter(tree for trees in subtrees(b) for tree in trees.values())
    ours = subtrees(a)
    return np.array([sum(theirs[trees[v]] for trees in ours) for v in range(len(a))], dtype=float)


def graphhopper_terms(a, b, paths="weighted", **node_options):
    def places(graph):
        graph = graph.to_networkx()
        found = defaultdict(lambda: np.zeros(len(graph)))
        for start in graph:
            for _, between in nx.single_source_all_shortest_paths(graph, start):
                for path in between:
                    for position, node in enumerate(path):
                        found[len(path), position][node] += 1 if paths == "count" else 1 / len(between)
        return found

    ours, theirs = places(a), places(b)
    weights = sum(np.outer(ours[place], theirs[place]) for place in ours)
    return (weights * node_similarities(a, b, **node_options)).sum(axis=1)


def random_walk_terms(a, b, decay=0.5, fixed_lambda=None, **node_options):
    def arcs(graph):
        return [(v, w, label) for v, w, label in graph.to_networkx().to_directed().edges(data="label")]

    def radius(graph):
        return max(1, *np.linalg.eigvalsh(graph.adjacency.toarray()))

    similarities = node_similarities(a, b, **node_options)
    steps = np.zeros((len(a), len(b), len(a), len(b)))
    for (v, next_v, ours), (w, next_w, theirs) in product(arcs(a), arcs(b)):
        steps[v, w, next_v, next_w] = (ours == theirs) * similarities[v, w] * similarities[next_v, next_w]
    weight = decay / (radius(a) * radius(b)) if fixed_lambda is None else fixed_lambda
    steps = weight * steps.reshape(similarities.size, -1)
    longer = np.linalg.solve(np.eye(len(steps)) - steps, steps.sum(axis=1))
    return (similarities + longer.reshape(similarities.shape)).sum(axis=1)


TERMS = {"wl": wl_terms, "graphhopper": graphhopper_terms, "random-walk": random_walk_terms}


def brute_force_kernel(name, a, b, **options):
    return TERMS[name](a, b, **options).sum()


def brute_force_similarity(name, a, b, normalise="tanimoto", **options):
    both, first, second = (brute_force_kernel(name, *pair, **options) for pair in ((a, b), (a, a), (b, b)))
    return min(1, both / (math.sqrt(first * second) if normalise == "cosine" else first + second - both))
