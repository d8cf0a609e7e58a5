"""The `gid` command. Each module in a commands package is one command, imported only when it is called."""

import errno
import gc
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

import click

from extraction.messages import GidError

OBJECTS_BETWEEN_COLLECTIONS = 20_000  # with the default of 700, every page is searched for cycles many times


class Commands(click.Group):
    def __init__(self, *args: Any, packages: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.modules = {
            module.name: f"{package}.{module.name}"
            for package in packages
            for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
        }

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.modules:
            return None
        command: click.Command = getattr(importlib.import_module(self.modules[cmd_name]), cmd_name)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        _stand_in_for_closed_streams()
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # click itself ends quietly when the reader of the output has left
            _fail(error)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GidError as error:
            raise click.ClickException(str(error)) from error


def _stand_in_for_closed_streams() -> None:
    """A closed input is empty and messages go nowhere, but answers must not vanish: writing one fails."""
    for name, access, mode in (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))


def _fail(error: OSError) -> NoReturn:
    reason = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try what is left once more as it exits, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if error.errno == errno.EBADF:
        reason = "Standard output is closed. Send it to a file or a pipe"
    with suppress(OSError):
        click.echo(f"Error: {reason}.", err=True)
    sys.exit(1)
