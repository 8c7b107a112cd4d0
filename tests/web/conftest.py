import pytest

from ienet.web import create_app
from ienet.web.site import Site
from ienet.web.workers import Workers
from tests.support.web import Script


@pytest.fixture(scope="session")
def workers():
    """Shared by the tests, so that each does not wait for numba to load."""
    pool = Workers()
    yield pool
    pool.close()


@pytest.fixture
def site(db, workers):
    opened = Site(db, workers=workers)
    yield opened
    opened.close()


@pytest.fixture
def app(site):
    made = create_app(site)
    made.testing = True
    return made


@pytest.fixture
def api(app, site):
    return Script(app, site.token)
