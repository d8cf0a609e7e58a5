"""Arguments and options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import click

sources_argument = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")


@dataclass(frozen=True)
class FetchOptions:
    concurrency: int | None = None
    delay: float | None = None
    browser: Literal["auto", "always", "never"] = "auto"


def fetch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the fetching options, and hands them to the command as one `fetching` argument."""

    @click.option("--concurrency", type=click.IntRange(1, 256), help="Requests at once to one host.")
    @click.option("--delay", type=click.FloatRange(0), metavar="SECONDS", help="Pause between requests to one host.")
    @click.option("--browser", type=click.Choice(["auto", "always", "never"]), default="auto", show_default=True)
    @functools.wraps(command)
    def with_options(concurrency: int | None, delay: float | None, browser: Any, **others: Any) -> None:
        command(fetching=FetchOptions(concurrency, delay, browser), **others)

    return with_options
