import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import ienet
from ienet.cli.main import main
from tests.support.data import AUTHORS_DATA

pytest_plugins = ["tests.support.mongo"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_own_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("IENET_MONGODB_URI", "IENET_DATABASE", "IENET_COLLECTION", "IENET_CONFIG"):
            patch.delenv(name, raising=False)
        patch.setenv("IENET_HOME", os.fspath(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not AUTHORS_DATA.is_dir():
        pytest.skip("needs the papers' data, which is not ours to ship: set IENET_TEST_DATA to its folder")
    return AUTHORS_DATA


@pytest.fixture(scope="session")
def matching_bridges(shared_data):
    return ienet.load(shared_data / "matching-bridges.tar.xz")


@pytest.fixture(scope="session")
def multi_column_bridges(shared_data):
    return ienet.load(shared_data / "multi-column-bridges.tar.xz")


@pytest.fixture
def cli():
    """Runs the command line in this process, giving exit_code, stdout and stderr. A traceback fails the test."""

    def run(*arguments, input=None, env=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=input, env=env, catch_exceptions=False)

    return run
