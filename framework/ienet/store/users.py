"""Accounts for the web interface, in pbshm-framework's format, so that an installation's users can sign in."""

import re
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from pymongo.collation import Collation
from pymongo.collection import Collection

from ienet.errors import IenetError, UsageError, unknown
from ienet.store.failures import readable_errors
from ienet.store.layout import Document, Layout
from ienet.store.lease import Lease
from ienet.store.settings import PREFIX

ROLES = ("reader", "editor", "admin")
"""Each may do all that the one before may."""
PERMISSIONS = {role: f"ienet-{role}" for role in ROLES}
ROOT = "root"
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 1024
IGNORING_CASE = Collation("en", strength=2)


class User(NamedTuple):
    """An account."""

    email: str
    name: str
    role: str
    enabled: bool
    needs_new_password: bool
    """Whether the password's hash is of a kind that can no longer be checked."""
    session_key: str
    """Changes with the password, so that a session which holds an older one can be ended."""

    def can(self, role: str) -> bool:
        """Whether the account is enabled and has the rights of the role."""
        return self.enabled and ROLES.index(self.role) >= ROLES.index(role)

    def to_json(self) -> dict[str, Any]:
        """What may be shown of the account."""
        return {field: value for field, value in self._asdict().items() if field != "session_key"}


@readable_errors
class Users:
    """The accounts. They are disabled, never deleted."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    @cached_property
    def collection(self) -> Collection[Document]:
        """The configured collection; else an installation's, if this is one; else our own."""
        database, name = self._layout.database, self._layout.settings.user_collection
        if name is None and (self._layout.identity_index() or {}).get("name") == "pbshm_framework_channel":
            name = next(iter(database.list_collection_names(filter={"name": "users"})), None)
        return database[name or f"{PREFIX}users"]

    def list(self) -> list[User]:
        """Every account, by email address."""
        return sorted(map(_user, self.collection.find({"emailAddress": {"$type": "string"}})))

    def get(self, email: str) -> User | None:
        """The account with this address, in any letter case."""
        return _user(found) if (found := self._find(email)) else None

    def authenticate(self, email: str, password: str) -> User | None:
        """The enabled account that these open, or None. An unknown address takes as long as a wrong password."""
        from werkzeug.security import check_password_hash, generate_password_hash

        if not isinstance(password, str) or len(password) > LONGEST_PASSWORD:
            return None
        found = self._find(email)
        if found is None or (user := _user(found)).needs_new_password:
            generate_password_hash(password)
            return None
        try:
            return user if check_password_hash(found["password"], password) and user.enabled else None
        except ValueError:
            return None

    def add(
        self, email: str, password: str, *, role: str = "reader", first_name: str = "", second_name: str = ""
    ) -> User:
        """Make an account."""
        email = email.strip()
        if not (re.fullmatch(r"[^@\s]+@[^@\s]+", email) and email.isprintable() and len(email) <= 254):
            raise UsageError(f"{email!r} is not an email address")
        account = {
            "emailAddress": email,
            "password": _hashed(password),
            # An installation's validator may refuse an empty name.
            "firstName": first_name.strip() or email.partition("@")[0],
            "secondName": second_name.strip() or "-",
            "enabled": True,
            "permissions": [_permission(role)],
        }
        self._layout.prepare()
        with Lease(self._layout.locks, "users"):
            if self._find(email):
                raise IenetError(f"{email} already has an account")
            self.collection.insert_one(account)
        return _user(account)

    def set_enabled(self, email: str, enabled: bool) -> User:
        """Allow or forbid signing in."""
        return self._set(self._existing(email), enabled=enabled)

    def set_password(self, email: str, password: str) -> User:
        """Replace the password."""
        return self._set(self._existing(email), password=_hashed(password))

    def set_role(self, email: str, role: str) -> User:
        """Replace the role. Permissions that belong to other programs are kept."""
        account, permission = self._existing(email), _permission(role)
        others = [other for other in _permissions(account) if other not in PERMISSIONS.values()]
        if ROOT in others and role != "admin":
            raise IenetError(
                f"{email} has the installation's root permission, which makes an admin; take it away there first"
            )
        return self._set(account, permissions=[*others, permission])

    def _find(self, email: str) -> Document | None:
        if not isinstance(email, str) or not email.strip().isprintable():
            return None
        query = {"emailAddress": email.strip()}
        return self.collection.find_one(query) or self.collection.find_one(query, collation=IGNORING_CASE)

    def _existing(self, email: str) -> Document:
        if (account := self._find(email)) is None:
            raise unknown("user", email, (user.email for user in self.list()))
        return account

    def _set(self, account: Document, **fields: object) -> User:
        self.collection.update_one({"_id": account["_id"]}, {"$set": fields})
        return _user(account | fields)


def _user(account: Document) -> User:
    permissions, hashed = _permissions(account), str(account.get("password"))
    granted = [role for role in ROLES if PERMISSIONS[role] in permissions or ROOT in permissions]
    names = (str(account.get(field) or "") for field in ("firstName", "secondName"))
    return User(
        email=account["emailAddress"],
        name=" ".join(name for name in names if name not in ("", "-")),
        role=granted[-1] if granted else ROLES[0],
        enabled=account.get("enabled") is True,
        needs_new_password=not hashed.startswith(("scrypt", "pbkdf2")),
        session_key=sha256(hashed.encode()).hexdigest()[:32],
    )


def _permissions(account: Document) -> list[object]:
    permissions = account.get("permissions")
    return permissions if isinstance(permissions, list) else []


def _permission(role: str) -> str:
    if role not in PERMISSIONS:
        raise unknown("role", role, ROLES)
    return PERMISSIONS[role]


def _hashed(password: str) -> str:
    from werkzeug.security import generate_password_hash

    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise UsageError(f"a password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters")
    try:
        return generate_password_hash(password)
    except UnicodeError:
        raise UsageError("the password is not valid Unicode text") from None
