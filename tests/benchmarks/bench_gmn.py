"""The graph matching network: what it learns, how long that takes, and how fast it scores."""

import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np

import ienet
from ienet.scoring import Scorer, score_on_threads
from ienet.training.evaluation import quality
from tests.benchmarks.harness import Measurement, best_time, duration, slab_bridges
from tests.support.data import AUTHORS_DATA

PIERS_AND_COLUMNS = [(1, 6), (2, 3), (3, 2), (6, 1), (2, 6), (3, 4), (4, 3), (6, 2)]
PEAK_MEMORY = """
import resource, sys, ienet
bridges = ienet.generate("slab-bridge", count=20, piers="72-78", columns=3)
size = lambda bridge: len(bridge["models"]["irreducibleElement"]["elements"])
large = sorted((bridge for bridge in bridges if size(bridge) >= 470), key=size)[:2]
ienet.compare(large[:1], large[1:], algorithm="gmn", model=sys.argv[1])
print(*map(size, large))
try:
    # On Linux, ru_maxrss would count the memory of the process that started this one.
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
except OSError:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def run():
    bridges = slab_bridges()
    classes = {bridge.id: layout(bridge) for bridge in bridges}
    labelled = ienet.train(bridges, classes=classes)
    yield from learning("gmn with labels", labelled, bridges)
    yield from learning("gmn with no labels", ienet.train(bridges), bridges)
    references = reference_forms()
    yield from learning(
        "gmn against reference forms", ienet.train(bridges, classes=classes, against=references), bridges, references
    )
    yield from equal_column_counts()
    yield from throughput(labelled.weights, bridges)
    yield memory(labelled.weights)


def layout(bridge):
    """Its piers, and the columns in each."""
    return tuple(map(int, re.search(r"(\d+)-(?:span|piers)-(\d+)-column", bridge.name).groups()))


def reference_forms():
    if AUTHORS_DATA.is_dir():
        return ienet.load(AUTHORS_DATA / "reference-forms")
    return [ienet.Structure.from_checked(ienet.reduce(each).document) for each in ienet.generate("slab-bridge", 9, 1)]


def split(training, name, bridges):
    ids = set(training.splits[name])
    return [bridge for bridge in bridges if bridge.id in ids]


def distinct(bridges):
    """One bridge for each graph, so that none is found nearest to its own copy."""
    return list({ienet.reduce(bridge, "none").to_graph(joints=True).key: bridge for bridge in bridges}.values())


def learning(name, training, bridges, references=None):
    """Scores the test split afresh, and takes the true classes from the bridges' names."""
    test = distinct(split(training, "test", bridges))
    scores = ienet.compare(test, references, algorithm="gmn", model=training.weights).similarity
    rows, columns = list(map(layout, test)), references and list(map(layout, references))
    found, baseline = quality(scores, rows, columns), training.report.baseline
    detail = f"{len(test)} test graphs; label counts alone"
    yield Measurement(f"{name}: pair AUC", found.auc, "", f"{detail} {baseline.auc:.4f}", at_least=0.999)
    yield Measurement(
        f"{name}: nearest is of the right class",
        100 * found.nearest,
        "%",
        f"{detail} {baseline.nearest:.1%}",
        at_least=99,
    )
    gaps = np.abs(np.array(rows)[:, :1] - np.array(columns or rows)[:, 0])
    means = [scores[gaps == gap].mean() for gap in np.unique(gaps)]
    detail = "by difference in spans: " + ", ".join(f"{mean:.3f}" for mean in means)
    yield Measurement(
        f"{name}: steps in span count at which the mean falls",
        100 * np.mean(np.diff(means) < 0),
        "%",
        detail,
        at_least=100,
    )
    detail = f"{training.weights.settings['outcome']['updates']} updates; with the examples, compiling and the test"
    yield Measurement(f"{name}: training", training.report.seconds, "s", detail, at_most=180)


def equal_column_counts():
    """Only pairs with as many columns count, so the network has to see how columns form piers."""
    bridges = [
        ienet.Structure.from_checked(document)
        for piers, columns in PIERS_AND_COLUMNS
        for document in ienet.generate("slab-bridge", count=250, piers=piers, columns=columns)
    ]
    training = ienet.train(bridges, classes={bridge.id: layout(bridge) for bridge in bridges})
    known = split(training, "training", bridges)
    by_total = defaultdict(list)
    for bridge in distinct(split(training, "test", bridges)):
        by_total[np.prod(layout(bridge))].append(bridge)
    ours, counted = [], []
    for test in by_total.values():
        classes = list(map(layout, test))
        ours.append(quality(ienet.compare(test, algorithm="gmn", model=training.weights).similarity, classes))
        counted.append(quality(chance_of_one_class(known, test), classes))
    for name, field in (("pair AUC", "auc"), ("nearest is of the right class", "nearest")):
        value, baseline = (np.mean([getattr(each, field) for each in some]) for some in (ours, counted))
        detail = f"a classifier trained on label counts reaches {baseline:.3f}"
        yield Measurement(f"gmn, equal column counts: {name}", value, "", detail, at_least=round(baseline + 0.001, 3))
    yield Measurement("gmn, equal column counts: training", training.report.seconds, "s", at_most=180)


def chance_of_one_class(known, test):
    """The baseline: each test bridge's classes are those of the 25 training bridges with the nearest label counts."""
    counts = [Counter(element.context for element in bridge.model.elements) for bridge in (*known, *test)]
    table = np.array([[count[label] for label in ("deck", "column", "ground")] for count in counts])
    distances = np.abs(table[len(known) :, None] - table[: len(known)]).sum(axis=2)
    is_near = distances <= np.sort(distances)[:, 24:25]
    votes = is_near @ np.array([[layout(bridge) == each for each in PIERS_AND_COLUMNS] for bridge in known], float)
    chances = votes / votes.sum(axis=1, keepdims=True)
    return chances @ chances.T


def throughput(weights, bridges):
    scorer = Scorer(ienet.algorithm("gmn", model=weights))
    graphs = {each.key: each for each in (scorer.represent(bridge) for bridge in Random(0).sample(bridges, 400))}
    chosen = sorted(list(graphs.values())[:256], key=lambda each: len(each.graph))
    seconds = best_time(lambda: list(score_on_threads(scorer.chunk_pairs(chosen))))
    a, b = np.array([len(each.graph) for each in chosen])[np.array(np.triu_indices(len(chosen), 1))]
    detail = f"{len(chosen)} distinct bridges of {np.mean([a, b]):.0f} elements, {duration(seconds)}"
    yield Measurement("gmn scoring, at Li et al.'s sizes", len(a) / seconds, "pairs/s", detail)

    # Only the matrix products that are done count, at their unpadded sizes: a multiply and an add for each term.
    size = {name: array.size for name, array in weights.arrays.items()}
    network = weights.settings["network"]
    for_each_node = sum(size[name] for name in ("receiver", "sender", "update_input", "update_state"))
    a_step = (a + b) * for_each_node + 3 * a * b * network["node_state"]
    rate = 2 * (network["steps"] * a_step + (a + b) * size["readout"] + size["graph"]).sum() / seconds
    matrix = np.ones((3000, 3000), np.float32)
    peak = 2 * len(matrix) ** 3 / best_time(lambda: matrix @ matrix, 5)
    detail = f"{rate / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s, on all cores"
    yield Measurement(
        "gmn scoring: share of the float32 matrix-multiply rate", 100 * rate / peak, "%", detail, at_least=25
    )


def memory(weights):
    with tempfile.TemporaryDirectory() as folder:
        weights.save(path := Path(folder, "weights"))
        done = subprocess.run([sys.executable, "-c", PEAK_MEMORY, path], capture_output=True, check=True)
    first, second, kibibytes = map(int, done.stdout.split())
    detail = f"the whole process, for bridges of {first} and {second} elements"
    return Measurement("gmn scoring: peak memory for a large pair", kibibytes * 1024 / 1e9, "GB", detail, at_most=2)
