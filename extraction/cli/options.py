"""Arguments and options that several commands share."""

import functools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from extraction.messages import GidError, say

if TYPE_CHECKING:
    from extraction.fetching.settings import FetchSettings

sources_argument = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
output_path = click.Path(dir_okay=False, writable=True, path_type=Path)


def check_output(path: Path, inputs: Iterable[str | Path]) -> None:
    """A name that cannot be written is refused before the work, not after it."""
    if str(path) == "-":
        problem = "give the name of a file."
    elif not path.parent.is_dir():
        problem = f"there is no folder {path.parent}."
    elif not path.exists() and not os.access(path.parent, os.W_OK):
        problem = f"the folder {path.parent.resolve()} cannot be written."
    elif any(os.path.realpath(path) == os.path.realpath(name) for name in inputs):
        problem = "it is also an input, and would be overwritten."
    else:
        return
    raise click.BadParameter(problem, param_hint="'-o'")


def write_output(path: Path, data: bytes) -> None:
    """A file is finished aside and then moved into place, so a full disk leaves what was there."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".gid-{os.getpid()}")
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        message = say("Could not write %(path)s: %(reason)s. Choose another place.", path=path, reason=error.strerror)
        raise GidError(message) from error
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class FetchOptions:
    concurrency: int | None = None
    delay: float | None = None
    browser: Literal["auto", "always", "never"] = "auto"

    def settings(self, typed_urls: Iterable[str] = ()) -> "FetchSettings":
        """The environment's settings under these options. The hosts that the user typed are allowed."""
        from extraction.fetching.settings import FetchSettings

        settings = FetchSettings.from_env().allowing(typed_urls)
        delay = settings.delay if self.delay is None else self.delay
        return replace(settings, concurrency=self.concurrency or settings.concurrency, delay=delay)


def fetch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the fetching options, and hands them to the command as one `fetching` argument."""

    @click.option("--concurrency", type=click.IntRange(1, 256), help="Requests at once to one host.")
    @click.option(
        "--delay", type=click.FloatRange(0, 3600), metavar="SECONDS", help="Pause between requests to one host."
    )
    @click.option(
        "--browser",
        type=click.Choice(["auto", "always", "never"]),
        default="auto",
        show_default=True,
        help="Whether pages are rendered. `auto` skips the browser only where that is shown to change nothing.",
    )
    @functools.wraps(command)
    def with_options(concurrency: int | None, delay: float | None, browser: Any, **others: Any) -> None:
        command(fetching=FetchOptions(concurrency, delay, browser), **others)

    return with_options
