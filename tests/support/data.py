"""Where the papers' data lies, if this machine has it."""

import os
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
AUTHORS_DATA = Path(os.environ.get("IENET_TEST_DATA", REPOSITORY.parent / "shared" / "data"))
