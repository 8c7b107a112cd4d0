"""Checking a document in Python, and the validator that has MongoDB check it."""

import math
import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from ienet_schema import definition
from ienet_schema.logic import logic_problems, size_problems
from ienet_schema.notation import Schema, compiled, for_mongodb
from ienet_schema.problem import Problem, closest, dotted, suggestion
from ienet_schema.vocabulary import VERSIONS

if TYPE_CHECKING:
    from ienet_schema.explanation import Explainer

MAX_PROBLEMS = 20
"""The most problems listed for one document; one more then says that the list is cut short."""

_CONTENTS = ("models", "channels", "features")
# The schema looks no deeper than this.
_DEEPEST = 20


def check(document: object, *, outline: bool = False) -> list[Problem]:
    """Check a document against the schema of its own version, the logic of IE models and the size limits.

    The result is either errors, or warnings alone if the document can be used. In an `outline`, regular elements may
    lack geometry and material. The document is not changed, and may hold any Python values.
    """
    if not isinstance(document, dict):
        return schema_problems(document)
    if too_large := size_problems(_model(document)):
        return too_large
    if slip := _misspelt_contents(document):
        return [slip]
    return schema_problems(document, outline=outline) or _capped(_beyond_schema(document))


def schema_problems(document: object, *, outline: bool = False) -> list[Problem]:
    """The part of `check` that MongoDB also does: the schema alone."""
    version = document.get("version") if isinstance(document, dict) else None
    if not isinstance(document, dict) or not isinstance(version, str) or version not in VERSIONS:
        return _capped(_explainer(None, outline).problems(_plain(document, depth=1)))
    accepts = _validator(version, outline)
    # MongoDB returns the timestamp as a subclass of int, which would send every stored document the slow way.
    if accepts(document | {"timestamp": _plain(document["timestamp"])} if "timestamp" in document else document):
        return []
    plain = _plain(document)
    if accepts(plain):
        return []
    problems = _capped(_explainer(version, outline).problems(plain))
    if not problems:
        return [Problem(None, "", f"the document does not follow version {version} of the PBSHM Schema")]
    if problems[0].element is not None and (fitting := _nearest_fitting_version(plain, outline)):
        message = f"{problems[0].message} (the document would be valid as version {fitting})"
        problems[0] = problems[0]._replace(message=message)
    return problems


def is_model(document: object) -> bool:
    """Whether a document holds an IE model, valid or not, rather than only channels or features."""
    return _model(document) is not None


def mongo_validator() -> dict[str, Any]:
    """The ``validator`` for a MongoDB collection that takes documents of every version."""
    return {"$jsonSchema": for_mongodb(definition.any_document())}


def _model(document: object) -> Any:
    models = document.get("models") if isinstance(document, dict) else None
    return models.get("irreducibleElement") if isinstance(models, dict) else None


def _misspelt_contents(document: dict[Any, Any]) -> Problem | None:
    """The schema allows any field at the root, so it would take a misspelt ``models`` for a document without one."""
    if document.keys().isdisjoint(_CONTENTS):
        for key in islice(document, 100):
            if isinstance(key, str) and closest(key, _CONTENTS, 0.8):
                return Problem(None, dotted([key]), f"is not a known field{suggestion(key, _CONTENTS)}")
    return None


def _beyond_schema(document: dict[str, Any]) -> Iterable[Problem]:
    if (model := _model(document)) is not None:
        return logic_problems(model)
    if "models" in document:
        return [Problem(None, "models", "is empty; give it an irreducibleElement, or leave it out")]
    if document.keys().isdisjoint(_CONTENTS):
        return [Problem(None, "", "the document has no models or channels", True)]
    return []


def _capped(problems: Iterable[Problem]) -> list[Problem]:
    listed = list(islice(problems, MAX_PROBLEMS + 1))
    if len(listed) > MAX_PROBLEMS:
        warning = listed[-1].warning
        message = f"there are more {'warnings' if warning else 'problems'}; only the first {MAX_PROBLEMS} are listed"
        listed[-1] = Problem(None, "", message, warning)
    return listed


def _nearest_fitting_version(document: dict[str, Any], outline: bool) -> str | None:
    own = VERSIONS.index(document["version"])
    others = (*VERSIONS[own + 1 :], *reversed(VERSIONS[:own]))
    return next((other for other in others if _validator(other, outline)(document)), None)


def _plain(value: Any, depth: int = _DEEPEST) -> Any:
    """A copy, `depth` levels deep, with subclasses of JSON's types replaced by those types."""
    if type(value) in (str, float, bool):
        return value
    match value:
        case dict():
            return {_plain(key): _plain(inner, depth - 1) for key, inner in value.items()} if depth else {}
        case str():
            return str.__str__(value)
        case int():
            return int(value) if abs(value) <= sys.float_info.max else math.inf
        case float():
            return float(value)
        case list() | tuple():
            return [_plain(inner, depth - 1) for inner in value] if depth else []
        case _:
            return value


@cache
def _schema(version: str | None, outline: bool) -> Schema:
    return definition.identity() if version is None else definition.document(version, outline=outline)


@cache
def _validator(version: str, outline: bool) -> Callable[[Any], bool]:
    return compiled(_schema(version, outline))


@cache
def _explainer(version: str | None, outline: bool) -> "Explainer":
    from ienet_schema.explanation import Explainer

    return Explainer(_schema(version, outline))
