"""Published specs by what the user asks, and by what their pages look like."""

from collections.abc import Iterable

from django.core.cache import cache
from django.db.models import Q, QuerySet

from accounts.access import shared_with
from accounts.models import User
from extraction.classes.signature import SAME_CLASS, same_class, similarity
from extraction.language.stopwords import STOP_WORDS
from extraction.language.words import lemma, words
from extraction.messages import GidError
from extraction.pages.page import site_of
from extraction.specs.apply import apply_spec
from extraction.specs.format import Spec
from webapp.library.models import Publication
from webapp.pages.models import PageClass, ProjectPage
from webapp.snapshots.store import load_page

MAX_TERMS = 12
SPECS_TRIED = 3
PAGES_TRIED = 3
LEAST_FIELDS_FILLED = 0.6  # some are optional, but a spec that misses more is for another design
TRIAL_KEPT_SECONDS = 3600


def library_of(user: User) -> QuerySet[Publication]:
    return Publication.objects.filter(shared_with(user))


def search(user: User, query: str) -> QuerySet[Publication]:
    """Each term is a part of the site's name, or a word of the subject, description or parameters in any form."""
    found = library_of(user)
    for term in query.replace("\0", " ").lower().split()[:MAX_TERMS]:
        if term in STOP_WORDS:
            continue
        matches = Q(site__contains=(site_of(term) or term).removeprefix("www."))
        if parts := words(term)[:MAX_TERMS]:
            matches |= Q(
                *(Q(search_text__contains=f" {it}") | Q(search_text__contains=f" {lemma(it)} ") for it in parts)
            )
        found = found.filter(matches)
    return found


def offer_for(page_class: PageClass, library: Iterable[Publication]) -> Publication | None:
    """One that was learned on the same template, and does give values on the class's own pages."""
    own = set(page_class.signature)
    near = (it for it in library if len(own.intersection(it.signature)) >= SAME_CLASS * len(own))  # a quick sieve
    alike = [it for it in near if same_class(page_class.signature, it.signature)]
    if not alike:
        return None
    entries = list(page_class.stored_pages()[:PAGES_TRIED])
    sites = {entry.site for entry in entries}
    alike.sort(key=lambda it: (it.site not in sites, -round(similarity(page_class.signature, it.signature), 1)))
    return next((it for it in alike[:SPECS_TRIED] if _works(it, entries)), None)


def _works(publication: Publication, entries: list[ProjectPage]) -> bool:
    snapshots = "-".join(str(entry.snapshot_id) for entry in entries)
    key = f"offer-{publication.pk}-{publication.published_at.timestamp()}-{snapshots}"
    return bool(cache.get_or_set(key, lambda: _gives_values(publication.spec, entries), TRIAL_KEPT_SECONDS))


def _gives_values(spec: Spec, entries: list[ProjectPage]) -> bool:
    try:
        rows = [row for it in entries if it.snapshot for row in apply_spec(spec, load_page(it.snapshot))]
    except GidError:  # its XPath is too costly
        return False
    filled = {name for row in rows for name, cell in row.items() if cell.value is not None}
    return bool(filled) and len(filled) >= LEAST_FIELDS_FILLED * len(spec.fields)
