"""`gid extract`: a spec applied to pages."""

from contextlib import ExitStack, closing
from pathlib import Path

import click

from extraction.cli.options import FetchOptions, check_output, fetch_options, output_path, sources_argument
from extraction.messages import GidError


def _checked_ending(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".jsonl":
        from extraction.exports import check_ending

        try:
            check_ending(path)
        except GidError as error:
            raise click.BadParameter(str(error)) from error
    return path


@click.command()
@click.argument("spec_file", metavar="SPEC.json", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@sources_argument
@click.option(
    "-o",
    "--output",
    "target",
    type=output_path,
    callback=_checked_ending,
    help="Write to a file. Its ending picks the format: .dbf, .xlsx, .csv, .jsonl and others.",
)
@fetch_options
def extract(spec_file: Path, sources: tuple[str, ...], target: Path | None, fetching: FetchOptions) -> None:
    """Apply a spec to pages, and give a line for each row."""
    from extraction.cli.documents import read_documents
    from extraction.cli.extracting import Extraction
    from extraction.cli.lines import Export, LinesFile, Output
    from extraction.running.joining import all_fields
    from extraction.running.spool import Spool
    from extraction.specs.files import load_spec

    if target:
        check_output(target, [spec_file, *sources])
    spec = load_spec(spec_file.read_bytes())
    with ExitStack() as stack:
        if target is None:
            output = Output()
        elif target.suffix.lower() == ".jsonl":
            output = LinesFile(stack.enter_context(target.open("wb")))
        else:
            output = Export(target, all_fields(spec))
        stack.enter_context(output)
        documents = list(read_documents(sources, output))
        Extraction(spec, documents, output, stack.enter_context(closing(Spool()))).run(fetching)
