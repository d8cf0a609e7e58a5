"""Retraining: the examples into interests and queries, and the finds into order. The model is never stored."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction

from extraction.history.interests import leading_keywords, on_subject, placed, queries_for
from extraction.reading.relevance import rank
from extraction.reading.terms import Terms
from webapp.projects.models import Project
from webapp.scout.digests import Digest
from webapp.scout.models import CachedPage, Interest, Scout, ScoutPage

Role = ScoutPage.Role
Digested = dict[ScoutPage, Digest]

# The latest of each, so that retraining takes as long after a year as after a month.
MOST_USED = {Role.LIKED: 50, Role.KEPT: 100, Role.READ: 150, Role.DISLIKED: 50, Role.FOUND: 150}
ORDINARY_PAGES = 150  # finds, filled up with other searches' hits


def retrain(scout: Scout) -> None:
    examples, disliked = digested(scout, ScoutPage.EXAMPLES), digested(scout, [Role.DISLIKED])
    _place(scout, examples)
    interests = scout.interests.in_bulk()
    _describe(interests.values(), examples, disliked)
    heeded = {pk for pk, interest in interests.items() if not interest.is_muted}
    liked = {page: digest for page, digest in examples.items() if page.interest_id in heeded}
    finds = {page: it for page, it in digested(scout, [Role.FOUND]).items() if page.interest_id in heeded | {None}}
    if liked and finds:
        _score(scout, liked, disliked, finds)


def digested(scout: Scout, roles: Iterable[ScoutPage.Role]) -> Digested:
    """In the order of the roles, and then the latest first."""
    pages = scout.pages.exclude(packed_digest=None).order_by("-changed_at", "id").defer("signature", "summary", "days")
    return {
        page: Digest.unpacked(page.packed_digest)
        for role in roles
        for page in pages.filter(role=role)[: MOST_USED[role]]
    }


def terms_in(pages: Digested) -> list[Terms]:
    return [digest.terms for digest in pages.values()]


def _place(scout: Scout, examples: Digested) -> None:
    known: defaultdict[int | None, list[Terms]] = defaultdict(list)
    for page, digest in examples.items():
        known[page.interest_id].append(digest.terms)
    if not (new := known.pop(None, [])):
        return
    ids, joining = dict(enumerate(known)), defaultdict(list)
    unplaced = [page for page in examples if page.interest_id is None]
    for page, place in zip(unplaced, placed(list(known.values()), new), strict=True):
        joining[place].append(page)
    with transaction.atomic():
        Scout.objects.select_for_update().get(pk=scout.pk)
        for place, pages in sorted(joining.items()):
            # Another worker may have placed them first.
            rows = scout.pages.filter(pk__in=[page.pk for page in pages], role__in=ScoutPage.EXAMPLES, interest=None)
            if rows.exists():
                interest = scout.interests.filter(pk=ids.get(place) or 0).first() or scout.interests.create()
                rows.update(interest=interest)
                for page in pages:
                    page.interest_id = interest.pk


def _describe(interests: Iterable[Interest], examples: Digested, disliked: Digested) -> None:
    for interest in interests:
        row = Interest.objects.filter(pk=interest.pk)
        own = {page: digest.keywords for page, digest in examples.items() if page.interest_id == interest.pk}
        if not own:
            if not interest.pages.filter(role__in=ScoutPage.EXAMPLES).exists():
                row.delete()
            continue
        unwanted = [digest.keywords for page, digest in disliked.items() if page.interest_id == interest.pk]
        latest_liked = [keywords for page, keywords in own.items() if page.role == Role.LIKED][:1]
        wanted = list(own.values())
        keywords = leading_keywords(wanted, unwanted) or leading_keywords(wanted, [])
        queries = queries_for(wanted, unwanted, latest_liked, _typed_query(own))
        row.update(keywords=[it.text for it in keywords], proposed=queries)


def _typed_query(pages: Collection[ScoutPage]) -> str:
    """That of the project which holds most of the pages, if one does."""
    [(project_id, count)] = Counter(page.project_id for page in pages).most_common(1)
    project = Project.objects.filter(pk=project_id).first() if project_id and 2 * count > len(pages) else None
    return project.query if project else ""


def _score(scout: Scout, liked: Digested, disliked: Digested, finds: Digested) -> None:
    others = CachedPage.objects.filter(is_hit=True).exclude(key__in=scout.pages.values("key")).order_by("key")
    packed = others.values_list("packed_digest", flat=True)[: max(ORDINARY_PAGES - len(finds), 0)]
    background = [Digest.unpacked(it).terms for it in packed]
    scores = rank(terms_in(liked), terms_in(disliked), terms_in(finds), background)
    examples, are_on_subject = list(liked), on_subject(terms_in(liked), terms_in(finds))
    with transaction.atomic():
        existing = set(scout.interests.select_for_update().values_list("pk", flat=True))
        for find, found, is_on_subject in zip(finds, scores, are_on_subject, strict=True):
            closest = None if found.like is None else examples[found.like]
            if closest is None or closest.interest_id in existing:
                scout.pages.filter(pk=find.pk, role=Role.FOUND).update(
                    score=found.score if is_on_subject else 0,
                    shared_words=list(found.words),
                    resembles=str(closest or ""),
                    interest=closest.interest_id if closest else None,
                )
