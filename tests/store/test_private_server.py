import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time

import psutil
import pytest

import ienet
from ienet.database import DatabaseError
from ienet.errors import IenetError
from ienet.store import mongod_program
from ienet.store.mongod_program import find_mongod
from ienet.store.private_server import PrivateServer
from tests.support.stored import model, names


@pytest.fixture
def server(tmp_path):
    server = PrivateServer(tmp_path / ("a long folder, with spaces and é " * 5))
    yield server
    server.stop()


def kill(server):
    os.kill(server.pid, signal.SIGKILL)
    while server.pid is not None:
        time.sleep(0.01)


def put_on_path(monkeypatch, folder, version, on_start):
    """A program named mongod that fails to start, as one does on an unsuitable machine."""
    program = folder / "mongod"
    program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "db version v{version}" && exit\n{on_start}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return program


def test_it_is_private_detached_and_capped(mongod, mongo_client):
    process = psutil.Process(mongod.pid)
    assert process.net_connections("inet") == []
    assert stat.S_IMODE(mongod.socket.parent.stat().st_mode) == stat.S_IMODE(mongod.folder.stat().st_mode) == 0o700
    assert os.getsid(mongod.pid) != os.getsid(0)
    assert mongo_client.admin.command("serverStatus")["wiredTiger"]["cache"]["maximum bytes configured"] == 2**29


def test_processes_that_start_it_at_once_share_one_server_which_outlives_them(server):
    script = "import sys, ienet.database as d; s = d.private_server(sys.argv[1]); s.start(); print(s.pid)"
    command = [sys.executable, "-c", script, server.folder.parent]
    starters = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert {int(starter.communicate()[0]) for starter in starters} == {server.pid}
    assert len(os.fsencode(server.socket)) <= 107
    assert server.stop()
    assert server.pid is None
    assert not server.stop()


def test_a_kill_gives_one_line_from_every_call_and_loses_no_acknowledged_write(server, tmp_path):
    server.start()
    with ienet.connect(f"{server.uri}/?serverSelectionTimeoutMS=300", database="ienet") as db:
        for number in range(10):
            db.import_documents(model(f"n{number}"))
        db.tag("footbridges/n9", "last")
        network = db.networks.build("spans", "wl")
        db.backup(tmp_path / "backup")
        kill(server)
        calls = [
            *(db.list, db.status, db.refresh, db.users.list, db.weights.names, db.networks.update, network.communities),
            lambda: db.import_documents(model()),
            lambda: db.export(tmp_path / "export"),
            lambda: db.restore(tmp_path / "backup"),
            lambda: db.nearest("footbridges/n1", "spans"),
        ]
        for call in calls:
            with pytest.raises(DatabaseError, match=r"^cannot reach MongoDB[^\n]*$"):
                call()
    assert (server.data / "mongod.lock").read_text().strip()
    with ienet.connect(home=server.folder.parent) as db:
        assert (db.count(), names(db, tags="last")) == (10, ["n9"])


def test_another_server_on_the_socket_is_refused_and_a_lost_socket_can_be_recovered_from(server, mongod):
    server.start()
    server.socket.unlink()
    server.socket.symlink_to(mongod.socket)
    with pytest.raises(IenetError, match=f"serves {mongod.data}"):
        server.start()
    server.socket.unlink()
    with pytest.raises(IenetError, match="ienet db stop"):
        server.start()
    if sys.platform != "linux":
        kill(server)
    server.stop()
    server.start()
    assert server.pid not in (None, mongod.pid)


@pytest.mark.parametrize(
    ("on_start", "message"),
    [
        ("echo 'MongoDB cannot start: this kernel is unsuitable' >&2; exit 1", "this kernel is unsuitable"),
        ("kill -ILL $$", "processor lacks"),
        ("exit 62", "another release series"),
        ("""echo '{"s":"I","msg":"hi"}'; echo '{"s":"F","msg":"No","attr":{"error":"bad"}}'; exit 9""", "No: bad"),
        ("exit 3", "code 3"),
    ],
)
def test_a_failure_to_start_is_noticed_at_once_with_its_cause(server, tmp_path, monkeypatch, on_start, message):
    put_on_path(monkeypatch, tmp_path, "8.0.1", on_start)
    with pytest.raises(IenetError, match=message):
        server.start()


def test_data_is_never_opened_by_another_series(server, tmp_path, monkeypatch):
    server.start()
    server.stop()
    series = (server.folder / "series").read_text().strip()
    suitable = find_mongod(series)
    newer = put_on_path(monkeypatch, tmp_path, "99.0.0", "exit 62")
    monkeypatch.setattr(mongod_program, "_installed", {series: suitable}.__getitem__)
    assert find_mongod().path == newer
    with server.connect() as client:
        assert client.server_info()["version"].startswith(series)


def test_a_failed_install_says_what_to_do(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(mongod_program.platformdirs, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with pytest.raises(IenetError, match=r"could not install MongoDB 7\.3.*PATH.*IENET_MONGODB_URI"):
        find_mongod("7.3")
    assert "Installing MongoDB 7.3 from conda-forge" in caplog.text


def test_a_socket_folder_that_others_can_open_is_refused(server, tmp_path):
    server.socket = tmp_path / "open" / "a.sock"
    server.socket.parent.mkdir()
    server.socket.parent.chmod(0o777)
    with pytest.raises(IenetError, match="only you can open"):
        server.start()


def test_status_does_not_start_it_and_stop_stops_it(server, cli):
    env = {"IENET_HOME": str(server.folder.parent)}
    assert "not running" in cli("db", "status", env=env).stdout
    assert "not running" in cli("db", "stop", env=env).stdout
    assert not server.folder.exists()
    assert cli("list", "--json", env=env).stdout == "[]\n"
    status = json.loads(cli("db", "status", "--json", env=env).stdout)
    assert (status["running"], status["pid"], status["structures"]) == (True, server.pid, 0)
    assert "has stopped" in cli("db", "stop", env=env).stdout
    assert server.pid is None
