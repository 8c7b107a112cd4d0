"""The base class of file formats."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ienet.errors import IenetError


class Refusal(IenetError):
    """Input that cannot be read. Give one line for each problem, with its place and its cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))


@dataclass(frozen=True)
class Source:
    """A file, as a reader sees it."""

    name: str
    """The file's name, with its suffix and without its folder."""
    content: bytes = field(repr=False)
    warnings: list[str] = field(default_factory=list)
    """Append a line here to tell the user something about the next document that you yield."""


class Reader:
    """Turns a file format into PBSHM documents.

    Give it a `name`, its `suffixes` and `read`. ienet finds the files, in folders and archives too, and checks every
    document. Where a document has none, it adds the current `version`, the file's name as `name`, the `population`
    that the user chose, the file's time as `timestamp`, and an unknown `health`.
    """

    name: ClassVar[str]
    version: ClassVar[str] = "1"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """The endings of this format's file names, such as ``(".inp",)``. Letter case does not matter."""
    largest_file: ClassVar[int] = 128 * 2**20
    """Files of more bytes than this are refused unread."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # (".inp") lacks its comma, and would otherwise claim every name that ends in i, n or p.
        if isinstance(declared := vars(cls).get("suffixes"), str):
            cls.suffixes = (declared,)

    def read(self, source: Source) -> Iterable[dict[str, Any]]:
        """The documents in one file. Raise `Refusal` to refuse it."""
        raise NotImplementedError(f"{type(self).__name__} has no read method")

    def part_of(self, file_name: str) -> str | None:
        """For formats that spread a model over several files in one folder: the name of this file's model.

        "" stands for the folder's name, and None means that the file is no such part.
        """
        return None

    def read_parts(self, parts: Sequence[Source]) -> Iterable[dict[str, Any]]:
        """The documents in the files that `part_of` put together."""
        raise NotImplementedError(f"{type(self).__name__} has no read_parts method")

    def template(self) -> bytes | None:
        """An empty file, in the format of the first suffix, for ``ienet template``."""
        return None
