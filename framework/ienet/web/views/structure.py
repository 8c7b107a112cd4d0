"""One structure: its graphs, its solids, its elements, its history and its Reality Model."""

import io
import re
from collections import defaultdict
from typing import Any

import orjson
from flask import Blueprint, Response, render_template, send_file
from flask.typing import ResponseReturnValue

import ienet
from ienet import plots, registry
from ienet.errors import UsageError
from ienet.model.model import MATERIAL_PROPERTIES
from ienet.scoring import Reduction
from ienet.store.export import extended_json
from ienet.structure import Structure
from ienet.web.arguments import Arguments
from ienet.web.methods import method_choices
from ienet.web.site import site
from ienet.web.views.jobs import submit

blueprint = Blueprint("structure", __name__)

LONGEST_FORM = 200
MOST_MEMBERS_NAMED = 6


@blueprint.get("/structure")
def page() -> str:
    """All about one model of a structure."""
    reduction, forms = _reduction(Arguments.of_request()), method_choices(site.db)["forms"]
    elements = reduction.structure.model.elements
    return render_template("structure.html", forms=forms, elements=elements, **_described(reduction))


@blueprint.get("/api/structure")
def details() -> ResponseReturnValue:
    """The same, less the figures, and with each element's details."""
    reduction = _reduction(Arguments.of_request())
    return _described(reduction) | {"elements": _elements(reduction.structure)}


@blueprint.get("/api/structure/graphs")
def graphs() -> ResponseReturnValue:
    """The graph as written and as reduced, each with the source elements behind its nodes."""
    reduction = _reduction(Arguments.of_request())
    written, reduced = ienet.reduce(reduction.structure, registry.AS_WRITTEN).graph, reduction.graph
    first = plots.graph_view(written)
    return {
        "written": {"figure": first, "elements": written.sources},
        "reduced": {"figure": plots.graph_view(reduced) if reduction.moves else first, "elements": reduced.sources},
    }


@blueprint.get("/api/structure/solids")
def solids() -> ResponseReturnValue:
    """The 3D view, and the elements that it cannot show."""
    given = Arguments.of_request()
    view = plots.solid_view(chosen_structure(given).document, given.text("up"))
    return {"figure": view.figure, "undrawable": [element._asdict() for element in view.undrawable]}


@blueprint.get("/api/structure/channels")
def channels() -> ResponseReturnValue:
    """A summary of what has been measured."""
    return site.db.channels(Arguments.of_request().required("id")).to_json()


@blueprint.get("/api/structure/document")
def document() -> Response:
    """The model as it was submitted or, given a form, as reduced."""
    given = Arguments.of_request()
    reduction = _reduction(given) if given.text("form") else None
    structure = reduction.structure if reduction else chosen_structure(given)
    name = re.sub(r"[^\w-]+", "_", f"{structure.name}-{reduction.form}" if reduction else structure.name)
    extended = orjson.loads(extended_json(reduction.document if reduction else structure.document))
    text = orjson.dumps(extended, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    return send_file(io.BytesIO(text), "application/json", as_attachment=True, download_name=f"{name}.json")


@blueprint.post("/api/structure/tags")
def set_tags() -> ResponseReturnValue:
    """Replace the tags."""
    given = Arguments.of_request()
    return site.db.set_reality(given.required("id"), tags=_whole_list(given, "tags")).to_json()


@blueprint.post("/api/structure/protected")
def set_protected() -> ResponseReturnValue:
    """Start replacing the protected elements."""
    given = Arguments.of_request()
    structure, elements = site.db.get(given.required("id")), _whole_list(given, "elements")
    structure.protecting(elements)
    return submit("protect", f"Protect elements of {structure.id}", {"id": structure.id, "elements": elements})


def chosen_structure(given: Arguments) -> Structure:
    """The model that the request names."""
    return site.structure(given.required("id"), given.timestamp())


def _whole_list(given: Arguments, name: str) -> list[str]:
    if name not in given:
        raise UsageError(f"{name} is missing; to leave none, send an empty list")
    return given.texts(name)


def _reduction(given: Arguments) -> Reduction:
    form = given.text("form") or registry.DEFAULT_FORM
    if len(form) > LONGEST_FORM:
        raise UsageError(f"a form's name has at most {LONGEST_FORM} characters")
    return ienet.reduce(chosen_structure(given), form)


def _described(reduction: Reduction) -> dict[str, Any]:
    structure, model = reduction.structure, reduction.model
    history = site.db.history(structure.id)
    rules = [
        {
            "name": rule.name,
            "summary": registry.first_paragraph(rule.__doc__),
            "undecided": rule.name in model.undecided,
            "moves": [move._asdict() for move in model.moves if move.rule == rule.name],
        }
        for rule in registry.form(reduction.form).rules
    ]
    counts = {"elements": len(model.elements), "relationships": len(model.relationships)}
    return {
        "listing": next(each for each in history if each.timestamp == structure.timestamp).to_json(),
        "description": structure.description,
        "history": [each.to_json() for each in history],
        "reduction": {"form": reduction.form, **counts, "rules": rules},
        "unitless": structure.model.unitless_lengths,
    }


def _elements(structure: Structure) -> list[dict[str, Any]]:
    written = {element["name"]: element for element in structure.document["models"]["irreducibleElement"]["elements"]}
    joins = defaultdict(list)
    for relationship in structure.model.relationships:
        for member, nature in zip(relationship.members, relationship.natures, strict=True):
            others = [other for other in relationship.members[:MOST_MEMBERS_NAMED] if other != member]
            facts = {"name": relationship.name, "type": relationship.type, "members": len(relationship.members)}
            joins[member].append(facts | {"nature": nature, "others": others})
    return [
        {
            **{name: getattr(element, name) for name in ("name", "context", "geometry", "material", "volume")},
            "protected": element.protected,
            "dimensions": written[element.name].get("geometry", {}).get("dimensions", {}),
            "properties": dict(zip(MATERIAL_PROPERTIES, element.properties, strict=True)),
            "relationships": joins[element.name],
        }
        for element in structure.model.elements
    ]
