"""gid records"""

import click

from extraction.cli.answers import Answers
from extraction.cli.options import FetchOptions, fetch_options, sources_argument


@click.command()
@sources_argument
@fetch_options
def records(sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Find each page's main list and its next page, with no marking."""
    from extraction.cli.loading import load_pages
    from extraction.records.discovery import find_lists
    from extraction.records.paging import next_link

    with Answers() as answers:
        for document, page in load_pages(sources, fetching, answers):
            found = [
                {"text": record.text, "fields": listed.values(record, page)}
                for listed in find_lists(page, limit=1)
                for record in listed.records
            ]
            if not found:
                click.echo(f"{document.source}: the page has no list.", err=True)
            if found and answers.on_terminal:
                click.echo(f"{document.source}: {len(found)} records; next page: {next_link(page)!r}", err=True)
                for record in found:
                    answers.give({"text": record["fields"] or record["text"]})
            else:
                answers.give({"source": document.source, "records": found, "next": next_link(page)})
