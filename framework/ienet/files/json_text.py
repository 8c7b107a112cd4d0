"""Parsing the text of one JSON document: quickly if it is good, with the place and the cause if it is not."""

import json
import re
from typing import Any, NamedTuple

import numpy as np
import orjson

from ienet.files import limits
from ienet.plugin.reader import Refusal

# orjson reserves twelve times the size of its input.
LARGEST_QUICK_TEXT = 16 * limits.MIB
TOKEN = r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}]|NaN|-?Infinity|-?[0-9][0-9.eE+-]*+'
TOO_DEEP = f"the document is nested deeper than the limit of {limits.NESTING} levels"
TRUNCATED = "the JSON is truncated: it ends in the middle of a document"
ORJSON_NESTING = 255


class Place(NamedTuple):
    """Where a text starts in its file."""

    line: int = 1
    column: int = 1

    def after(self, text: bytes) -> "Place":
        """Where the next text starts."""
        if lines := count(text, b"\n"):
            return Place(self.line + lines, len(text) - text.rindex(b"\n"))
        return Place(self.line, self.column + len(text))

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}"


def count(text: bytes, character: bytes) -> int:
    """``text.count(character)``, three times as fast on long texts."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == character[0]))


def parse(text: bytes, start: Place) -> Any:
    """The value of UTF-8 JSON or Extended JSON. Raises Refusal for faults, repeated keys and NaN."""
    if (
        len(text) > limits.DOCUMENT_VALUES
        and sum(count(text, mark) for mark in (b",", b"{", b"[")) > limits.DOCUMENT_VALUES
    ):
        raise Refusal(f"{start}: the document holds more than the limit of {limits.DOCUMENT_VALUES:,} values")
    if len(text) <= LARGEST_QUICK_TEXT:
        try:
            value = orjson.loads(text)
            echo = orjson.dumps(_buried(value))
        except (orjson.JSONDecodeError, orjson.JSONEncodeError):
            pass
        else:
            if _nothing_lost(text, echo):
                return _with_bson_types(value, echo.count(b'"$')) if b"$" in echo else value
    return _parse_with_care(text, start)


def _buried(value: Any) -> Any:
    """The value so deep in lists that orjson's own limit on nesting acts as ours, which saves walking the value."""
    for _ in range(ORJSON_NESTING - limits.NESTING):
        value = [value]
    return value


def too_deep(value: Any) -> bool:
    """Whether lists and dictionaries are nested beyond the limit."""
    level = [value] if type(value) in (dict, list) else []
    for _ in range(limits.NESTING):
        inner = (item for outer in level for item in (outer.values() if type(outer) is dict else outer))
        level = [item for item in inner if type(item) in (dict, list)]
    return bool(level)


def _nothing_lost(text: bytes, echo: bytes) -> bool:
    """Whether orjson certainly dropped no repeated key and rounded no huge integer, judging by what it writes back."""
    if b"+" in echo and re.search(rb"e\+\d", echo):
        return False
    # Every key has its colon, so a dropped key shows in their number, unless an escaped colon makes up for it.
    if (first := text.find(b"\\")) >= 0 and text.find(b"\\u003", first, text.rfind(b"\\") + 5) >= 0:
        return False
    return count(text, b":") == count(echo, b":")


def _parse_with_care(raw: bytes, start: Place) -> Any:
    def refusal(text: str, position: int, cause: str) -> Refusal:
        lines = text.count("\n", 0, position)
        column = position - text.rfind("\n", 0, position) + (0 if lines else start.column - 1)
        return Refusal(f"{Place(start.line + lines, column)}: {cause}")

    try:
        text = raw.decode()
    except UnicodeDecodeError as error:
        before = raw[: error.start].decode()
        cause = (
            TRUNCATED if error.reason == "unexpected end of data" else "this is not UTF-8 text; save the file as UTF-8"
        )
        raise refusal(before, len(before), cause) from None
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise refusal(text, *_syntax_fault(error)) from None
    except ValueError:
        raise refusal(text, *_first_bad_token(text)) from None
    except RecursionError:
        raise Refusal(f"{start}: {TOO_DEEP}") from None
    if too_deep(value):
        raise Refusal(f"{start}: {TOO_DEEP}")
    if re.search(r"\\u[dD][89a-fA-F]", text):
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            escape = f"\\u{ord(error.object[error.start]):x}"
            raise refusal(text, text.lower().find(escape), f"{escape} is only half of a character") from None
    return _with_bson_types(value, None) if '"$' in text or "\\u0024" in text else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("repeated key")
    return mapping


def _finite(token: str) -> float:
    number = float(token)
    if number - number != 0:
        raise ValueError("not finite")
    return number


def _first_bad_token(text: str) -> tuple[int, str]:
    """The position of the first repeated key or impossible number, which the parser's hooks cannot give."""
    open_objects: list[set[str]] = []
    for match in re.finditer(TOKEN, text):
        token = match[0]
        if token == "{":
            open_objects.append(set())
        elif token == "}":
            open_objects.pop()
        elif match[2]:
            key = json.loads(match[1])
            if key in open_objects[-1]:
                return match.start(), f"the key {match[1][:80]} is repeated in one object; keep only one"
            open_objects[-1].add(key)
        elif token in ("NaN", "Infinity", "-Infinity"):
            return (
                match.start(),
                f"{token} is not a number that JSON allows; give a finite number or leave the field out",
            )
        elif not match[1] and re.fullmatch(r"-?\d+(\.\d+)?([eE][+-]?\d+)?", token) and np.isinf(float(token)):
            return match.start(), f"the number {token[:20]} is too large"
    return 0, "a number is too long"


def _syntax_fault(error: json.JSONDecodeError) -> tuple[int, str]:
    """The position and the cause of a syntax error, in a user's words."""
    text, position = error.doc, error.pos
    before, rest = text[:position].rstrip(), text[position:].rstrip()
    if not before and not rest:
        return position, "a document is missing here"
    cut_in_a_word = len(rest) < 6 and any(
        word.startswith(rest) for word in ("true", "false", "null", "-", ".", "e-", "e+")
    )
    cut_in_a_text = error.msg.startswith("Unterminated") or re.fullmatch(r"\\?u[0-9a-fA-F]{0,4}", rest[:7])
    if cut_in_a_text or (cut_in_a_word and error.msg != "Extra data"):
        return len(text.rstrip()), TRUNCATED
    if "trailing comma" in error.msg or (before.endswith(",") and rest[0] in "]}"):
        return text.rindex(",", 0, position + 1), "a trailing comma is not allowed in JSON; remove it"
    if rest.startswith(("//", "/*", "#")):
        return position, "comments are not allowed in JSON"
    if rest[0] in "'\u201c\u201d\u2018":
        return position, f'JSON needs plain double quotes ("), not {rest[0]}'
    if error.msg == "Extra data":
        return position, "more text follows the end of the document; is a comma or a bracket missing before this?"
    if error.msg.startswith("Invalid control"):
        return position, "a line break or control character inside a text; is its closing quote missing?"
    return position, f"not valid JSON: {error.msg[0].lower()}{error.msg[1:]}, found {rest[:20].splitlines()[0]!r}"


def _with_bson_types(document: Any, marks: int | None) -> Any:
    """Replace Extended JSON's wrappers, such as ``{"$oid": ...}``, with the values that they stand for.

    `marks` is at least the number of wrappers, if known. Most exports have only `_id` and `timestamp`, at the root.
    """
    from bson import json_util
    from bson.codec_options import DatetimeConversion

    options = json_util.JSONOptions(datetime_conversion=DatetimeConversion.DATETIME_AUTO)

    def convert(value: Any) -> Any:
        if len(value) == 1 and type(text := value.get("$numberInt")) is str:
            return int(text)
        wrapper = False
        for key, item in value.items():
            wrapper = wrapper or key.startswith("$")
            if type(item) is dict:
                value[key] = convert(item)
            elif type(item) is list:
                value[key] = convert_all(item)
        return json_util.object_hook(value, options) if wrapper else value

    def convert_all(items: list[Any]) -> list[Any]:
        return [
            convert(item) if type(item) is dict else convert_all(item) if type(item) is list else item for item in items
        ]

    if type(document) is not dict:
        return document
    try:
        at_root = [
            key
            for key, item in document.items()
            if type(item) is dict and len(item) == 1 and next(iter(item)).startswith("$")
        ]
        if len(at_root) != marks:
            return convert(document)
        return document | {key: convert(document[key]) for key in at_root}
    except Exception as error:  # bson raises errors of many unrelated types for a malformed wrapper.
        raise Refusal(f"not valid Extended JSON: {str(error)[:200]}") from None
