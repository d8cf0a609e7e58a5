"""The `gid` command. Each module in a commands package is one command, imported only when it is called."""

import importlib
import pkgutil
from collections.abc import Sequence
from typing import Any

import click

from extraction.messages import GidError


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

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of the output has left
        except (GidError, OSError) as error:
            raise click.ClickException(str(error)) from error
