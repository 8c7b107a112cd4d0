"""The largest common subgraph by exhaustion, a check of any claimed one, and graphs to try them on."""

from itertools import combinations, permutations

import networkx as nx

from tests.support.graphs import make_graph


def joints_of(graph):
    """Each edge's label, by its ends in both orders."""
    labels = graph.edge_labels or [""] * len(graph.edges)
    return {
        ends: label for (a, b), label in zip(graph.edges.tolist(), labels, strict=True) for ends in ((a, b), (b, a))
    }


def pieces_of(graph):
    return list(nx.connected_components(graph.to_networkx()))


def brute_force_size(a, b):
    """The best total over all pairings of pieces, growing every connected match of each pair a node at a time."""
    a_joints, b_joints = joints_of(a), joints_of(b)

    def largest(left, right):
        pairs = [(u, v) for u in left for v in right if a.labels[u] == b.labels[v]]
        level = {frozenset([pair]) for pair in pairs}
        size = 0
        while level:
            size += 1
            level = {
                match | {(u, v)}
                for match in level
                for u, v in pairs
                if any((u, x) in a_joints for x, _ in match)
                and all(u != x and v != y and a_joints.get((u, x)) == b_joints.get((v, y)) for x, y in match)
            }
        return size

    sizes = [[largest(left, right) for right in pieces_of(b)] for left in pieces_of(a)]
    if len(sizes) > len(sizes[0]):
        sizes = list(zip(*sizes, strict=True))
    choices = permutations(range(len(sizes[0])), len(sizes))
    return max(sum(row[column] for row, column in zip(sizes, choice, strict=True)) for choice in choices)


def assert_is_common_subgraph(a, b, matches):
    """One to one, label-preserving, induced, and connected within each pair of pieces."""
    pairs = [(match.a, match.b) for match in matches]
    a_joints, b_joints = joints_of(a), joints_of(b)
    assert all(a.labels[u] == b.labels[v] for u, v in pairs)
    assert all(a_joints.get((u, x)) == b_joints.get((v, y)) for (u, v), (x, y) in combinations(pairs, 2))
    for side, graph in enumerate((a, b)):
        matched, whole = {pair[side] for pair in pairs}, graph.to_networkx()
        assert len(matched) == len(pairs)
        for piece in nx.connected_components(whole):
            assert not piece & matched or nx.is_connected(whole.subgraph(piece & matched))


def size_by_subgraphs(a, b):
    """The same for two connected graphs, by listing their connected subgraphs: quicker where symmetry abounds."""

    def key(graph, joints, nodes):
        edges = {(i, j): joints[u, v] for (i, u), (j, v) in combinations(enumerate(nodes), 2) if (u, v) in joints}
        return make_graph([graph.labels[node] for node in nodes], list(edges), edge_labels=edges.values()).key

    sides = [(graph, joints_of(graph)) for graph in (a, b)]
    levels = [{frozenset([node]) for node in range(len(graph))} for graph in (a, b)]
    size = 0
    while True:
        keys = [{nodes: key(*side, list(nodes)) for nodes in level} for side, level in zip(sides, levels, strict=True)]
        common = set(keys[0].values()) & set(keys[1].values())
        if not common:
            return size
        size += 1
        levels = [
            {nodes | {v} for nodes in own if own[nodes] in common for u, v in joints if u in nodes and v not in nodes}
            for own, (_, joints) in zip(keys, sides, strict=True)
        ]


def random_graph(rng, labels, joints=False, most_nodes=7):
    """Anything from a forest to a clique."""
    size, density = rng.randint(1, most_nodes), rng.random() ** 2
    edges = {(rng.randrange(node), node) for node in range(1, size) if rng.random() < 0.85}
    edges = sorted(edges | {pair for pair in combinations(range(size), 2) if rng.random() < density})
    return make_graph(
        rng.choices(labels, k=size), edges, edge_labels=rng.choices("xxy", k=len(edges)) if joints else None
    )


def repetitive_graph(rng, labels, joints=False, size=10):
    """A connected graph that grows by copies of a node, or of a node with a leaf, as hangers and columns do."""
    nodes, edges = [rng.choice(labels)], {}
    kinds = "xxy" if joints else "x"
    while len(nodes) < size:
        holders = {holder: rng.choice(kinds) for holder in rng.choices(range(len(nodes)), k=rng.randint(1, 3))}
        label, leaf, are_linked = rng.choice(labels), rng.choice([None, None, *labels]), rng.random() < 0.2
        copies = []
        while len(nodes) < size and (not copies or rng.random() < 0.6):
            edges |= {(holder, len(nodes)): kind for holder, kind in holders.items()}
            edges |= {(copy, len(nodes)): "x" for copy in copies if are_linked}
            copies.append(len(nodes))
            nodes.append(label)
            if leaf:
                edges[copies[-1], len(nodes)] = "x"
                nodes.append(leaf)
    return make_graph(nodes, list(edges), edge_labels=edges.values() if joints else None)
