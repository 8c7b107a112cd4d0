"""Many documents of one shape, encoded by encoding one and writing each one's values over its blanks.

A network's edges run to millions, and making and encoding a dictionary for each takes as long as scoring them.
"""

import re
import struct
from typing import Any

import bson
import numpy as np
from bson.raw_bson import RawBSONDocument
from numpy.typing import NDArray

from ienet.store.encoding import Document

# Neither can occur in printable text.
BLANK_KEY = "\x01" * 32
BLANK_NUMBER: float = struct.unpack("<d", b"\xff\xfe\xfd\xfc\xfb\xfa\xe9\x3f")[0]


def stamped(pattern: Document, keys: NDArray[np.bytes_], numbers: NDArray[np.float64]) -> list[RawBSONDocument]:
    """A copy of the pattern for each row of `keys` and `numbers`, which fill its blanks in order."""
    encoded = bson.encode(pattern)
    table = np.tile(np.frombuffer(encoded, np.uint8), (len(keys), 1))
    blanks: list[tuple[bytes, NDArray[Any]]] = [
        (BLANK_KEY.encode(), keys),
        (struct.pack("<d", BLANK_NUMBER), numbers.astype("<f8", copy=False)),
    ]
    for blank, values in blanks:
        shape = len(table), len(encoded) - len(blank) + 1
        from_each_byte = np.ndarray(shape, values.dtype, table, strides=table.strides)
        from_each_byte[:, [found.start() for found in re.finditer(re.escape(blank), encoded)]] = values
    return [RawBSONDocument(row.tobytes()) for row in table]
