"""Finding the authors' data in a folder, whatever its layout, by what the files hold."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from os import PathLike
from random import Random

from ienet.errors import IenetError, reason
from ienet.files import Checker, Entry, Unparsed, read_unparsed
from ienet.files.json_text import parse
from ienet.papers.toy_models import AuthorsToys, read_toys
from ienet.plugin.reader import Refusal
from ienet.progress import Progress
from ienet.structure import Structure

REPOSITORY = "github.com/dsbrennan/ie-model-learning-data"
MATCHING_POPULATION = b'"learning-slab-bridge-500-span-1-9-column-1-1-node-1-3"'
"""His second data set has bridges of the same names."""
BRIDGE_NAME = rb'"slab-bridge-(\d{1,3})-([1-9])-span-1-columns"'
FORM_NAME = rb'"slab-bridge-(interim-)?canonical-form-([1-9])-span-1-column"'
TOY_MARK = b'"published_unlabelled_mcs"'
FILE_NAME = r"matching-bridges|slab-bridge|toy-structures|ie-model-learning-data"
"""A file so named that cannot be read is an error. Any other is no concern of ours."""
SPANS = range(2, 11)
"""As the paper counts them. The files' names count piers, which are one fewer."""
DISCUSSED = {(6, 220), (4, 465), (7, 124)}
"""The spans and numbers of the bridges that the paper's text names."""


@dataclass(frozen=True)
class AuthorsData:
    """Whatever was found. Bridges are by spans and number, and forms by spans."""

    toys: AuthorsToys | None = None
    bridges: dict[int, dict[int, Structure]] = field(default_factory=dict)
    interim_forms: dict[int, Structure] = field(default_factory=dict)
    final_forms: dict[int, Structure] = field(default_factory=dict)


def read_authors_data(folder: str | PathLike[str], each: int, seed: int, progress: Progress) -> AuthorsData:
    """The toys, the reference forms, and `each` bridges of every class in a seeded order, DISCUSSED ones first."""
    if not os.path.exists(os.path.expanduser(folder)):
        raise IenetError(f"there is no folder {os.fspath(folder)!r}")
    toys = None
    drawn: defaultdict[int, dict[tuple[float, int], Unparsed]] = defaultdict(dict)
    interim: dict[int, Structure] = {}
    final: dict[int, Structure] = {}
    for piece in read_unparsed(folder, progress=progress):
        if isinstance(piece, Entry):
            if piece.problems and re.search(FILE_NAME, os.path.basename(piece.source)):
                raise _unreadable(piece)
        elif MATCHING_POPULATION in piece.text and (named := re.search(BRIDGE_NAME, piece.text)):
            number, spans = int(named[1]), int(named[2]) + 1
            lot = -1 if (spans, number) in DISCUSSED else Random(f"{seed} {spans} {number}").random()
            drawn[spans][lot, number] = piece
            # Only the sample is kept and parsed, since the whole set is 330 MB.
            if len(drawn[spans]) > each:
                del drawn[spans][max(drawn[spans])]
        elif named := re.search(FORM_NAME, piece.text):
            (interim if named[1] else final)[int(named[2]) + 1] = _structure(piece)
        elif TOY_MARK in piece.text or os.path.basename(piece.path).startswith("toy-structures"):
            toys = _toys(piece)

    if not (toys or drawn or interim or final):
        raise IenetError(
            f"found none of the papers' data in {os.fspath(folder)!r}: no matching bridges (slab-bridge-1-1-span-1-"
            f"columns.json and so on), canonical forms or toy-structures.json. Bridges and forms are at {REPOSITORY}"
        )
    counts = {spans: len(lots) for spans, lots in drawn.items()}
    _check_whole(folder, "matching bridges", counts, each)
    _check_whole(folder, "interim forms", dict.fromkeys(interim, 1), 1)
    _check_whole(folder, "canonical forms", dict.fromkeys(final, 1), 1)
    bridges = {spans: {lot[1]: _structure(lots[lot]) for lot in sorted(lots)} for spans, lots in sorted(drawn.items())}
    return AuthorsData(toys, bridges, interim, final)


def _check_whole(folder: str | PathLike[str], what: str, counts: dict[int, int], needed: int) -> None:
    """A part of a set is refused, since stand-ins for the rest would pass for the authors' data."""
    for spans in SPANS if counts else ():
        if counts.get(spans, 0) < needed:
            raise IenetError(
                f"the {what} in {os.fspath(folder)!r} are incomplete: the report needs {needed} with "
                f"'{spans - 1}-span' in the name, and found {counts.get(spans, 0)}. The whole set is at {REPOSITORY}"
            )


def _structure(piece: Unparsed) -> Structure:
    entry = Checker(None, outline=True).checked(piece)
    if entry.document is None:
        raise _unreadable(entry)
    return Structure.from_checked(entry.document, source=entry.source)


def _toys(piece: Unparsed) -> AuthorsToys:
    try:
        return read_toys(parse(piece.text, piece.start))
    except KeyError as error:
        raise IenetError(f"{piece.path}: cannot read the toy structures: {error} is missing or unknown") from error
    except (AttributeError, IenetError, IndexError, Refusal, TypeError, ValueError) as error:
        raise IenetError(f"{piece.path}: cannot read the toy structures: {reason(error)}") from error


def _unreadable(entry: Entry) -> IenetError:
    return IenetError(f"{entry.source}: {entry.problems[0]}")
