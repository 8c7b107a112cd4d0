"""What an algorithm learned: plain arrays and their settings."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ienet.atomic import replacing
from ienet.errors import IenetError

FORMAT_VERSION = 1
HEADER = "ienet-header"
MOST_UNPACKED_BYTES = 2**30


@dataclass(frozen=True, eq=False, repr=False)
class Weights:
    """Trained arrays, saved as a NumPy ``.npz`` file that holds no pickle."""

    arrays: Mapping[str, NDArray[Any]]
    settings: Mapping[str, Any]
    """Plain JSON values."""

    def __repr__(self) -> str:
        return f"<Weights {self.digest}>"

    @cached_property
    def digest(self) -> str:
        """Equal for equal weights."""
        digest = blake2b(json.dumps(self.settings, sort_keys=True).encode(), digest_size=16)
        for name, array in sorted(self.arrays.items()):
            digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
        return digest.hexdigest()

    def to_bytes(self) -> bytes:
        """The contents of the weights file."""
        header = json.dumps({"format": FORMAT_VERSION, "settings": self.settings})
        contents: dict[str, Any] = {HEADER: np.array(header), **self.arrays}
        buffer = io.BytesIO()
        np.savez(buffer, **contents)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, source: str = "the file") -> Self:
        """The weights that `to_bytes` wrote."""
        try:
            if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED_BYTES:
                raise IenetError(f"{source} holds more than 1 GiB of weights, which is the limit")
            arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
            header = json.loads(str(arrays.pop(HEADER)))
            version, settings = header["format"], header["settings"]
        except (zipfile.BadZipFile, ValueError, KeyError, TypeError, MemoryError, OSError) as error:
            raise IenetError(f"{source} is not a weights file written by `ienet train`") from error
        if version != FORMAT_VERSION:
            raise IenetError(f"{source} was written by a newer ienet (weights format {version}); upgrade ienet")
        return cls(arrays, settings)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the weights file."""
        with replacing(path) as file:
            file.write(self.to_bytes())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a weights file."""
        try:
            return cls.from_bytes(Path(path).read_bytes(), str(path))
        except OSError as error:
            raise IenetError(f"cannot read the weights {str(path)!r}: {error.strerror}") from error
