"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import ienet
from ienet.errors import IenetError
from ienet.network import cluster, sweep
from tests.support.networks import assert_as_exhaustive, chains, contents

distributed = pytest.importorskip("distributed")


@pytest.fixture
def dask(tmp_path, lengths):
    """The scheduler's address, and a function that starts a worker."""
    with ExitStack() as running:

        def launch(program, *options, **environment):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", tmp_path / "scheduler.json", *options]
            # A worker is told nothing of the database.
            inherited = {name: value for name, value in os.environ.items() if not name.startswith("IENET_")}
            process = subprocess.Popen(command, env=inherited | environment, cwd=tmp_path, stderr=subprocess.DEVNULL)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        def start_worker(**environment):
            return launch("worker", "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path, **environment)

        scheduler, address = launch("scheduler", "--port", "0"), None
        while not address and scheduler.poll() is None:
            try:
                address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
            except (OSError, ValueError):
                time.sleep(0.05)
        yield address, start_worker


def test_a_cluster_that_loses_a_worker_gives_the_local_result(db, cli, dask, lengths):
    address, start_worker = dask
    workers = [start_worker(), start_worker()]
    db.import_documents(
        [
            *chains(range(1, 28)),
            *chains([2, 3], "undimensioned", volume=None),
            *chains([2], "aeroplanes", context="wing"),
        ]
    )
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)

        def kill_one_midway(stage, done, total):
            if stage == "Scoring far" and done > total / 3 and workers[0].poll() is None:
                assert [bool(held) for held in client.has_what().values()] == [True, True]
                workers[0].kill()
                workers[0].wait()

        method = {"algorithm": "lengths", "form": "none", "keep": 4, "pause": 0.002}
        db.networks.build("far", scheduler=address, progress=kill_one_midway, **method)
    assert (workers[0].poll(), lengths.scored) == (-9, [])
    db.networks.build("near", **method)
    assert contents(db, "far") == contents(db, "near")

    db.networks.drop("far")
    db.networks.drop("near")
    db.import_documents(ienet.generate("slab-bridge", 20))
    assert cli("network", "build", "far", "-a", "wl", "--keep", 4, "--scheduler", address).exit_code == 0
    db.networks.build("near", "wl", keep=4)
    assert contents(db, "far") == contents(db, "near")

    with (
        pytest.MonkeyPatch.context() as patch,
        pytest.raises(IenetError, match="worker has version 1 of lengths, not 2"),
    ):
        patch.setattr(lengths, "version", "2")
        db.networks.build("newer", "lengths", scheduler=address)


def test_workers_pass_over_blocks_and_miss_nothing(db, dask, selective, monkeypatch):
    address, start_worker = dask
    start_worker()
    monkeypatch.setattr(type(ienet.algorithm("graphhopper")), "block_size", 8)
    taken, take = [], sweep.Sweep._take
    monkeypatch.setattr(sweep.Sweep, "_take", lambda *arguments: taken.append(take(*arguments)))
    db.import_documents(ienet.generate("slab-bridge", 96))
    db.networks.build("far", keep=2, scheduler=address)
    assert len(taken) < 0.9 * 12 * 13 / 2
    assert_as_exhaustive(db, "far")


def test_a_scheduler_that_is_not_there_is_one_line_and_loses_nothing(db, cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    db.import_documents(chains([2, 3]))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = cli("network", "build", "n", "-a", "wl", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert (result.exit_code, "cannot reach a Dask scheduler" in result.stderr) == (1, True)
    assert db.networks.build("n", "wl").status().current
