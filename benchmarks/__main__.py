"""Times every feature at a usual size and at ten times that, and prints a Markdown table. Run it in the checkout.

PARTS are `commands`, the name of one command, and `site`; by default all of these. `big-search`, `big-facts` and `runs`
take minutes more and print their own figures, so they run only when named.
"""

import subprocess
import sys

import click

from benchmarks.features import commands
from benchmarks.features.installed import time_site
from benchmarks.features.timing import CLOCKS, GROWTH, Stopwatch, table
from benchmarks.features.web import served_web

APART = {"big-search": "benchmarks.search", "big-facts": "benchmarks.facts", "runs": "benchmarks.runs speed"}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["commands", *commands.NAMES, "site", *APART]), metavar="[PARTS]")
@click.option("--seed", default=0, show_default=True, help="Another seed gives other sites and texts.")
@click.option("--scale", default=1.0, show_default=True, help="Multiplies the usual sizes.")
@click.option("--clock", type=click.Choice(list(CLOCKS)), default="wall", help="`cpu` suits a busy machine.")
def main(parts: tuple[str, ...], seed: int, scale: float, clock: str) -> None:
    parts = parts or ("commands", "site")
    usual, large = (Stopwatch(scale * times, CLOCKS[clock]) for times in (1, GROWTH))
    try:
        with served_web(seed) as web:
            for watch in usual, large:
                commands.time_commands(watch, web, commands.NAMES if "commands" in parts else parts)
                if "site" in parts:
                    time_site(watch, web)
    finally:
        if large.timings:
            click.echo("\n".join(table(usual.timings, large.timings)))
    for name in parts:
        if name in APART:
            subprocess.run([sys.executable, "-m", *APART[name].split()], check=True)


if __name__ == "__main__":
    main()
