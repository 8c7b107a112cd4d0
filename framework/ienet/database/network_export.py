"""Writing a network to files, each whole or not at all."""

import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from ienet.atomic import replacing
from ienet.errors import UsageError
from ienet.model.graph import Floats
from ienet.network.matrix import Matrix
from ienet.network.stored import StoredNetwork
from ienet.network.structure_edges import StructureEdges
from ienet.progress import Progress
from ienet.spreadsheet import matrix_lines


class Export(NamedTuple):
    """What an export wrote."""

    files: list[Path]
    current: bool
    """Whether the network was up to date. If not, `caveats` says why."""
    caveats: list[str]


def export_network(network: StoredNetwork, path: Path, matrix: bool, threshold: float, progress: Progress) -> Export:
    """Write the edges or the matrix, in the format that the file's name ends in."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".npy", *[".graphml"] * (not matrix)):
        raise UsageError(f"cannot write {str(path)!r}: edges go to .csv or .graphml, and the matrix to .csv or .npy")
    if matrix or suffix == ".npy":
        if threshold:
            raise UsageError("a threshold selects edges; the matrix has every pair")
        return _write_matrix(Matrix(network, progress), path)
    with replacing(path) as file:
        edges = StructureEdges(network, threshold, progress)
        file.writelines(map(str.encode, edges.csv() if suffix == ".csv" else edges.graphml()))
    return Export([path], edges.current, edges.caveats)


def _write_matrix(matrix: Matrix, path: Path) -> Export:
    """Upper bounds go to a second matrix, and the method and the ids to a JSON file beside it."""
    paths = [path, path.with_suffix(f".upper{path.suffix}")][: matrix.layers]
    about = path.with_name(f"{path.name}.json")
    with ExitStack() as stack:
        about_file, *files = (stack.enter_context(replacing(one)) for one in (about, *paths))
        is_csv = path.suffix.lower() == ".csv"
        copies = enumerate(tee(matrix.lines(), matrix.layers))
        for pieces in zip(*(_encoded(matrix, lines, layer, is_csv) for layer, lines in copies), strict=True):
            for file, piece in zip(files, pieces, strict=True):
                file.write(piece)
        description = matrix.describe()
        about_file.write(orjson.dumps(description, option=orjson.OPT_INDENT_2))
    return Export([*paths, about], description["current"], description["caveats"])


def _encoded(matrix: Matrix, lines: Iterable[Floats], layer: int, is_csv: bool) -> Iterator[bytes]:
    rows = (line[layer] for line in lines)
    if is_csv:
        yield from map(str.encode, matrix_lines(matrix.rows, matrix.columns, rows))
        return
    header = io.BytesIO()
    shape = len(matrix.rows), len(matrix.columns)
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": shape})
    yield header.getvalue()
    yield from (row.astype("<f8", copy=False).tobytes() for row in rows)
