"""The notation in which the schema is written, and its translation for each validator.

It is MongoDB's ``$jsonSchema`` with three more keywords, which let a refusal be traced to one cause:

- ``switch``: the text at a path picks the schema that applies;
- ``if``, with ``then`` and ``else``, as in later JSON Schema drafts;
- ``hint``: a sentence for the user, about a refusal by this very schema.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

Schema = dict[str, Any]

INTEGER_RANGES = {"int": range(-(2**31), 2**31), "long": range(-(2**63), 2**63)}

ANYTHING: Schema = {}
NUMBER: Schema = {"bsonType": ["int", "double"]}
TIMESTAMP: Schema = {"bsonType": ["long"], "hint": "a timestamp counts nanoseconds since 1970"}


def text(shortest: int = 0, longest: int | None = None) -> Schema:
    """Text of a bounded length."""
    return {"bsonType": ["string"], **_given(minLength=shortest or None, maxLength=longest)}


def choice(words: Iterable[str]) -> Schema:
    """One of these words."""
    return {"enum": list(words)}


def array(items: Schema, fewest: int = 0, most: int | None = None) -> Schema:
    """A list of a bounded length."""
    return {"bsonType": ["array"], "items": items, **_given(minItems=fewest or None, maxItems=most)}


def fields(required: Mapping[str, Schema] = {}, optional: Mapping[str, Schema] = {}) -> Schema:
    """More demands on a value that is already known to be an object."""
    return _given(required=list(required) or None, properties={**required, **optional} or None)


def record(
    required: Mapping[str, Schema] = {}, optional: Mapping[str, Schema] = {}, others: Schema | bool = False
) -> Schema:
    """An object. Further fields are forbidden (False), free (True), or held to the schema `others`."""
    rest = {} if others is True else {"additionalProperties": others}
    return {"bsonType": ["object"], **fields(required, optional), **rest}


def inside(path: Iterable[str], schema: Schema) -> Schema:
    """Objects nested along `path`, ending in `schema`."""
    for key in reversed(list(path)):
        schema = record({key: schema}, others=True)
    return schema


def switch(path: str, cases: Mapping[str, Schema]) -> Schema:
    """An object that meets the case named at the dotted `path`."""
    groups: list[tuple[list[str], Schema]] = []
    for word, case in cases.items():
        if words := next((words for words, known in groups if known == case), None):
            words.append(word)
        else:
            groups.append(([word], case))
    return {"switch": (path.split("."), groups)}


def every(*schemas: Schema) -> Schema:
    """All of these at once."""
    demanding = [schema for schema in schemas if schema]
    return {"allOf": demanding} if len(demanding) > 1 else next(iter(demanding), ANYTHING)


def for_mongodb(schema: Schema) -> Schema:
    """The schema as a MongoDB ``$jsonSchema``."""
    return _translate(schema, lambda types: {"bsonType": types[0] if len(types) == 1 else list(types)})


def for_json(schema: Schema) -> Schema:
    """The schema as JSON Schema draft 4. Any finite number will do for a double, since it can be stored as one."""
    return _translate(schema, _json_type)


def compiled(schema: Schema) -> Callable[[Any], bool]:
    """A fast test of whether a value meets the schema. It refuses types that JSON lacks wherever it meets them."""
    from jsonschema_rs import Draft4Validator

    is_valid = Draft4Validator(for_json(schema)).is_valid

    def accepts(value: Any) -> bool:
        try:
            return is_valid(value)
        except ValueError:
            return False

    return accepts


def _json_type(types: list[str]) -> Schema:
    if "double" in types:
        others = [name for name in types if name not in ("int", "double")]
        type_ = ["number", *others] if others else "number"
        # Whole-number bounds are several times quicker to test, so they go first and settle nearly every number.
        return {"anyOf": [{"type": type_, "minimum": -most, "maximum": most} for most in (2**53, sys.float_info.max)]}
    if span := INTEGER_RANGES.get(types[0]):
        return {"type": "integer", "allOf": [{"minimum": span[0], "maximum": span[-1]}]}
    return {"type": types[0]}


def _translate(schema: Schema, typed: Callable[[list[str]], Schema]) -> Schema:
    result = typed(schema["bsonType"]) if "bsonType" in schema else {}
    for keyword, value in schema.items():
        match keyword:
            case "bsonType" | "hint" | "then" | "else":
                pass
            case "switch":
                path, groups = value
                branches = [every(inside(path, choice(words)), case) for words, case in groups]
                result["anyOf"] = [_translate(branch, typed) for branch in branches]
            case "if":
                branches = [every(value, schema["then"]), every({"not": value}, schema["else"])]
                result["anyOf"] = [_translate(branch, typed) for branch in branches]
            case "properties":
                result[keyword] = {name: _translate(inner, typed) for name, inner in value.items()}
            case "allOf" | "anyOf":
                result[keyword] = [_translate(inner, typed) for inner in value]
            case "items" | "additionalProperties" | "not" if isinstance(value, dict):
                result[keyword] = _translate(value, typed)
            case _:
                result[keyword] = value
    return result


def _given(**keywords: object) -> Schema:
    return {keyword: value for keyword, value in keywords.items() if value is not None}
