"""`gid extract`: a spec applied to pages."""

from pathlib import Path

import click

from extraction.cli.options import FetchOptions, fetch_options, sources_argument


@click.command()
@click.argument("spec_file", metavar="SPEC.json", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@sources_argument
@fetch_options
def extract(spec_file: Path, sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Apply a spec to pages, and give a line for each row."""
    from extraction.cli.answers import Answers
    from extraction.cli.loading import load_pages
    from extraction.specs.apply import apply_spec
    from extraction.specs.files import load_spec

    spec = load_spec(spec_file.read_bytes())
    with Answers() as answers:
        for document, page in load_pages(sources, fetching, answers):
            for row in apply_spec(spec, page):
                text = {name: cell.texts for name, cell in row.items()}
                values = {name: cell.value for name, cell in row.items()}
                answers.give({"source": document.source, "text": text, "values": values})
