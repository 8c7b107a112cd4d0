"""Talking to the web interface: as a script, and in a browser."""

import io
import json
import shutil
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.support.stored import model

PASSWORD = "a long password"
PATIENCE_SECONDS = 180
"""Enough for numba to compile on a slow machine."""
ODD_POPULATION = "=cmd|<i>'pop'"
ODD_NAMES = [
    "<img src=x onerror=alert(1)>",
    "a/b//../c \"quoted\" 'too'",
    "Brücke café & ?x=1#y %2F",
    "=1+1",
    "$where",
    "{{7*7}} %{x} $a$",
]
ODD_IDS = [f"{ODD_POPULATION}/{name}" for name in ODD_NAMES]


def odd_models():
    """Rows of decks whose structures, and last elements, have awkward names."""
    return [
        json.loads(json.dumps(model(name, decks=decks, population=ODD_POPULATION)).replace('"bank"', json.dumps(name)))
        for decks, name in enumerate(ODD_NAMES, 1)
    ]


def as_file(document, name="model.json"):
    return io.BytesIO(document if isinstance(document, bytes) else json.dumps(document, indent=1).encode()), name


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


def fetch(link, path, body=None, **headers):
    """The response, read, with the link's token sent as a bearer."""
    address = urlsplit(link)
    headers |= {"Authorization": f"Bearer {address.query.removeprefix('token=')}", "Content-Type": "application/json"}
    connection = HTTPConnection(address.netloc, timeout=120)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    response = connection.getresponse()
    response.data = response.read()
    connection.close()
    return response


class Script:
    """A client of the API with a bearer token."""

    def __init__(self, app, token):
        self.client = app.test_client()
        self.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"

    @classmethod
    def of_account(cls, app, email):
        return cls(app, app.test_client().post("/api/token", json={"email": email, "password": PASSWORD}).json["token"])

    def get(self, path, /, **arguments):
        return self.client.get(path, query_string=arguments)

    def post(self, path, /, **arguments):
        return self.client.post(path, json=arguments)

    def upload(self, *files, **options):
        return self.client.post("/api/import", data={"file": list(files), **options})

    def job(self, started):
        return self.get(f"/api/jobs/{started.json['id']}").json

    def finish(self, started):
        """The job that a response started, once it has ended."""
        assert started.status_code in (200, 202), started.json
        return wait_for(lambda: (job := self.job(started))["state"] not in ("queued", "running") and job)


@contextmanager
def chromium():
    if (program := shutil.which("chromium")) is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])
        yield browser
        browser.close()
