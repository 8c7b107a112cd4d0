"""Runs in pbshm-network-mcs's own environment: documents on standard input, its time and sizes on standard output."""

import json
import sys
import time
from itertools import combinations

from pbshm.graphcomparison import backtracking, matrix

graphs = [
    matrix.generate_attributed_graph_from_ie_model(document, matrix.ComparisonType.ContextualType)
    for document in json.load(sys.stdin)
]
sizes = []
start = time.perf_counter()
for pair in combinations(graphs, 2):
    # It wants the larger graph first.
    solutions = backtracking.backtrack(*sorted(pair, key=lambda graph: -len(graph["graph"])))
    sizes.append(max(map(len, solutions), default=0))
json.dump({"seconds": time.perf_counter() - start, "sizes": sizes}, sys.stdout)
