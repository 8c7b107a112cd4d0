"""Plugins as strangers install them, each seen from a fresh process."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.models import chain

SOUND = """
from ienet.plugin import Algorithm
class Plugin(Algorithm):
    name = {name!r}
    def compare(self, a, b):
        return {score}
"""


def python(*arguments, site):
    environment = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, env=environment)


def install(site, distribution, name, source):
    module = distribution.replace("-", "_")
    (site / f"{module}.py").write_text(source)
    details = site / f"{module}-1.0.dist-info"
    details.mkdir()
    (details / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n")
    (details / "entry_points.txt").write_text(f"[ienet.algorithms]\n{name} = {module}:Plugin\n")


@pytest.fixture
def models(tmp_path):
    path = tmp_path / "chains.json"
    path.write_text(json.dumps([chain(length).document for length in (2, 3, 4)]))
    return path


def test_a_scaffolded_plugin_installs_passes_and_builds_a_network(cli, tmp_path, monkeypatch, models, database_name):
    monkeypatch.chdir(tmp_path)
    assert cli("plugins", "new", "edge-overlap").exit_code == 0
    site = tmp_path / "site"
    installed = python(
        "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", site, "./edge-overlap", site=site
    )
    assert installed.returncode == 0, installed.stderr
    own_tests = python("-m", "pytest", "-q", "edge-overlap", site=site)
    assert "2 passed" in own_tests.stdout, own_tests.stdout

    def ienet(*arguments):
        result = python("-m", "ienet", *arguments, site=site)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    assert "-p most_neighbours=6" in ienet("plugins", "list")
    assert "ok   symmetry" in ienet("plugins", "check", "edge-overlap")
    ienet("import", models)
    ienet("network", "build", "overlaps", "-a", "edge-overlap")
    nearest = json.loads(ienet("nearest", "test-models/chain-3", "--network", "overlaps", "--json"))
    assert [(each["id"], each["similarity"]) for each in nearest] == [
        ("test-models/chain-4", pytest.approx(3 / 4)),
        ("test-models/chain-2", pytest.approx(2 / 3)),
    ]


@pytest.mark.parametrize(
    ("name", "exit_code"), [("../escape", 2), ("two words", 2), ("wl", 1), ("schema", 1), ("there", 1)]
)
def test_new_refuses_a_bad_or_taken_name(cli, tmp_path, monkeypatch, name, exit_code):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "there").mkdir()
    assert cli("plugins", "new", name).exit_code == exit_code
    assert [path.name for path in tmp_path.rglob("*")] == ["there"]


def test_broken_plugins_are_listed_with_reasons_and_harm_nothing(tmp_path, models):
    install(tmp_path, "a-thief", "wl", SOUND.format(name="wl", score=0))
    install(tmp_path, "raiser", "raises", "raise RuntimeError('no licence file')")
    install(tmp_path, "quitter", "quits", "raise SystemExit(3)")
    install(tmp_path, "stray", "stray", "Plugin = 5")
    install(tmp_path, "muddled", "muddled", SOUND.format(name="other", score=1))

    listed = json.loads(python("-m", "ienet", "plugins", "list", "--json", site=tmp_path).stdout)
    errors = {each["origin"]: each["error"] for each in listed if each["error"]}
    assert errors.pop("a-thief 1.0").startswith("its name is taken by ienet ")
    assert errors == {
        "raiser 1.0": "RuntimeError: no licence file",
        "quitter 1.0": "SystemExit: 3",
        "stray 1.0": "its entry point must name a subclass of ienet.plugin.Algorithm",
        "muddled 1.0": "it is registered as 'muddled' but calls itself 'other'",
    }
    ours = python("-m", "ienet", "compare", models, "-a", "wl", "--json", site=tmp_path)
    assert json.loads(ours.stdout)["similarity"][0][0] == 1
    theirs = python("-m", "ienet", "compare", models, "-a", "raises", site=tmp_path)
    assert (theirs.returncode, theirs.stderr) == (
        1,
        "Error: the algorithm 'raises' cannot be used: RuntimeError: no licence file\n",
    )


def test_a_score_that_differs_between_processes_is_caught(tmp_path):
    install(
        tmp_path,
        "hasher",
        "hasher",
        SOUND.format(name="hasher", score="1 if len(a) == len(b) else hash('x') % 99991 / 1e5"),
    )
    result = python("-m", "ienet", "plugins", "check", "hasher", site=tmp_path)
    assert result.returncode == 1
    assert [line for line in result.stdout.splitlines() if "FAIL" in line] == [
        "FAIL repeatability: a second run gives the same scores"
    ]


@pytest.mark.parametrize(
    ("arguments", "absent"), [(["--help"], {"numpy", "pymongo", "flask"}), (["plugins", "list"], set())]
)
def test_help_and_listing_import_nothing_heavy(tmp_path, arguments, absent):
    result = python("-X", "importtime", "-m", "ienet", *arguments, site=tmp_path)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "click" in imported
    assert not imported & {"numba", "jax", "dask", "scipy", *absent}
