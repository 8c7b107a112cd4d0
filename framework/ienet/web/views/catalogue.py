"""The catalogue: finding and selecting structures."""

from typing import Any

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ienet.errors import UsageError
from ienet.web.access import needs
from ienet.web.arguments import Arguments
from ienet.web.site import site
from ienet.web.views.jobs import submit

blueprint = Blueprint("catalogue", __name__)

PAGE_LENGTH = 50
MOST_LISTED = 5000
"""Also the most that can be selected, and so drawn in a matrix."""


@blueprint.get("/")
def page() -> str:
    """A page of the structures."""
    db, given = site.db, Arguments.of_request()
    total = db.count(**filters(given))
    pages = max(1, -(-total // PAGE_LENGTH))
    number = min(given.integer("page", 1, 1, 10**9), pages)
    offset = (number - 1) * PAGE_LENGTH
    listings = db.list(**filters(given), **_order(given), offset=offset, limit=PAGE_LENGTH)
    return render_template(
        "catalogue.html",
        listings=listings,
        with_data=db.with_data(listing.id for listing in listings),
        total=total,
        offset=offset,
        page=number,
        pages=pages,
        populations=db.populations(),
        tags=db.tags(),
        skipped=db.skipped(),
        most_selected=MOST_LISTED,
        **_order(given),
    )


@blueprint.get("/api/structures")
def structures() -> ResponseReturnValue:
    """The structures that pass the filters."""
    db, given = site.db, Arguments.of_request()
    offset, limit = given.integer("offset", 0, 0, 10**9), given.integer("limit", PAGE_LENGTH, 0, MOST_LISTED)
    listings = db.list(**filters(given), **_order(given), offset=offset, limit=limit)
    return {"total": db.count(**filters(given)), "structures": [listing.to_json() for listing in listings]}


@blueprint.get("/api/populations")
def populations() -> ResponseReturnValue:
    """The number of structures in each population, and with each tag."""
    return {"populations": site.db.populations(), "tags": site.db.tags()}


@blueprint.post("/api/structures/remove")
@needs("admin")
def remove() -> ResponseReturnValue:
    """Start removing structures."""
    ids = selected_ids(Arguments.of_request())
    if not ids:
        raise UsageError("id is missing")
    for id in ids:
        site.db.entry(id)
    return submit("remove", f"Remove {ids[0] if len(ids) == 1 else f'{len(ids):,} structures'}", {"ids": ids})


def filters(given: Arguments) -> dict[str, Any]:
    """The request's conditions, as `Database.list` takes them."""
    return {"search": given.text("search"), "population": given.texts("population"), "tags": given.texts("tag")}


def selected_ids(given: Arguments, name: str = "id") -> list[str]:
    """The request's ids, each once."""
    ids = list(dict.fromkeys(given.texts(name)))
    if len(ids) > MOST_LISTED:
        raise UsageError(f"at most {MOST_LISTED:,} structures can be selected, not {len(ids):,}")
    return ids


def _order(given: Arguments) -> dict[str, Any]:
    return {"sort": given.text("sort") or "id", "descending": given.flag("descending")}
