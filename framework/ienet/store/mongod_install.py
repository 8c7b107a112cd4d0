"""Install MongoDB from conda-forge. Run as a program, so that its event loop never meets a notebook's."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(series: str, prefix: Path) -> None:
    """Put the newest release of a series, such as 8.0, and its libraries under the prefix."""
    records = await rattler.solve(
        ["conda-forge"], [f"mongodb {series}.*"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:
        sys.exit(str(error))
