"""How much input is read. What a document may hold is limited by ``ienet_schema``."""

MIB = 2**20

DOCUMENT_TEXT = 128 * MIB
"""Bytes of JSON in one document. Indentation can make the text eight times as large as what MongoDB stores."""
DOCUMENT_VALUES = 2_000_000
"""Values in one document. Each takes about 100 bytes once parsed, however short its text."""
NESTING = 64
"""Levels of objects and arrays. A model needs about 15."""
STRAY_VALUES = 1_000
"""Lines or items of one file that are nothing like a PBSHM document."""
EMPTY_LINES = 1_000_000
"""Empty lines in a row."""
ARCHIVE_BYTES = 8 * 1024 * MIB
"""Bytes in an archive, unpacked."""
ARCHIVE_FILES = 500_000
SKIPPED_BYTES = 256 * MIB
"""Bytes of a refused file that are unpacked just to reach the next file in a tar archive."""
HELD_PARTS = 256 * MIB
"""Bytes of files, such as CSV sheets, that wait in memory for the other parts of their models."""


def size(count: int) -> str:
    """A limit in bytes, for a message."""
    return f"{count / (1024 * MIB):g} GiB" if count >= 1024 * MIB else f"{count / MIB:g} MiB"
