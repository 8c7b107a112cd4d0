"""Reading zip and tar archives as streams. Nothing is ever written to disk."""

import bz2
import calendar
import gzip
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from typing import IO, Any, cast

from ienet.files import limits
from ienet.files.report import Entry
from ienet.files.sources import File, is_hidden, printable
from ienet.plugin.reader import Refusal

DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
SHORT_SUFFIXES = {".tgz": ".gz", ".txz": ".xz", ".tbz2": ".bz2"}
SUFFIXES = (".zip", ".tar", *(f".tar{suffix}" for suffix in DECOMPRESSORS), *SHORT_SUFFIXES)
DAMAGE = (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile)
"""What the standard library raises for a damaged archive."""
HEADER_FAULTS = (ValueError, OverflowError, IndexError, NotImplementedError, RecursionError, struct.error)
"""What it lets slip when a header holds nonsense."""
LARGEST_TAR_HEADER = limits.MIB


class Unpacked:
    """A possibly compressed stream, read forwards, that stops at the limit on unpacked size."""

    def __init__(self, stream: IO[bytes], file_name: str) -> None:
        suffix = file_name[file_name.rfind(".") :].lower()
        decompress = DECOMPRESSORS.get(SHORT_SUFFIXES.get(suffix, suffix))
        self._stream: IO[bytes] = decompress(stream) if decompress else stream
        self._position = 0
        self.last_read = b""
        self.in_header = False

    def read(self, size: int) -> bytes:
        """At most `size` bytes."""
        # tarfile reads a header whole, whatever size it claims.
        if self.in_header and not 0 <= size <= LARGEST_TAR_HEADER:
            raise tarfile.ReadError("a header is too large")
        self.last_read = self._stream.read(size)
        self._position += len(self.last_read)
        _check_limits(self._position, 0)
        return self.last_read

    def seek(self, position: int) -> None:
        """Skip forwards."""
        if position < self._position:
            raise tarfile.ReadError("a header points backwards")
        if position > self._position:
            self._position = self._stream.seek(position)

    def tell(self) -> int:
        """How many bytes have been unpacked."""
        return self._position

    def seekable(self) -> bool:
        """Only tarfile may seek."""
        return False


def members(archive: File, stream: IO[bytes]) -> Iterator[File | Entry]:
    """The archive's files. Each must be read before the next is asked for."""
    try:
        yield from (_zip_members if is_zip(archive) else _tar_members)(archive, stream)
    except HEADER_FAULTS as error:
        raise tarfile.ReadError("a header makes no sense") from error


def is_zip(archive: File) -> bool:
    """Whether this is a zip archive, whose files come in name order."""
    return archive.name.lower().endswith(".zip")


def _check_limits(size: int, files: int) -> None:
    if size > limits.ARCHIVE_BYTES:
        raise Refusal(
            f"unpacked, the archive is larger than the limit of {limits.size(limits.ARCHIVE_BYTES)}; split it"
        )
    if files > limits.ARCHIVE_FILES:
        raise Refusal(f"the archive holds more than the limit of {limits.ARCHIVE_FILES:,} files; split it")


def _path(archive: File, name: str) -> tuple[str, bool]:
    """A member's path for messages, and whether it is hidden."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    return printable("/".join([archive.path, *parts])), any(map(is_hidden, parts))


def _zip_members(archive: File, stream: IO[bytes]) -> Iterator[File | Entry]:
    def open_member(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise Refusal("the file is protected by a password; unpack the archive first")
        # zipfile unpacks the other methods in pieces of unbounded size.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal("the file is not compressed with zip's usual method, deflate; unpack the archive first")
        try:
            return opened.open(info)
        except HEADER_FAULTS as error:
            raise zipfile.BadZipFile("a header makes no sense") from error

    with zipfile.ZipFile(stream) as opened:
        infos = [info for info in opened.infolist() if not info.filename.endswith(("/", "\\"))]
        _check_limits(sum(info.file_size for info in infos), len(infos))
        for info in sorted(infos, key=lambda info: info.filename.split("/")):
            path, hidden = _path(archive, info.filename)
            year, month, *rest = info.date_time
            # A zip file's times have no zone. Reading them as UTC gives the same timestamp on every machine.
            modified = calendar.timegm((year, min(max(month, 1), 12), *rest)) * 10**9
            yield Entry(path) if hidden else File(path, info.file_size, modified, partial(open_member, info))


def _tar_members(archive: File, stream: IO[bytes]) -> Iterator[File | Entry]:
    unpacked = Unpacked(stream, archive.name)
    unpacked.in_header = True
    with tarfile.TarFile(fileobj=cast(IO[bytes], unpacked)) as opened:
        files = size = 0
        while info := opened.next():
            opened.members.clear()  # type: ignore[attr-defined]  # tarfile would remember every header.
            files, size = files + 1, size + info.size
            _check_limits(size, files)
            path, hidden = _path(archive, info.name)
            if info.isfile() and not hidden:
                unpacked.in_header = False
                content = nullcontext(cast(IO[bytes], opened.extractfile(info)))
                yield File(path, info.size, int(info.mtime * 1000) * 10**6, lambda content=content: content)  # type: ignore[misc]
                unpacked.in_header = True
                if info.offset_data < unpacked.tell() < opened.offset - limits.SKIPPED_BYTES:
                    raise Refusal(f"the files after {printable(info.name)} were not read, because it is so large")
            elif not info.isdir():
                yield Entry(path)
    # tarfile takes a missing or damaged header for the end of the archive.
    if unpacked.last_read != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("it ends before its last file")
    # A compressed stream's checksum comes last.
    unpacked.read(LARGEST_TAR_HEADER)
