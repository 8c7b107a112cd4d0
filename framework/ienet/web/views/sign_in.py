"""Signing in and out."""

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import validate_csrf
from werkzeug.exceptions import TooManyRequests, Unauthorized
from wtforms import ValidationError

from ienet.web.access import SESSION_SECONDS, Visitor, bearer_token, begin_session, needs, on_this_site, public
from ienet.web.arguments import Arguments
from ienet.web.site import site

blueprint = Blueprint("sign_in", __name__)

OLD_LINK = "That link has expired. Use the one that the running server printed."


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
def page() -> ResponseReturnValue:
    """Ask for the token, or for an account's address and password."""
    error, status = OLD_LINK if "expired" in request.args else None, 200
    if request.method == "POST":
        try:
            validate_csrf(request.form.get("csrf_token"))
            given = Arguments.of_request()
            begin_session(_token_holder(given) if "token" in given else _account_holder(given))
            return redirect(on_this_site(request.args.get("next")))
        except ValidationError:
            error, status = "This page was out of date, or your browser refuses cookies. Try again.", 400
        except (Unauthorized, TooManyRequests) as refusal:
            error, status = refusal.description, refusal.code or 401
    ways = {"has_token": bool(site.token), "has_accounts": bool(site.db.users.list())}
    return render_template("sign_in.html", error=error, **ways), status


@blueprint.post("/sign-out")
@needs("reader")
def leave() -> ResponseReturnValue:
    """End the session."""
    session.clear()
    return redirect(url_for(".page"))


@blueprint.post("/api/token")
@public
def token() -> ResponseReturnValue:
    """Exchange an account's address and password for a token."""
    visitor = _account_holder(Arguments.of_request())
    return {"token": bearer_token(visitor), "role": visitor.role, "seconds": SESSION_SECONDS}


def _token_holder(given: Arguments) -> Visitor:
    # People paste the whole link as often as the token.
    if not site.is_token((given.text("token") or "").rpartition("token=")[2].strip()):
        raise Unauthorized("That is not this server's token.")
    return Visitor.token_holder()


def _account_holder(given: Arguments) -> Visitor:
    email = given.text("email") or ""
    # The database takes several spellings of an address for one account, so the limit must too.
    known = site.db.users.get(email)
    attempt = site.throttle.begin(request.remote_addr or "", known.email if known else email)
    if (user := site.db.users.authenticate(email, given.text("password") or "")) is None:
        raise Unauthorized("The address or the password is wrong, or the account is disabled.")
    site.throttle.forgive(attempt)
    return Visitor.of(user)
