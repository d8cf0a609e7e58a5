import click

from extraction.cli.options import FetchOptions, fetch_options, sources_argument


@click.command()
@sources_argument
@fetch_options
def classes(sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Group pages by the template that they are made from."""
    from collections import defaultdict

    from extraction.classes.grouping import group
    from extraction.classes.naming import url_pattern
    from extraction.classes.signature import signature
    from extraction.cli.answers import Answers
    from extraction.cli.loading import load_pages

    with Answers() as answers:
        # Only the signatures are kept, so that memory holds one tree at a time.
        read = [(doc.source, page.url, signature(page)) for doc, page in load_pages(sources, fetching, answers)]
        numbers = group(found for _, _, found in read)
        urls = defaultdict(list)
        for (_, url, _), number in zip(read, numbers, strict=True):
            urls[number].append(url)
        patterns = {number: url_pattern(members) for number, members in urls.items()}
        for (source, _, _), number in zip(read, numbers, strict=True):
            answers.give({"source": source, "class": number + 1, "pattern": patterns[number]})
