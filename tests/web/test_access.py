import re
import stat
import time

import pytest
from werkzeug.exceptions import TooManyRequests

from ienet.web import create_app, throttle
from ienet.web.site import Site
from tests.support.data import REPOSITORY
from tests.support.stored import model
from tests.support.web import PASSWORD, Script, as_file

OPEN = {("GET", "/sign-in"), ("POST", "/sign-in"), ("POST", "/api/token"), ("GET", "/assets/<version>/<path:name>")}
QUESTIONS = {"/api/matrix", "/api/matrix/heatmap", "/api/matrix/csv", "/sign-out"}
"""These are POSTs that change nothing in the database."""
EMAIL = "reader@example.org"


def routes(app):
    return sorted((method, rule.rule) for rule in app.url_map.iter_rules() for method in rule.methods - {"HEAD"})


def call(client, method, rule, **options):
    return client.open(re.sub("<.*?>", "x", rule), method=method, **options)


def csrf_token(client, page="/sign-in"):
    return re.search(r'name="csrf_token" value="(.*?)"', client.get(page).text)[1]


def sign_in(client, email=EMAIL, password=PASSWORD, **options):
    return client.post(
        "/sign-in", data={"email": email, "password": password, "csrf_token": csrf_token(client)}, **options
    )


@pytest.fixture
def reader(app, db):
    db.users.add(EMAIL, PASSWORD)
    client = app.test_client()
    assert sign_in(client).status_code == 302
    return client


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer"}])
def test_every_route_refuses_a_stranger(app, headers):
    closed = set(routes(app)) - OPEN
    assert len(closed) > 35
    for method, rule in closed:
        response = call(app.test_client(), method, rule, headers=headers, query_string={"token": "wröng"})
        if method == "GET" and not rule.startswith("/api/"):
            assert (response.status_code, response.location.partition("?")[0]) == (302, "/sign-in"), rule
        else:
            assert response.status_code == 401, rule


def test_every_change_refuses_a_reader(app, reader):
    changes = [route for route in routes(app) if route[0] != "GET" and route not in OPEN and route[1] not in QUESTIONS]
    assert len(changes) >= 10
    headers = {"X-CSRFToken": csrf_token(reader, "/")}
    for method, rule in changes:
        assert call(reader, method, rule, headers=headers, json={}).status_code == 403, rule
    assert reader.post("/api/matrix", headers=headers, json={}).json == {"error": "no structures are selected"}


def test_every_route_is_documented_with_the_role_that_it_needs(app, db):
    text = (REPOSITORY / "docs" / "web.md").read_text(encoding="utf-8")
    assert sorted(set(re.findall(r"`(GET|POST) (/\S*)`", text))) == routes(app)
    roles = re.findall(r"^\| `(GET|POST) (/api/\S+)` \| (reader|editor|admin) ", text, re.MULTILINE)
    assert len(roles) == sum(rule.startswith("/api/") for _, rule in routes(app)) - 1
    for role, forbidden in (("reader", {"editor", "admin"}), ("editor", {"admin"})):
        client = Script.of_account(app, db.users.add(f"{role}@example.org", PASSWORD, role=role).email).client
        for method, rule, needed in roles:
            status = call(client, method, rule).status_code
            assert status == 403 if needed in forbidden else status in (200, 400, 404), (role, rule)


def test_every_post_with_a_cookie_needs_the_csrf_token(app, site):
    client = app.test_client()
    client.get(f"/?token={site.token}")
    for method, rule in set(routes(app)) - {("POST", "/api/token")}:
        if method != "GET":
            response = call(client, method, rule, headers={"Authorization": "Bearer wrong"}, data={"token": site.token})
            assert (response.status_code, "out of date" in response.text) == (400, True), rule


def test_the_token_opens_a_session_and_leaves_the_address(app, site):
    client = app.test_client()
    response = client.get(f"/?search=a+b&token={site.token}")
    assert response.location == "/?search=a+b"
    assert re.fullmatch(r"ienet-0=\S+; Expires=.*; HttpOnly; Path=/; SameSite=Lax", response.headers["Set-Cookie"])
    assert client.get("/api/structures").status_code == 200
    assert site.token not in client.get("/").text
    client.post("/sign-out", data={"csrf_token": csrf_token(client, "/")})
    assert client.get("/api/structures").status_code == 401


def test_a_pasted_link_signs_in(app, site):
    client = app.test_client()
    for pasted, status in (("wrong", 401), (f"http://127.0.0.1:8050/?token={site.token} ", 302)):
        assert client.post("/sign-in", data={"token": pasted, "csrf_token": csrf_token(client)}).status_code == status


def test_a_ticket_works_once(app, site):
    link = f"/?token={site.issue_ticket()}"
    assert app.test_client().get(link).location == "/"
    assert "has expired" in app.test_client().get(link, follow_redirects=True).text


@pytest.mark.parametrize("with_token", [True, False])
def test_a_token_s_session_ends_with_its_server(app, site, db, workers, with_token):
    client = app.test_client()
    client.get(f"/?token={site.token}")
    later = create_app(Site(db, with_token=with_token, workers=workers)).test_client()
    later.set_cookie("ienet-0", client.get_cookie("ienet-0").value)
    assert later.get("/api/structures").status_code == 401
    assert later.get("/api/structures", headers={"Authorization": "Bearer None"}).status_code == 401


def test_two_servers_on_one_host_keep_their_own_cookies(site):
    assert len({create_app(site, port=port).config["SESSION_COOKIE_NAME"] for port in (8050, 8051)}) == 2


@pytest.mark.parametrize("change", ["disable", "password"])
def test_disabling_an_account_or_changing_its_password_ends_its_sessions(app, db, reader, change):
    clients = [reader, Script.of_account(app, EMAIL).client]
    assert [client.get("/api/structures").status_code for client in clients] == [200, 200]
    db.users.set_enabled(EMAIL, False) if change == "disable" else db.users.set_password(EMAIL, "another password")
    assert [client.get("/api/structures").status_code for client in clients] == [401, 401]


def test_a_new_role_applies_at_once(db, reader):
    assert reader.get("/import").status_code == 403
    db.users.set_role(EMAIL, "editor")
    assert reader.get("/import").status_code == 200


def test_wrong_passwords_are_throttled_whatever_the_spelling_or_the_door(app, db):
    db.users.add(EMAIL, PASSWORD)
    client = app.test_client()
    for email in (EMAIL, EMAIL.upper(), f" {EMAIL}", "\N{FULLWIDTH LATIN SMALL LETTER R}" + EMAIL[1:], EMAIL):
        assert sign_in(client, email, "wrong").status_code == 401
    assert sign_in(client).status_code == 429
    refused = client.post("/api/token", json={"email": EMAIL, "password": PASSWORD})
    assert (refused.status_code, 0 < int(refused.headers["Retry-After"]) <= 300) == (429, True)
    assert sign_in(client, environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 302


@pytest.mark.parametrize(
    ("attempt", "most"), [(lambda n: ("here", f"user {n}"), 20), (lambda n: (f"host {n}", "me"), 50)]
)
def test_one_address_and_one_account_have_limits_that_lapse(monkeypatch, attempt, most):
    limits = throttle.Throttle()
    for number in range(most):
        limits.begin(*attempt(number))
    with pytest.raises(TooManyRequests):
        limits.begin(*attempt(most))
    later = time.monotonic() + throttle.WINDOW_SECONDS + 1
    monkeypatch.setattr(throttle.time, "monotonic", lambda: later)
    limits.begin(*attempt(most))


def test_credentials_cannot_be_query_operators(app, db):
    db.users.add(EMAIL, PASSWORD)
    assert app.test_client().post("/api/token", json={"email": {"$ne": ""}, "password": PASSWORD}).status_code == 400


@pytest.mark.parametrize(
    ("target", "reached"),
    [
        ("/pair?a=x%2Fy", "/pair?a=x%2Fy"),
        *(
            (away, "/")
            for away in ("//other.invalid", "/\\other.invalid", "https://other.invalid", "/\t/other.invalid")
        ),
    ],
)
def test_signing_in_leads_only_to_this_site(app, site, target, reached):
    client = app.test_client()
    form = {"token": site.token, "csrf_token": csrf_token(client)}
    assert client.post("/sign-in", query_string={"next": target}, data=form).location == reached


def test_only_known_hosts_are_answered(site):
    client = create_app(site, allowed_hosts=["Bridges.invalid"]).test_client()
    hosts = {"localhost:80": 200, "127.0.0.1:1": 200, "[::1]:1": 200, "bridges.invalid": 200}
    hosts |= {"other.invalid": 400, "localhost.other.invalid": 400, "127.0.0.1.other.invalid": 400, "[": 400}
    assert {host: client.get("/sign-in", headers={"Host": host}).status_code for host in hosts} == hosts


def test_pages_and_errors_carry_the_policy_and_are_not_cached(api):
    for response in (api.get("/"), api.get("/nowhere"), api.get("/api/structures")):
        assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]
        assert response.headers["Cache-Control"] == "no-store"


def test_assets_are_a_fixed_set_and_are_cached_for_long(app):
    client = app.test_client()
    folder = re.search(r'href="(/assets/\w+)/', client.get("/sign-in").text)[1]
    for name in ("plotly.js", "bootstrap.css", "page.js"):
        with client.get(f"{folder}/{name}") as response:
            assert (response.status_code, response.cache_control.max_age) == (200, 365 * 24 * 3600)
    for name in ("../app.py", "..%2Fapp.py", "fonts/../../app.py"):
        assert client.get(f"{folder}/{name}").status_code == 404


def test_the_secret_is_kept_where_only_its_owner_can_read_it(app, site, db):
    path = db.settings.home / "web-secret"
    assert create_app(site).secret_key == app.secret_key == path.read_bytes()
    path.chmod(0o644)
    assert create_app(site).secret_key != app.secret_key
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_an_editor_controls_only_their_own_jobs(app, api, db):
    db.import_documents(model())
    editor = Script.of_account(app, db.users.add("editor@example.org", PASSWORD, role="editor").email)
    theirs = api.finish(api.upload(as_file(b"{ private notes")))
    assert theirs["result"]["texts"] == {"model.json": "{ private notes"}
    assert "texts" not in editor.get(f"/api/jobs/{theirs['id']}").json["result"]
    assert editor.post(f"/api/jobs/{theirs['id']}/cancel").status_code == 403
    own = editor.finish(editor.upload(as_file(model())))
    assert own["owner"] == "editor@example.org"
    assert editor.post(f"/api/jobs/{own['id']}/cancel").status_code == 200
