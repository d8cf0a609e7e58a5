"""An errand from start to end: learn, ask the search engines, read the hits, and score them."""

from itertools import chain, zip_longest

from django.urls import reverse
from django.utils import timezone

from extraction.fetching.search import Hit
from extraction.history.interests import copies
from extraction.messages import GidError, say
from webapp.alerts.notifying import notify
from webapp.pages.engines import ask, engines_by_key
from webapp.pages.fetching import fetcher_for
from webapp.pages.models import ProjectPage
from webapp.projects.scope import projects_of
from webapp.scout.examples import read_imports, read_projects
from webapp.scout.feedback import forget
from webapp.scout.fetching import read
from webapp.scout.jobs import report
from webapp.scout.learning import MOST_USED, digested, retrain, terms_in
from webapp.scout.models import Errand, Scout, ScoutPage, key_of
from webapp.scout.trials import try_specs

Kind, Role = Errand.Kind, ScoutPage.Role

MOST_HITS_READ = 100


def carry_out(errand: Errand) -> None:
    scout, began = errand.scout, timezone.now()
    learning = say("Learning what you like…")
    report(errand, learning)
    if errand.kind != Kind.RETRAIN:
        read_projects(errand)
        read_imports(errand)
    if errand.kind in (Kind.SEARCH, Kind.ROUND):
        _take_hits(errand, _unseen(scout, _search(errand)))
        Scout.objects.filter(pk=scout.pk).update(searched_at=began)
    report(errand, learning)
    retrain(scout)
    try_specs(scout)
    new = scout.pages.filter(role=Role.FOUND, changed_at__gte=began, score__gt=0, interest__is_muted=False)
    if errand.kind == Kind.ROUND and (count := new.count()):
        # Only a number: a notice may go on to a chat that others read.
        notify(None, say("The scout has new finds: %(count)s", count=count), reverse("scout"), to=[scout.user])


def _search(errand: Errand) -> list[Hit]:
    """Every query's first hit, then every query's second, so that a cut leaves each interest its share."""
    scout = errand.scout
    answers = []
    for interest in scout.interests.all():
        still_wanted = scout.interests.filter(pk=interest.pk, is_muted=False, scout__is_on=True)
        for query in interest.approved:
            if still_wanted.exists():
                report(errand, say("Searching for “%(query)s”…", query=query))
                answers.append(ask(fetcher_for(None), query, engines_by_key(scout.engines)))
    if answers and all(answer.outcome == "failed" for answer in answers):
        retrain(scout)
        raise GidError(say("The search failed. Try again later, or pick another search engine in the settings."))
    return [hit for hit in chain(*zip_longest(*(answer.hits for answer in answers))) if hit]


def _unseen(scout: Scout, hits: list[Hit]) -> dict[str, Hit]:
    by_key: dict[str, Hit] = {}
    for hit in hits:
        by_key.setdefault(key_of(hit.url), hit)
    in_projects = ProjectPage.objects.filter(project__in=projects_of(scout.user), url__in={hit.url for hit in hits})
    seen = set(scout.pages.filter(key__in=by_key).values_list("key", flat=True))
    seen.update(map(key_of, in_projects.values_list("url", flat=True)))
    return {key: by_key[key] for key in [key for key in by_key if key not in seen][:MOST_HITS_READ]}


def _take_hits(errand: Errand, hits: dict[str, Hit]) -> None:
    scout = errand.scout
    digests = read(errand, [hit.url for hit in hits.values()], are_hits=True)
    alive = {key: digest for key, digest in zip(hits, digests, strict=True) if digest}
    are_copies = copies(terms_in(digested(scout, MOST_USED)), [digest.terms for digest in alive.values()])
    pages = [
        ScoutPage(scout=scout, key=key, role=Role.FORGOTTEN)
        if is_copy
        else digest.fill(ScoutPage(scout=scout, key=key, role=Role.FOUND, url=hits[key].url))
        for (key, digest), is_copy in zip(alive.items(), are_copies, strict=True)
    ]
    ScoutPage.objects.bulk_create(pages, ignore_conflicts=True)
    oldest = scout.pages.filter(role=Role.FOUND).order_by("-changed_at").values("pk")[MOST_USED[Role.FOUND] :]
    forget(ScoutPage.objects.filter(pk__in=oldest))
