"""A summary by the method that the reader asks for. The heavy libraries load only when somebody does."""

from collections import Counter
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from extraction.language.words import lemma
from extraction.messages import GidError, say
from extraction.reading.article import Article
from webapp.reading.models import Document, Text

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise

    from extraction.reading.summaries import Method, SummaryModel

METHODS: "dict[Method, StrPromise]" = {
    "ensemble": _("All methods together"),
    "luhn": _("Significant words (Luhn)"),
    "lsa": _("Latent themes (LSA)"),
    "body": _("The best-connected blocks"),
    "supervised": _("Learned from descriptions"),
}
TEXTS_LOOKED_AT, MOST_EXAMPLES = 100, 20


def method_named(name: str | None) -> "Method":
    return next((method for method in METHODS if name == str(method)), "ensemble")


def summary_by(method: "Method", document: Document, article: Article) -> str:
    from extraction.reading.summaries import summarize

    model = _trained(document.project_id) if method == "supervised" else None
    topics = [filing.topic for filing in document.filings.all()] if method == "luhn" else []
    return summarize(article, method=method, model=model, topic_words={lemma(w) for it in topics for w in it.keywords})


def _trained(project_id: int) -> "SummaryModel":
    """A page's own description is its author's summary, unless the site puts the same one on other pages."""
    from extraction.reading.summaries import train_summaries

    texts = Text.objects.filter(document__project=project_id).order_by("-pk")[:TEXTS_LOOKED_AT]
    articles: list[Article] = list(texts.values_list("article", flat=True))
    seen = Counter(article.description for article in articles)
    examples = [(it, it.description) for it in articles if it.description and seen[it.description] == 1]
    try:
        return train_summaries(examples[:MOST_EXAMPLES])
    except GidError:
        raise GidError(
            say("This method learns from pages that carry a description, and the project has too few. Choose another.")
        ) from None
