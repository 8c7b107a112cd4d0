"""Why the schema refuses a document, in words."""

import json
import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import jsonschema
from jsonschema import ValidationError

from ienet_schema.notation import INTEGER_RANGES, Schema, choice, compiled, inside
from ienet_schema.problem import Problem, closest, dotted, quoted, suggestion
from ienet_schema.vocabulary import MATERIAL_TYPES

Errors = Iterator[ValidationError]

_TYPE_NAMES = {
    "object": "an object",
    "array": "a list",
    "string": "text",
    "double": "a number",
    "int": "a whole number",
    "long": "a whole number",
}
_OWNERS = {
    ("models", "irreducibleElement", "elements"): "element",
    ("models", "irreducibleElement", "relationships"): "relationship",
    ("channels",): "channel",
}
# Field names are short and often share a word ("topWidth", "baseWidth"), so a slip must be closer than for a value.
_FIELD_LIKENESS = 0.72
_MOST_FIELDS_SEARCHED = 100


class Explainer:
    """Finds the causes of a refusal by one schema. Documents must hold plain Python types."""

    def __init__(self, schema: Schema) -> None:
        self._item_validators: dict[int, Callable[[Any], bool]] = {}
        self._validator = jsonschema.validators.extend(_validator_class(), {"items": self._items})(schema)

    def problems(self, document: Any) -> Iterator[Problem]:
        """One problem for each value at fault, found as they are asked for."""
        reported: set[tuple[Any, ...]] = set()
        explained: set[tuple[Any, ...]] = set()
        for error in self._validator.iter_errors(document):
            path = tuple(error.absolute_path)
            # A rule about a whole object often fails only because of a fault inside it that is already reported.
            is_echo = error.validator in ("anyOf", "not", "minProperties") and bool(path) and path in explained
            if path not in reported and not is_echo:
                reported.add(path)
                explained.update(path[:length] for length in range(len(path)))
                yield _located(document, path, _message(error))

    def _items(self, validator: Any, items: Schema, instance: Any, schema: Schema) -> Errors:
        """Descend only into the items that the fast validator refuses, so that a large model is explained quickly."""
        if not isinstance(instance, list):
            return
        if id(items) not in self._item_validators:
            self._item_validators[id(items)] = compiled(items)
        accepts = self._item_validators[id(items)]
        for index, item in enumerate(instance):
            if not accepts(item):
                yield from validator.descend(item, items, path=index)


@cache
def _validator_class() -> Any:
    keywords = {
        "bsonType": _bson_type,
        "enum": _enum,
        "required": _required,
        "additionalProperties": _additional_properties,
        "dependencies": _dependencies,
        "switch": _switch,
        "if": jsonschema.Draft7Validator.VALIDATORS["if"],
    }
    return jsonschema.validators.extend(jsonschema.Draft4Validator, keywords)


def _located(document: Any, path: tuple[Any, ...], message: str) -> Problem:
    for prefix, kind in _OWNERS.items():
        depth = len(prefix) + 1
        if path[: depth - 1] == prefix and len(path) >= depth:
            name = _at(_at(document, prefix)[path[depth - 1]], ["name"])
            if isinstance(name, str) and name:
                return Problem(name, dotted(path[depth:]), message, kind=kind)
    return Problem(None, dotted(path), message if path else f"the document {message}")


def _at(value: Any, path: Any) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _message(error: ValidationError) -> str:
    schema, value = error.schema, error.instance
    match error.validator:
        case "anyOf" | "not":
            return str(schema["hint"])
        case "minLength" | "maxLength":
            message = f"must have {_span(schema.get('minLength'), schema.get('maxLength'), 'character')}"
            message += f", but {quoted(value)} has {len(value)}"
        case "minItems" | "maxItems":
            message = f"must have {_span(schema.get('minItems'), schema.get('maxItems'), 'item')}, not {len(value)}"
        case "minProperties":
            message = f"must have {_span(schema['minProperties'], None, 'field')}, not {len(value)}"
        case "minimum" | "maximum":
            message = f"must be {_span(schema.get('minimum'), schema.get('maximum'))}, not {_shown(value)}"
        case "enum" if "material" in error.absolute_path and (full := _full_material(value, error.validator_value)):
            message = f"{error.message.partition('; did you mean')[0]}; did you mean the nested types {full}?"
        case _:
            message = error.message
    return f"{message}; {schema['hint']}" if "hint" in schema and not message.endswith("?") else message


def _full_material(word: Any, allowed: list[str]) -> str | None:
    """The way down to a narrow material, such as steel, from one of the `allowed` wider ones."""
    paths = (path for path in MATERIAL_TYPES if isinstance(word, str) and path[-1].casefold() == word.casefold())
    return next((" > ".join(path) for path in paths if not set(allowed).isdisjoint(path[:-1])), None)


def _span(least: int | None, most: int | None, noun: str = "") -> str:
    amount = f"at least {least}" if most is None else f"exactly {most}" if least == most else f"{least} to {most}"
    return f"{amount} {noun}{'' if (most or least) == 1 else 's'}" if noun else amount


def _shown(value: Any) -> str:
    match value:
        case str():
            return f"the text {quoted(value)}"
        case dict():
            return "an object"
        case list():
            return "a list"
        case bool() | None:
            return json.dumps(value)
        case int() | float():
            return f"{value:.3e}" if len(str(value)) > 30 else json.dumps(value)
        case _:
            return f"a value of type {quoted(type(value).__name__)}"


def _has_type(value: Any, name: str) -> bool:
    match name:
        case "int" | "long":
            return type(value) is int and value in INTEGER_RANGES[name]
        case "double":
            return type(value) in (int, float) and math.isfinite(value)
        case _:
            return isinstance(value, {"object": dict, "array": list, "string": str}[name])


def _bson_type(validator: Any, names: list[str], instance: Any, schema: Schema) -> Errors:
    if not any(_has_type(instance, name) for name in names):
        wanted = " or ".join(_TYPE_NAMES[name] for name in names if name != "int" or "double" not in names)
        if type(instance) is int and (span := INTEGER_RANGES.get(names[0])):
            wanted += f" from {span[0]} to {span[-1]}"
        elif type(instance) is float and "double" in names:
            wanted = "a finite number"
        yield ValidationError(f"must be {wanted}, not {_shown(instance)}")
    elif isinstance(instance, str) and not _is_text(instance):
        yield ValidationError(f"{quoted(instance)} is not valid Unicode")
    elif isinstance(instance, dict) and not all(map(_is_text, instance)):
        yield ValidationError("has a field whose name is not valid text")


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


def _enum(validator: Any, words: list[str], instance: Any, schema: Schema) -> Errors:
    allowed = words[0] if len(words) == 1 else f"one of {', '.join(words)}"
    if not isinstance(instance, str):
        yield ValidationError(f"must be {allowed}, but is {_shown(instance)}")
    elif instance not in words:
        yield ValidationError(f"{quoted(instance)} is not {allowed}{suggestion(instance, words)}")


def _required(validator: Any, names: list[str], instance: Any, schema: Schema) -> Errors:
    if not isinstance(instance, dict):
        return
    known = schema.get("properties", {})
    for name in names:
        if name in instance:
            continue
        strangers = [key for key in instance if key not in known and _is_text(key)][:_MOST_FIELDS_SEARCHED]
        if slip := closest(name, strangers, _FIELD_LIKENESS):
            yield ValidationError(f"is not a known field{suggestion(slip, [name])}", path=[slip])
        else:
            words = known.get(name, {}).get("enum")
            yield ValidationError("is missing" + (f"; give one of {', '.join(words)}" if words else ""), path=[name])


def _additional_properties(validator: Any, others: Schema | bool, instance: Any, schema: Schema) -> Errors:
    if not isinstance(instance, dict):
        return
    known = schema.get("properties", {})
    for key in instance:
        if key in known or not _is_text(key):
            continue
        if others is False:
            meant = suggestion(key, [name for name in known if name not in instance])
            yield ValidationError(f"is not allowed here; the fields are {', '.join(known)}{meant}", path=[key])
        else:
            yield from validator.descend(instance[key], others, path=key)


def _dependencies(validator: Any, needs: dict[str, list[str]], instance: Any, schema: Schema) -> Errors:
    for name, others in needs.items():
        if isinstance(instance, dict) and name in instance:
            for error in _required(validator, others, instance, schema):
                error.message = error.message.replace("is missing", f"is needed with {name}")
                yield error


def _switch(validator: Any, value: tuple[list[str], Any], instance: Any, schema: Schema) -> Errors:
    path, groups = value
    word = _at(instance, path)
    cases = [case for words, case in groups if isinstance(word, str) and word in words]
    every_word = choice(word for words, _ in groups for word in words)
    yield from validator.descend(instance, cases[0] if cases else inside(path, every_word))
