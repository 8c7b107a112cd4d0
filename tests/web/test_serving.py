import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

import ienet
from ienet.store.lease import Lease
from ienet.web import Server, serving
from tests.support.stored import model
from tests.support.web import Script, fetch, wait_for


@contextmanager
def command():
    with subprocess.Popen(
        [sys.executable, "-m", "ienet", "serve", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_command_prints_its_link_and_stops_cleanly(db):
    with command() as (process, link):
        assert link.startswith("http://127.0.0.1:")
        assert fetch(link, "/").status == 200
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        assert process.stderr.read().splitlines() == [
            "Keep this link to yourself: it gives every right. Ctrl-C stops the server."
        ]


def test_a_killed_server_leaves_no_worker_and_its_job_can_be_resumed(api, db):
    db.import_documents([model("ash"), model("elm")])
    with Lease(db.store.own("locks"), "network slow"), command() as (process, link):
        id = json.loads(fetch(link, "/api/network/build", {"name": "slow", "algorithm": "wl"}).data)["id"]
        wait_for(lambda: api.get(f"/api/jobs/{id}").json["stage"])
        workers = wait_for(psutil.Process(process.pid).children)
        process.kill()
        process.wait()
        wait_for(lambda: all(map(has_ended, workers)))
    job = api.get(f"/api/jobs/{id}").json
    assert (job["state"], job["can_resume"]) == ("interrupted", True)
    assert api.finish(api.post(f"/api/jobs/{id}/resume"))["result"]["network"]["state"] == "current"


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(db, cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = cli("serve", "--port", port)
        assert (refused.exit_code, f"the port {port} is taken" in refused.stderr) == (1, True)
        monkeypatch.setattr(serving, "USUAL_PORT", port)
        with Server(db) as server:
            assert urlsplit(server.url).port != port
            assert fetch(server.link, "/").status == 200


def test_listening_beyond_loopback_needs_an_enabled_account_and_has_no_token(db, monkeypatch):
    monkeypatch.setattr(serving, "_listen", lambda *_: socket.create_server(("127.0.0.1", 0)))
    db.users.set_enabled(db.users.add("admin@example.org", "a long password").email, False)
    with pytest.raises(ienet.IenetError, match="ienet user add"):
        Server(db, "0.0.0.0")
    db.users.set_enabled("admin@example.org", True)
    with Server(db, "0.0.0.0") as server:
        assert (server.site.token, "token" in server.link) == (None, False)


def test_the_browser_gets_a_link_that_is_not_the_token(db, monkeypatch, capsys):
    opened, statuses = [], []
    monkeypatch.setattr(serving.webbrowser, "open", opened.append)

    def visit_twice():
        link = wait_for(lambda: opened)[0]
        statuses.extend(fetch(link, f"/?{urlsplit(link).query}").getheader("Location") for _ in range(2))

    monkeypatch.setattr(serving, "_wait_for_interrupt", visit_twice)
    monkeypatch.setattr(serving, "collect_garbage_seldom", list)
    serving.serve(db, port=0, open_browser=True)
    assert opened[0] != capsys.readouterr().out.strip()
    assert [location.partition("?")[0] for location in statuses] == ["/", "/sign-in"]


def test_behind_a_proxy_cookies_are_secure(db):
    with Server(db, port=0, behind_proxy=True, allowed_hosts=["bridges.invalid"]) as server:
        forwarded = {"Host": "bridges.invalid", "X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.9"}
        assert "; Secure;" in fetch(server.link, f"/?token={server.site.token}", **forwarded).getheader("Set-Cookie")


def test_twenty_readers_during_a_build_get_no_errors(db, workers):
    db.import_documents(ienet.generate("slab-bridge", count=60))
    db.networks.build("first", "wl")
    ids = [listing.id for listing in db.list()]
    with Server(db, port=0, workers=workers) as server, ThreadPoolExecutor(20) as pool:
        script = Script(server.app, server.site.token)
        with Lease(db.store.own("locks"), "network second"):
            build = script.post("/api/network/build", name="second", algorithm="wl", form="none")
            wait_for(lambda: script.job(build)["state"] == "running")

        def read(id):
            query = urlencode({"id": id, "network": "first"})
            paths = ("/", "/structure", "/transfer", "/api/nearest", "/api/networks", "/api/jobs")
            return {fetch(server.link, f"{path}?{query}").status for path in paths}

        assert set().union(*pool.map(read, ids[:20])) == {200}
        assert script.finish(build)["state"] == "done"
