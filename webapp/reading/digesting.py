"""One document cleaned, summarised and indexed. For workers only: it imports the heavy libraries."""

import logging

from django.db import OperationalError, transaction

from extraction.messages import GidError
from extraction.reading.cleaning import clean
from extraction.reading.keywords import keywords
from extraction.reading.summaries import summarize
from extraction.reading.terms import terms_of
from webapp.faults import OWN_FAULT
from webapp.reading.models import Document, Documents, Text
from webapp.reading.site_rules import rules_of
from webapp.search.index import entry_for
from webapp.snapshots.store import load_page

log = logging.getLogger(__name__)


def digest(document: Document) -> None:
    """A document that changed meanwhile stays unread, and has its turn again."""
    unchanged = Document.objects.filter(pk=document.pk, changes=document.changes)
    try:
        _digest(document, unchanged)
    except GidError as error:
        unchanged.update(changes=0, problem=error.message)
    except OperationalError:
        raise  # the database is away for a while, and the chore will queue the job again
    except Exception:  # one odd page must not stop the others
        log.exception("Document %s could not be read", document.pk)
        unchanged.update(changes=0, problem=OWN_FAULT)


def _digest(document: Document, unchanged: Documents) -> None:
    if document.snapshot is None:  # it has expired, and the text stays as it was
        unchanged.update(changes=0)
        return
    article = clean(load_page(document.snapshot), rules_of(document.project.workspace_id, document.site))
    document.title = article.title[:300] or document.title
    gist = {"title": document.title, "summary": summarize(article), "keywords": keywords(article)}
    text, entry = Text(document=document, article=article, terms=terms_of(article)), entry_for(document, article)
    with transaction.atomic():
        if unchanged.update(changes=0, is_read=True, problem=None, **gist):
            text.save()
            entry.save()
