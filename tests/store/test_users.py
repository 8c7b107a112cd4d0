import json

import pytest
from werkzeug.security import generate_password_hash

from ienet.errors import IenetError, UsageError
from tests.support.stored import install

EMAIL = "Editor@example.org"


def test_an_accounts_life_from_the_command_line(db, cli, raw_db):
    assert cli("user", "add", EMAIL, "--role", "editor", input="first secret\n").exit_code == 0
    assert "first secret" not in str(raw_db.ienet_users.find_one())
    user = db.users.authenticate(" editor@EXAMPLE.org", "first secret")
    assert [user.can(role) for role in ("reader", "editor", "admin")] == [True, True, False]
    assert "already has an account" in cli("user", "add", EMAIL.lower(), input="long enough\n").stderr

    cli("user", "password", EMAIL, input="second secret\r\n")
    assert db.users.authenticate(EMAIL, "first secret") is None
    assert db.users.get(EMAIL).session_key != user.session_key
    cli("user", "disable", EMAIL)
    assert db.users.authenticate(EMAIL, "second secret") is None
    assert not db.users.get(EMAIL).can("reader")
    assert "disabled" in cli("user", "list").stdout
    cli("user", "enable", EMAIL)
    cli("user", "role", EMAIL, "reader")
    assert db.users.authenticate(EMAIL, "second secret").role == "reader"
    assert json.loads(cli("user", "list", "--json").stdout) == [
        {"email": EMAIL, "name": "Editor", "role": "reader", "enabled": True, "needs_new_password": False}
    ]


@pytest.mark.parametrize(
    ("email", "password", "role"),
    [("nobody", "long enough", "reader"), (EMAIL, "short", "reader"), (EMAIL, "long enough", "root")],
)
def test_bad_accounts_are_refused(db, email, password, role):
    with pytest.raises(UsageError):
        db.users.add(email, password, role=role)


def test_an_installations_users_sign_in_and_keep_their_permissions(db, raw_db):
    install(raw_db)
    hashed = generate_password_hash("their own", "pbkdf2:sha256:1000")
    common = {"firstName": "A", "secondName": "B", "enabled": True, "password": hashed}
    raw_db.users.insert_many(
        [
            common | {"emailAddress": "root@example.org", "permissions": ["root"]},
            common | {"emailAddress": "plain@example.org", "permissions": ["autostat-browse"]},
            common | {"emailAddress": "old@example.org", "permissions": [], "password": "sha3_512$salt$00"},
        ]
    )
    assert db.users.authenticate("root@example.org", "their own").role == "admin"
    assert db.users.authenticate("plain@example.org", "their own").role == "reader"
    assert db.users.authenticate("old@example.org", "their own") is None
    assert db.users.get("old@example.org").needs_new_password
    assert db.users.authenticate({"$ne": ""}, "their own") is None
    db.users.set_role("plain@example.org", "admin")
    assert raw_db.users.find_one({"emailAddress": "plain@example.org"})["permissions"] == [
        "autostat-browse",
        "ienet-admin",
    ]
    with pytest.raises(IenetError, match="root permission"):
        db.users.set_role("root@example.org", "reader")
