"""The entry point: the engine's commands together with the site's."""

import click

from extraction.cli import Commands


@click.group(
    cls=Commands,
    packages=["extraction.cli.commands", "webapp.commands"],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="gid")
def main() -> None:
    """Turn web pages into fact bases.

    A SOURCE is a URL, a file, a folder, - for standard input, or a .jsonl file with one document a line.
    """
