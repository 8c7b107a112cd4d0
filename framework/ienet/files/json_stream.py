"""Finding the documents in a JSON stream: one document, an array, JSON Lines, or documents one after another."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

import numpy as np

from ienet.files import limits
from ienet.files.json_text import TOO_DEEP, Place, parse
from ienet.plugin.reader import Refusal

CHUNK = 256 * 1024
HOPELESS_DEPTH = 10_000
LINES_SUFFIXES = (".jsonl", ".ndjson")
SUFFIXES = (".json", *LINES_SUFFIXES)

Piece = tuple[str, bytes, Place]
"""A document's label in its file ("" if it is alone there), its text, and where that starts."""


def pieces(stream: IO[bytes], file_name: str) -> Iterator[Piece]:
    """The text of each document. Raises Refusal if the rest of the stream cannot be read."""
    strays = 0
    for label, text, start in _pieces(_utf8_chunks(stream), file_name.lower().endswith(LINES_SUFFIXES)):
        yield label, text, start
        if label and not (b'"version"' in text or b'"population"' in text or b'"models"' in text):
            strays += 1
            if strays == limits.STRAY_VALUES:
                raise Refusal(f"stopped at {start}, after {strays:,} items that are not PBSHM documents")


def _utf8_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    first = stream.read(CHUNK)
    chunks = chain([first], iter(partial(stream.read, CHUNK), b""))
    encoding = json.detect_encoding(first)
    if encoding == "utf-8":
        yield from chunks
        return
    try:
        for text in codecs.iterdecode(chunks, encoding):
            yield text.encode()
    except UnicodeError as error:
        raise Refusal(
            f"the file is not {encoding.upper()} text throughout: {getattr(error, 'reason', error)}"
        ) from None


def _pieces(chunks: Iterator[bytes], named_as_lines: bool) -> Iterator[Piece]:
    """Tell the layout from the content, since mongoexport writes any of them under any name."""
    head, following = next(chunks, b""), next(chunks, b"")
    everything: Iterator[bytes] = chain([head, following], chunks)
    if b"\n" not in head and b"\r" in head.rstrip():  # Lines that end in CR alone.
        head, everything = head.replace(b"\r", b"\n"), (chunk.replace(b"\r", b"\n") for chunk in everything)
    opening = head.lstrip()
    if not opening and not following:
        raise Refusal("the file is empty")
    if opening.startswith(b"["):
        yield from _array(everything)
    elif _is_lines(opening, named_as_lines):
        yield from _lines(everything)
    elif not following and not _opens_another_line(opening):
        yield "", head, Place()
    else:
        yield from _sequence(everything)


def _is_lines(opening: bytes, named_as_lines: bool) -> bool:
    """Whether the first lines are documents, of which one may be broken."""
    if re.match(rb"\{\s*\n", opening):
        return False
    lines = [line.strip() for line in islice(filter(bytes.strip, io.BytesIO(opening)), 2)]
    whole = [line.endswith(b"}") and line.count(b"{") == line.count(b"}") for line in lines]
    return named_as_lines or (len(lines) == 2 and any(whole) and all(re.match(rb"\{.", line) for line in lines))


def _opens_another_line(text: bytes) -> bool:
    """Whether a brace stands in the first column after the start, as a second document's would."""
    # Looking for the rare two bytes directly is several times slower, since line breaks are so common.
    codes = np.frombuffer(text, np.uint8)
    return bool(((codes[1:] == ord("{")) & (codes[:-1] == ord("\n"))).any())


def _too_large(start: Place) -> Refusal:
    return Refusal(
        f"{start}: the document is larger than the limit of {limits.size(limits.DOCUMENT_TEXT)}, or is never closed;"
        " the rest of the file was not read"
    )


def _lines(chunks: Iterator[bytes]) -> Iterator[Piece]:
    number, last_filled, held = 0, 0, bytearray()
    for chunk in chain(chunks, [b"\n"]):
        *lines, unfinished = chunk.split(b"\n")
        if lines:
            lines[0], held = bytes(held) + lines[0], bytearray()
        held += unfinished
        for line in lines:
            number += 1
            if line and not line.isspace():
                last_filled = number
                # Joining files end to end leaves each one's byte order mark in place.
                yield f"line {number}", line.removeprefix(codecs.BOM_UTF8), Place(number)
        if len(held) > limits.DOCUMENT_TEXT:
            raise _too_large(Place(number + 1))
        if number - last_filled > limits.EMPTY_LINES:
            raise Refusal(f"line {last_filled + 1}: more than the limit of {limits.EMPTY_LINES:,} empty lines in a row")
    if not last_filled:
        raise Refusal("the file is empty")


def _array(chunks: Iterator[bytes]) -> Iterator[Piece]:
    cuts = _cut(chunks, in_array=True)
    next(cuts)
    for number, (text, start, mark) in enumerate(cuts, 1):
        filled = bool(text.strip())
        if filled and not mark:
            parse(text, start)  # If the last document is cut short, that says it all.
        if filled or mark == b",":
            yield f"document {number}", text, start
        if mark == b",":
            continue
        if mark != b"]":
            cause = "this } closes nothing" if mark else "the JSON is truncated: the array is never closed"
            raise Refusal(f"{start.after(text)}: {cause}")
        if not filled and number > 1:
            raise Refusal(f"{Place(start.line, start.column - 1)}: a trailing comma is not allowed in JSON; remove it")
        text, start, mark = next(cuts)
        if mark or text.strip():
            place = start.after(text[: len(text) - len(text.lstrip())])
            raise Refusal(f"{place}: more text follows the end of the array, and was not read")
        return


def _sequence(chunks: Iterator[bytes]) -> Iterator[Piece]:
    filled = ((text + mark, start) for text, start, mark in _cut(chunks, in_array=False) if mark or text.strip())
    first, second = next(filled, None), next(filled, None)
    if first is None:
        raise Refusal("the file is empty")
    if second is None:
        yield "", *first
    elif not second[0].lstrip().startswith(b"{"):
        # One document with a bracket too few or too many.
        yield "", first[0] + second[0], first[1]
    else:
        for text, start in chain([first, second], filled):
            yield f"line {start.after(text[: len(text) - len(text.lstrip())]).line}", text, start


def _cut(chunks: Iterator[bytes], *, in_array: bool) -> Iterator[tuple[bytes, Place, bytes]]:
    """Cut at each bracket that closes the top level and, in an array, at its opening bracket and its own commas.

    Yields the text before each such mark, where it starts, and the mark; last comes the remainder, with no mark.
    """
    is_mark = bytes(code in b'"{}[],' for code in range(256))
    steps = np.array([(code in b"{[") - (code in b"}]") for code in range(256)], np.int8)
    depth, in_text, escaped = 0, False, False
    held: list[bytes] = []
    held_bytes, start = 0, Place()
    for chunk in filter(None, chunks):
        plain = b"_" + chunk[1:] if escaped else chunk
        if b"\\" in plain:
            plain = plain.replace(b"\\\\", b"__").replace(b'\\"', b"__")
        escaped = plain.endswith(b"\\")
        positions = np.flatnonzero(np.frombuffer(plain.translate(is_mark), np.bool_))
        marks = np.frombuffer(plain, np.uint8)[positions]
        quotes = marks == ord('"')
        outside = ~quotes & (np.logical_xor.accumulate(quotes) == in_text)
        in_text ^= bool(np.count_nonzero(quotes) % 2)
        positions, moves = positions[outside], steps[marks[outside]]
        depths = depth + np.cumsum(moves, dtype=np.int64)
        depth = int(depths[-1]) if len(depths) else depth
        cuts = (depths <= 0) & (moves < 0)
        if in_array:
            cuts |= (depths == 1) & (moves >= 0)
        done = 0
        for position in positions[cuts].tolist():
            text, mark = b"".join([*held, chunk[done:position]]), chunk[position : position + 1]
            held, held_bytes, done = [], 0, position + 1
            yield text, start, mark
            start = start.after(text).after(mark)
        held.append(chunk[done:])
        held_bytes += len(held[-1])
        if held_bytes > limits.DOCUMENT_TEXT:
            raise _too_large(start)
        if depth > HOPELESS_DEPTH:
            raise Refusal(f"{start}: {TOO_DEEP}; the rest of the file was not read")
    yield b"".join(held), start, b""
