"""`gid repair`: a spec found again on changed pages."""

from pathlib import Path

import click

from extraction.cli.options import (
    FetchOptions,
    check_output,
    fetch_options,
    output_path,
    sources_argument,
    write_output,
)


@click.command()
@click.argument("spec_file", metavar="SPEC.json", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@sources_argument
@click.option("-o", "--output", required=True, type=output_path, help="The spec file to write.")
@fetch_options
def repair(spec_file: Path, sources: tuple[str, ...], output: Path, fetching: FetchOptions) -> None:
    """Find a spec's fields again on changed pages.

    Gives a line for each field: kept, moved or unsure. An unsure field yields nothing until it is marked again.
    """
    from itertools import islice

    from extraction.cli.answers import Answers
    from extraction.cli.loading import load_pages
    from extraction.repair.memory import MAX_PAGES
    from extraction.repair.repair import repair as repair_spec
    from extraction.specs.files import dump_spec, load_spec

    check_output(output, sources)
    spec = load_spec(spec_file.read_bytes())
    with Answers() as answers:
        repaired = repair_spec(spec, [page for _, page in islice(load_pages(sources, fetching, answers), MAX_PAGES)])
        write_output(output, dump_spec(repaired.spec))
        for name, it in repaired.verdicts.items():
            answers.give(
                {"field": name, "state": it.state, "note": str(it.note), "before": it.before, "after": it.after}
            )
