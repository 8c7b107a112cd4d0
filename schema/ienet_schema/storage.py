"""The number types that MongoDB's validators demand, which JSON cannot express."""

from collections.abc import Callable
from typing import Any

import orjson

from ienet_schema.notation import INTEGER_RANGES
from ienet_schema.vocabulary import since

_NUMBER_FIELDS = frozenset(("value", "minimum", "maximum", "min", "max", "mean", "std", "state"))
_TIMESTAMP_FIELDS = frozenset(("stored", "generated", "start", "end", "excluded"))
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"000000000")


def for_bson(document: dict[str, Any], int64: Callable[[int], Any]) -> dict[str, Any]:
    """A checked document with the number types that it must be stored in.

    Timestamps are passed through `int64` (``bson.Int64``), however small. Other whole numbers become ``float`` if they
    do not fit 32 bits. The result is a new dictionary that shares what needed no change with the original.
    """
    stored = dict(document)
    if "models" in document and _may_hold_wide_integers(document["models"]):
        stored["models"] = _narrowed(document["models"])
    if "channels" in document:
        stored["channels"] = [_channel(channel, int64) for channel in document["channels"]]
    if "features" in document and "source" in document and since("1.3.0", document["version"]):
        stored["source"] = _with_timestamps(document["source"], int64)
        stored["features"] = _narrowed(document["features"])
    if "health" in document and since("1.4.1", document["version"]):
        stored["health"] = _narrowed(document["health"])
    if _is_integer(document.get("timestamp")):
        stored["timestamp"] = int64(document["timestamp"])
    return stored


def _may_hold_wide_integers(value: Any) -> bool:
    """Look for ten digits in a row, or a subclass of int, several times faster than a walk in Python would."""
    try:
        digits = orjson.dumps(value, option=orjson.OPT_PASSTHROUGH_SUBCLASS).translate(_DIGITS_AS_ZEROS, b"-")
    except TypeError:
        return True
    return b":0000000000" in digits


def _is_integer(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _narrowed(value: Any, field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _narrowed(inner, key) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_narrowed(inner, field) for inner in value]
    if field in _NUMBER_FIELDS and _is_integer(value):
        return int(value) if int(value) in INTEGER_RANGES["int"] else float(value)
    return value


def _channel(channel: dict[str, Any], int64: Callable[[int], Any]) -> dict[str, Any]:
    value = channel["value"]
    convert = {"date": int64, "double": float}.get(channel["type"])
    return channel | {"value": convert(value) if convert else _narrowed(value, "value")}


def _with_timestamps(value: Any, int64: Callable[[int], Any], field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _with_timestamps(inner, int64, key) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_with_timestamps(inner, int64, field) for inner in value]
    return int64(value) if field in _TIMESTAMP_FIELDS and _is_integer(value) else _narrowed(value, field)
