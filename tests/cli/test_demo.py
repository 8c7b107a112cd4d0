import ienet
from ienet import demo


def test_the_demo_builds_every_network_apart_from_the_users_structures(cli, db, mongod, mongo_client, monkeypatch):
    monkeypatch.setenv("IENET_HOME", str(mongod.folder.parent))
    monkeypatch.setitem(demo.NETWORKS, "mcs", {"budget": 20_000})
    try:
        first = cli("demo", "--no-serve")
        assert first.exit_code == 0
        assert "generated-truss" in first.stdout
        assert cli("demo", "--no-serve").stdout == first.stdout
        with ienet.connect(mongod.uri, database=demo.DATABASE) as shown:
            assert shown.networks.names() == ["graphhopper", "mcs", "random-walk", "wl"]
            assert all(status.current for status in shown.networks.list())
        assert (db.count(), db.networks.names()) == (0, [])
    finally:
        mongo_client.drop_database(demo.DATABASE)
