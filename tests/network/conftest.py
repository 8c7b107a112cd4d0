import pytest

from tests.support.networks import lengths_installed


@pytest.fixture
def lengths(tmp_path_factory):
    with lengths_installed(tmp_path_factory.mktemp("site")) as algorithm:
        yield algorithm
