"""The state of a sweep between two blocks, from which another process can carry on."""

import io
from typing import Any, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray


class Checkpoint(NamedTuple):
    """What has been scored but is not yet in any stored list."""

    round: int
    layout: str
    """A hash of the plan's chunks. Under another plan, the checkpoint is of no use."""
    wants: dict[str, int]
    """What each list lacked when the sweep began."""
    blocks: int
    scores: int
    written: int
    """How many of the plan's graphs have their lists stored."""
    failures: list[tuple[int, dict[str, str]]]
    arrays: list[NDArray[Any]]
    """The shortlists of the other graphs."""

    def to_bytes(self) -> bytes:
        """A NumPy ``.npz`` file that holds no pickle."""
        buffer = io.BytesIO()
        np.savez(buffer, np.frombuffer(orjson.dumps(self[:-1]), np.uint8), *self.arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """What `to_bytes` wrote."""
        header, *arrays = np.load(io.BytesIO(data), allow_pickle=False).values()
        return cls._make([*orjson.loads(header.tobytes()), arrays])
