import click

from extraction.cli.answers import Answers
from extraction.cli.options import FetchOptions, fetch_options, sources_argument


@click.command()
@click.option("--liked", multiple=True, required=True, metavar="SOURCE", help="Documents of the kind that you want.")
@click.option("--disliked", multiple=True, metavar="SOURCE", help="Documents of the kind that you do not want.")
@sources_argument
@fetch_options
def rank(liked: tuple[str, ...], disliked: tuple[str, ...], sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Score documents by how well they suit a reader, best first."""
    from extraction.cli.articles import load_articles
    from extraction.reading import relevance
    from extraction.reading.terms import terms_of

    with Answers() as answers:
        wanted, unwanted, candidates = (load_articles(it, fetching, answers) for it in (liked, disliked, sources))
        scored = relevance.rank(*([terms_of(article) for _, article in it] for it in (wanted, unwanted, candidates)))
        for (document, _), found in sorted(zip(candidates, scored, strict=True), key=lambda pair: -pair[1].score):
            answers.give({"source": document.source, "score": found.score, "words": found.words})
