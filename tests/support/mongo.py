"""Fixtures for a real MongoDB: one private server for each test process, and a fresh database for each test."""

import uuid

import pytest

import ienet
from ienet.store.client import open_client
from ienet.store.private_server import PrivateServer

SETTINGS = ("IENET_MONGODB_URI", "IENET_DATABASE", "IENET_COLLECTION", "IENET_CONFIG")


@pytest.fixture(scope="session")
def mongod(tmp_path_factory):
    """A running PrivateServer; `mongod.uri` is its address."""
    server = PrivateServer(tmp_path_factory.mktemp("mongod"))
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="session")
def mongo_client(mongod):
    """A plain pymongo client of that server, for acting as another program."""
    with open_client(mongod.uri) as client:
        yield client


@pytest.fixture
def new_database_name(mongo_client):
    """Gives names of databases that do not exist yet, and drops them after the test."""
    names = []

    def new_name():
        names.append(f"test_{uuid.uuid4().hex}")
        return names[-1]

    yield new_name
    for name in names:
        mongo_client.drop_database(name)


@pytest.fixture
def database_name(mongod, new_database_name, monkeypatch):
    """A new database, which `ienet.connect()`, the command line and child processes all use during the test."""
    name = new_database_name()
    for setting in SETTINGS:
        monkeypatch.delenv(setting, raising=False)
    monkeypatch.setenv("IENET_MONGODB_URI", mongod.uri)
    monkeypatch.setenv("IENET_DATABASE", name)
    return name


@pytest.fixture
def raw_db(mongo_client, database_name):
    """The database behind `db`, as plain pymongo sees it."""
    return mongo_client[database_name]


@pytest.fixture
def db(database_name):
    """A fresh, empty Database."""
    with ienet.connect() as database:
        yield database
