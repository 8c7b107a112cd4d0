"""The ``ienet`` command, which finds its subcommands and turns errors into messages."""

import errno
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from ienet.cli import commands
from ienet.errors import IenetError, UsageError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        return import_module(f"{commands.__name__}.{module}").command if module else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except IenetError as error:
            failure = click.ClickException(str(error))
            failure.exit_code = 2 if isinstance(error, UsageError) else 1  # type: ignore[misc,unused-ignore]
            raise failure from error
        except MemoryError as error:
            raise click.ClickException(f"there is not enough memory for this job. {error}".strip()) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from error

    @staticmethod
    def _modules() -> dict[str, str]:
        # A trailing underscore keeps a module such as import_ clear of Python's own names.
        return {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="ienet")
def main() -> None:
    """Find which known structures are most like yours, how alike they are, and why.

    Start with `ienet demo`. A PATH is a file, a folder or an archive of IE models.
    """


def run() -> None:
    """Run `main` as a program, and leave as soon as it is done.

    Every command closes what it opened. Python's own shutdown would then wait half a second for pymongo's sleeping
    threads, which is most of the time that a query takes.
    """
    try:
        main(prog_name="ienet")
    except SystemExit as ending:
        if not isinstance(ending.code, int):
            raise
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(ending.code)
