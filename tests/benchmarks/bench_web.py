"""How fast the pages answer over loopback, from a server in a process of its own."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from urllib.parse import urlencode

import ienet
from ienet.cli.output import note
from ienet.database import private_server
from tests.benchmarks.harness import Measurement, best_time, duration
from tests.support.web import chromium, fetch

PAGE_MILLISECONDS = 200
SAMPLES = 15
READERS = 20
MOST_ROUNDS = 15
DISTINCT_BRIDGES = 4500
SUSPENSION_BRIDGES = 8
LARGE_FIGURES = "structure of about 470 elements, with its figures"
HEATMAP_POPULATION = "five-hundred"


def run():
    yield from measure(4500)


def run_large():
    yield from measure(50_000)


def measure(count):
    with database(count) as db, served(db) as link:
        ids = [listing.id for listing in db.list()]
        large = [id for id in ids if "suspension" in id]
        sample = Random(0).sample([id for id in ids if id not in large], SAMPLES)
        for name, visits in {
            "catalogue": [[f"/?page={page}"] for page in range(1, count // 50, count // 50 // SAMPLES)],
            "catalogue search": [[f"/?search={piers}-piers&sort=elements"] for piers in range(1, 10)],
            "structure, with its figures": [structure_page(id) for id in sample],
            "structure of about 470 elements, before its figures": [structure_page(id)[:1] for id in large[:4]],
            LARGE_FIGURES: [structure_page(id) for id in large[4:]],
            "transfer": [transfer_page(id) for id in sample],
        }.items():
            # The first visit loads libraries. No structure is timed twice, since the server keeps the latest.
            visit(link, visits.pop())
            times = [best_time(lambda paths=paths: visit(link, paths), 1) for paths in visits]
            detail = f"median of {len(times)} visits of {len(visits[0])} requests; slowest {duration(max(times))}"
            milliseconds = 1000 * statistics.median(times)
            target = None if name == LARGE_FIGURES else PAGE_MILLISECONDS
            yield Measurement(f"web at {count:,}: {name}", milliseconds, "ms", detail, at_most=target)
        if shutil.which("chromium"):
            yield heatmap(link, count)
        else:
            note("Chromium is not installed, so the heatmap's target is not checked.")
        yield readers_during_a_build(link, ids, count)


def structure_page(id):
    parts = ("/structure", *(f"/api/structure/{part}" for part in ("graphs", "solids", "channels")))
    return [f"{part}?{urlencode({'id': id})}" for part in parts]


def transfer_page(id):
    return [f"{part}?{urlencode({'id': id, 'network': 'wl'})}" for part in ("/transfer", "/api/nearest")]


def visit(link, paths):
    for path in paths:
        assert (response := fetch(link, path)).status == 200, response.data


def heatmap(link, count):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(link)

        def draw():
            page.goto(f"{link.partition('/?')[0]}/matrix?population={HEATMAP_POPULATION}")
            page.locator("#matrix[aria-busy=false] .hm image").wait_for(timeout=120_000)

        first, later = best_time(draw, 1), best_time(draw, 3)
    detail = f"in Chromium, scoring by graphhopper included; the first time {duration(first)}"
    return Measurement(f"web at {count:,}: 500 x 500 heatmap", later, "s", detail, at_most=2)


def readers_during_a_build(link, ids, count):
    job = json.loads(fetch(link, "/api/network/build", {"name": "unreduced", "algorithm": "wl", "form": "none"}).data)

    def read(seed):
        rng, answers = Random(seed), []
        for _ in range(MOST_ROUNDS):
            id = rng.choice(ids)
            for path in ("/", *structure_page(id), *transfer_page(id), f"/api/jobs/{job['id']}"):
                started = time.perf_counter()
                response = fetch(link, path)
                answers.append((response.status, time.perf_counter() - started))
            if json.loads(response.data).get("state") not in ("queued", "running"):
                break
        return answers

    with ThreadPoolExecutor(READERS) as pool:
        statuses, times = zip(*(answer for own in pool.map(read, range(READERS)) for answer in own), strict=True)
    assert json.loads(fetch(link, f"/api/jobs/{job['id']}").data)["state"] in ("running", "done")
    detail = f"{len(times):,} requests with no pause, median {duration(statistics.median(times))}"
    errors = sum(status != 200 for status in statuses)
    return Measurement(f"web at {count:,}: errors for {READERS} readers during a build", errors, "", detail, at_most=0)


@contextmanager
def database(count):
    """Slab bridges and a few suspension bridges. Beyond 4,500, the bridges recur under other names."""

    def documents():
        yield from ienet.generate("suspension-bridge", count=SUSPENSION_BRIDGES, hangers=214)
        for number in range(count - SUSPENSION_BRIDGES):
            if number < DISTINCT_BRIDGES:
                texts.append(json.dumps(next(bridges)))
            document = json.loads(texts[number % DISTINCT_BRIDGES])
            population = HEATMAP_POPULATION if number < 500 else f"population-{number % 10}"
            yield document | {"name": f"{document['name']}-{number}", "population": population}

    texts, bridges = [], iter(ienet.generate("slab-bridge", count=DISTINCT_BRIDGES))
    with tempfile.TemporaryDirectory() as home:
        try:
            with ienet.connect(home=home) as db:
                assert db.import_documents(documents()).added == count
                db.networks.build("wl", "wl")
                yield db
        finally:
            private_server(home).stop()


@contextmanager
def served(db):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("IENET_")}
    environment["IENET_HOME"] = os.fspath(db.settings.home)
    command = [sys.executable, "-m", "ienet", "serve", "--port", "0"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as run:
        try:
            yield run.stdout.readline().strip()
        finally:
            run.terminate()
