"""Reading and reducing models: the cost for a bridge, and how it grows with size."""

import orjson

from ienet.model import read_model
from ienet_canonical import CANONICAL, PAPER
from tests.benchmarks.harness import Measurement, best_time, slab_bridges, speedup
from tests.support.drawing import bridge, grid


def run():
    structures = slab_bridges()[::7]
    documents = [structure.document for structure in structures]
    texts = list(map(orjson.dumps, documents))

    def each(job, items):
        return best_time(lambda: all(map(job, items))) / len(items)

    yield speedup("Read a bridge's model", each(read_model, documents), each(orjson.loads, texts), "parsing its JSON")
    models = [structure.model for structure in structures]
    for form in (CANONICAL, PAPER):
        yield Measurement(f"Reduce a bridge to the form {form.name}", 1e3 * each(form.reduce, models), "ms")
    small, large = (each(CANONICAL.reduce, [read_model(bridge(grid(piers, 5, skew=20)))]) for piers in (100, 1000))
    yield Measurement("Time to reduce 5,000 columns in skew piers, against 500", large / small, "x", at_most=20)
