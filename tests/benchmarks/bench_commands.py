"""Every command and page as a user meets it: on a small population, and on a large one of towers and frames."""

import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import orjson

import ienet
from ienet.generators import mixed_population
from ienet.web import Server
from tests.benchmarks.bench_import import environment, scratch
from tests.benchmarks.harness import Measurement, best_time, duration

ALGORITHMS = ("graphhopper", "wl", "random-walk", "mcs")


def large_population():
    """It starts with two towers of 2,000 elements, which are the pair that gets explained."""
    giants = ienet.generate("lattice-tower", 4, 7, levels=(160, 170))
    return [*giants, *ienet.generate("lattice-tower", 498, 8), *ienet.generate("building-frame", 498, 9)]


def run():
    with scratch() as (folder, server, _):
        small = dict(session(folder / "small", server, mixed_population()))
        large = dict(session(folder / "large", server, large_population()))
        for name, seconds in large.items():
            yield Measurement(
                f"{name}: 1,000 towers and frames", seconds, "s", f"{duration(small[name])} on the demo's 68"
            )
        for algorithm in ALGORITHMS:
            with TemporaryDirectory() as empty:
                pair = ("compare", "a.json", "b.json", "-a", algorithm)
                seconds = timed(pair, folder / "small", os.environ | {"NUMBA_CACHE_DIR": empty})
            yield Measurement(f"ienet compare -a {algorithm}: first ever use", seconds, "s", "compiling included")


def timed(arguments, folder, settings):
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "ienet", *arguments], cwd=folder, env=settings, check=True, capture_output=True
    )
    return time.perf_counter() - start


def session(folder, server, documents):
    folder.mkdir()
    (folder / "all.jsonl").write_bytes(b"\n".join(map(orjson.dumps, documents)))
    (folder / "a.json").write_bytes(orjson.dumps(documents[0]))
    (folder / "b.json").write_bytes(orjson.dumps(documents[1]))
    (folder / "new.json").write_bytes(orjson.dumps(next(ienet.generate("lattice-tower", seed=99))))
    a, b, last = (f"{each['population']}/{each['name']}" for each in (*documents[:2], documents[-1]))
    for algorithm in ALGORITHMS:
        ienet.explain(*ienet.generate("slab-bridge", 2), algorithm=algorithm)

    commands = {
        "validate": "validate all.jsonl",
        "reduce, one model": "reduce a.json -o reduced.json",
        "compare, all pairs": "compare all.jsonl -o scores.npy",
        "compare -a wl, all pairs": "compare all.jsonl -a wl -o scores.npy",
        "compare -a random-walk, one against all": "compare new.json --against all.jsonl -a random-walk --json",
        **{f"explain -a {algorithm}": f"explain a.json b.json -a {algorithm}" for algorithm in ALGORITHMS},
        "import": "import all.jsonl",
        "list": "list",
        "network build": "network build near",
        "nearest, stored": f"nearest {a} --network near",
        "nearest, a file": "nearest new.json --network near",
        "import, one more": "import new.json",
        "remove": f"remove {last}",
        "network update": "network update",
        "network communities": "network communities near",
        "network export": "network export near -o edges.csv",
        "export": "export -o export.jsonl",
        "db backup": "db backup all.backup",
    }
    for name, line in commands.items():
        yield f"ienet {name}", timed(line.split(), folder, environment(server, folder.name))

    requests = {
        "catalogue": ("/", {}),
        "structure, graphs": ("/api/structure/graphs", {"id": a}),
        "structure, 3D": ("/api/structure/solids", {"id": a}),
        "transfer sources": ("/api/nearest", {"id": a, "network": "near"}),
        "pair": ("/api/pair", {"a": a, "b": b, "network": "near"}),
        "network map": ("/api/network/map", {"name": "near"}),
    }
    with ienet.connect(server.uri, database=folder.name, collection="structures") as db, Server(db) as site:
        for name, (path, query) in requests.items():
            request = Request(
                f"{site.url}{path}?{urlencode(query)}", headers={"Authorization": f"Bearer {site.site.token}"}
            )
            for when in ("first visit", "again"):
                yield f"Web, {name}, {when}", best_time(lambda request=request: urlopen(request).read(), 1)
