"""The file that gives each structure its class."""

import csv
import io
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from ienet.errors import IenetError

Classes = Mapping[str, object] | str | PathLike[str]
"""The class of each id, or the path of a CSV file with the columns ``id`` and ``class``."""

SEPARATORS = ",;\t|"
MOST_BYTES = 64 * 2**20


def read_classes(file: str | PathLike[str] | bytes, source: str = "the classes file") -> dict[str, str]:
    """The class of each id in a CSV file, given by its path or contents. Other columns, and titles, are passed over."""
    if not isinstance(file, bytes):
        source = str(file)
        try:
            with Path(file).open("rb") as stream:
                file = stream.read(MOST_BYTES + 1)
        except OSError as error:
            raise IenetError(f"cannot read the classes {source!r}: {error.strerror}") from error
    if len(file) > MOST_BYTES:
        raise IenetError(f"{source} is larger than {MOST_BYTES // 2**20} MiB, which is the limit")
    try:
        rows = list(_rows(file.decode("utf-8-sig"), source))
    except UnicodeDecodeError:
        raise IenetError(f"{source} is not UTF-8 text; save it as 'CSV UTF-8'") from None
    except csv.Error as error:
        raise IenetError(f"{source} is not valid CSV: {error}") from None

    classes: dict[str, str] = {}
    for line, identifier, name in rows:
        if not identifier:
            raise IenetError(f"{source}, line {line}: the class {name!r} has no id")
        if _plain(classes.setdefault(identifier, name)) != _plain(name):
            raise IenetError(f"{source}, line {line}: {identifier} is both {classes[identifier]!r} and {name!r}")
    if not classes:
        raise IenetError(f"{source} gives no class under its header")
    return classes


def match_classes(classes: Classes, ids: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The class of each of the ids that has one, and the entries that name none of them.

    An entry may leave out the population, or differ in letter case, as long as only one structure fits.
    """
    entries = classes if isinstance(classes, Mapping) else read_classes(classes)
    exact = set(ids)
    loose: defaultdict[str, set[str]] = defaultdict(set)
    for identifier in exact:
        loose[_plain(identifier)].add(identifier)
        loose[_plain(identifier.partition("/")[2])].add(identifier)
    matched: dict[str, str] = {}
    strays = []
    for entry, name in entries.items():
        fits = [entry] if entry in exact else sorted(loose.get(_plain(entry), ()))
        if len(fits) > 1:
            raise IenetError(f"the classes name {entry!r}, which could be {fits[0]} or {fits[1]}; give the whole id")
        if not fits:
            strays.append(str(entry))
        elif matched.setdefault(fits[0], _plain(name)) != _plain(name):
            raise IenetError(f"the classes make {fits[0]} both {matched[fits[0]]!r} and {name!r}")
    return matched, strays


def _rows(text: str, source: str) -> Iterator[tuple[int, str, str]]:
    """The line, id and class of each row that has a class. The separator is the one that reveals the header."""
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            header = next(cells for row in reader if {"id", "class"} <= set(cells := list(map(_plain, row))))
        except (StopIteration, csv.Error):
            continue
        if header.count("id") > 1 or header.count("class") > 1:
            raise IenetError(f"{source}, line {reader.line_num}: there must be one column id and one column class")
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise IenetError(
                    f"{source}, line {reader.line_num}: more cells than the header has; is a quote missing?"
                )
            named = dict(zip(header, map(str.strip, row), strict=False))
            identifier, name = named.get("id", ""), named.get("class", "")
            if name and (_plain(identifier), _plain(name)) != ("id", "class"):
                yield reader.line_num, identifier, name
        return
    raise IenetError(f"{source} has no header row with the columns id and class")


def _plain(text: object) -> str:
    return " ".join(unicodedata.normalize("NFC", str(text)).split()).casefold()
