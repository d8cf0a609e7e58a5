"""`gid extract`: a spec applied to pages."""

from contextlib import ExitStack, closing
from pathlib import Path

import click

from extraction.cli.options import FetchOptions, fetch_options, sources_argument
from extraction.messages import GidError


def _checked_target(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """A name that cannot be written is refused before the run, not after it."""
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}.")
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
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_checked_target,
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

    if target and any(target.resolve() == Path(name).resolve() for name in (str(spec_file), *sources)):
        raise click.BadParameter("it is also an input, and would be overwritten.", param_hint="'-o'")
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
