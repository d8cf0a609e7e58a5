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
@sources_argument
@click.option("-o", "--output", required=True, type=output_path, help="The spec file to write.")
@fetch_options
def learn(sources: tuple[str, ...], output: Path, fetching: FetchOptions) -> None:
    """Learn a spec from marked pages.

    Documents with "fields" are marked; the others are unmarked pages of the same class.
    """
    from extraction.cli.answers import Answers
    from extraction.cli.loading import load_pages
    from extraction.learning.learn import learn as learn_spec
    from extraction.learning.locate import example_from_texts
    from extraction.messages import GidError, say
    from extraction.repair.memory import remember
    from extraction.specs.files import check_spec, dump_spec

    check_output(output, sources)
    with Answers() as answers:
        examples, others = [], []
        for document, page in load_pages(sources, fetching, answers):
            if document.marks:
                examples.append(example_from_texts(page, document.marks))
            else:
                others.append(page)
        if not examples:
            raise GidError(say('No page is marked. Give a .jsonl file in which a document has "fields".'))
        learned = learn_spec(examples, others)
        for name, problem in learned.problems.items():
            click.echo(f"{name}: {problem}", err=True)
        if not any(field.paths for field in learned.spec.fields):
            raise GidError(say("No field was learned, so no spec was written."))
        spec = remember(learned.spec, [*(example.page for example in examples), *others])
        check_spec(spec)
        write_output(output, dump_spec(spec))
