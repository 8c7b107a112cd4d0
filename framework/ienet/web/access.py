"""Who a visitor is, and what they may do. Every route is closed unless it says otherwise."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from flask import Flask, current_app, g, redirect, request, session, url_for
from flask_login import LoginManager, UserMixin, current_user, login_user
from flask_wtf.csrf import CSRFProtect
from itsdangerous import BadSignature, URLSafeTimedSerializer
from werkzeug.exceptions import Forbidden, Unauthorized
from werkzeug.wrappers import Response

from ienet.database import ROLES, User
from ienet.web.site import site

View = TypeVar("View", bound=Callable[..., Any])

SESSION_SECONDS = 14 * 24 * 3600
PUBLIC = "public"
READING = ("GET", "HEAD")


@dataclass(eq=False)
class Visitor(UserMixin):  # type: ignore[misc]
    """The holder of the server's token, or of an account."""

    id: str
    """It changes with the token or the password, which ends the sessions that hold it."""
    email: str
    role: str

    @classmethod
    def of(cls, user: User) -> "Visitor":
        """The holder of an account."""
        return cls(f"{user.session_key} {user.email}", user.email, user.role)

    @classmethod
    def token_holder(cls) -> "Visitor":
        """Whoever started the server."""
        return cls(sha256(str(site.token).encode()).hexdigest(), "", "admin")


def needs(role: str, most_bytes: int | None = None) -> Callable[[View], View]:
    """Set the role that a route needs. By default that is reader for GET, and editor for anything else.

    `most_bytes` raises the limit on the size of a request, for those who have the role.
    """

    def mark(view: View) -> View:
        vars(view).update(role=role, most_bytes=most_bytes)
        return view

    return mark


def public(view: View) -> View:
    """Open a route to strangers."""
    return needs(PUBLIC)(view)


def can(role: str) -> bool:
    """Whether the current visitor has the rights of the role."""
    return bool(current_user.is_authenticated and ROLES.index(current_user.role) >= ROLES.index(role))


def is_api() -> bool:
    """Whether the current request wants JSON."""
    return request.path.startswith("/api/")


def bearer_token(visitor: Visitor) -> str:
    """What a script sends to act as this visitor."""
    return _signer().dumps(visitor.id)


def on_this_site(target: str | None) -> str:
    """The address if it is a path here, or else the first page."""
    return target if target and re.fullmatch(r"/(?![/\\])[!-~]*", target) else "/"


def add_access(app: Flask) -> None:
    """Check the visitor's role and, for a change that rests on a cookie, its CSRF token, before every request."""
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None)
    csrf, logins = CSRFProtect(app), LoginManager(app)
    logins.session_protection = None
    logins.user_loader(_visitor)
    logins.request_loader(lambda _: _bearer())
    app.add_template_global(can)

    @app.before_request
    def guard() -> Response | None:
        view = app.view_functions.get(request.endpoint or "")
        role = getattr(view, "role", "reader" if request.method in READING or view is None else "editor")
        if role == PUBLIC:
            return None
        if "token" in request.args and request.method in READING and not is_api():
            return _enter_with_token()
        if not current_user.is_authenticated:
            if is_api() or request.method not in READING:
                raise Unauthorized("Sign in, or send a token as 'Authorization: Bearer TOKEN'.")
            return redirect(url_for("sign_in.page", next=_here()))
        if not can(role):
            raise Forbidden(f"This needs the rights of an {role}, and you have those of {_one(current_user.role)}.")
        request.max_content_length = getattr(view, "most_bytes", None)
        if request.method not in READING and not g.get("is_bearer"):
            csrf.protect()
        return None


def begin_session(visitor: Visitor) -> None:
    """Sign the visitor in, keeping nothing of an earlier session."""
    session.clear()
    session.permanent = True
    login_user(visitor)


def _enter_with_token() -> Response:
    """Whether it is right or wrong, the token leaves the address bar."""
    given = request.args["token"]
    if site.is_token(given) or site.redeem_ticket(given):
        begin_session(Visitor.token_holder())
    if current_user.is_authenticated:
        return redirect(_here())
    return redirect(url_for("sign_in.page", next=_here(), expired=1))


def _here() -> str:
    query = urlencode([(name, value) for name, value in request.args.items(multi=True) if name != "token"])
    return on_this_site(quote(request.path) + (query and f"?{query}"))


def _visitor(id: str) -> Visitor | None:
    if email := id.partition(" ")[2]:
        user = site.db.users.get(email)
        visitor = Visitor.of(user) if user and user.enabled else None
    else:
        visitor = Visitor.token_holder() if site.token else None
    return visitor if visitor and visitor.id == id else None


def _bearer() -> Visitor | None:
    if not (request.authorization and request.authorization.type == "bearer"):
        return None
    # No browser adds this header unasked, so it cannot be forged from another site.
    g.is_bearer = True
    token = request.authorization.token or ""
    try:
        return Visitor.token_holder() if site.is_token(token) else _visitor(_signer().loads(token, SESSION_SECONDS))
    except BadSignature:
        return None


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="bearer")


def _one(role: str) -> str:
    return f"{'a' if role == 'reader' else 'an'} {role}"
