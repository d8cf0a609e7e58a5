"""A project's documents sorted into topics and joined to their kin. For workers only: it imports heavy libraries."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import msgspec
from django.db import OperationalError, transaction
from django.db.models import Q

from extraction.language.words import lemma
from extraction.messages import GidError, Message
from extraction.reading.grouping import group_topics
from extraction.reading.related import related
from extraction.reading.terms import Terms
from extraction.reading.topics import sort_topics
from webapp.faults import OWN_FAULT
from webapp.projects.models import Project
from webapp.reading.models import MAX_TOPIC_NAME, Document, Filing, Relation, Shelf, Text, Topic
from webapp.reading.signals import all_read

NEWEST_ARRANGED = 3000
ENOUGH_EXAMPLES = 3  # until the user has given a topic so many, its most typical pages stand in
LEAST_MEASURED = 2  # of the user's own examples; with fewer, the figures would rest on the stand-ins alone


@dataclass
class Arrangement:
    topics: list[Topic] = field(default_factory=list)
    filings: list[Filing] = field(default_factory=list)
    classifier: str = ""
    problem: Message | None = None


def arrange(project: Project) -> None:
    shelf = Shelf.objects.filter(pk=project.pk, changes__gt=0).first()
    if shelf is None or project.documents.filter(changes__gt=0).exists():
        return
    try:
        _arrange(project, shelf)
    except OperationalError:
        raise  # the database is away for a while, and the chore will queue the job again
    except Exception:  # or else the chore would repeat the fault for ever
        Shelf.objects.filter(pk=shelf.pk, changes=shelf.changes).update(changes=0, problem=OWN_FAULT)
        raise


def terms_by_document(ids: list[int]) -> dict[int, Terms]:
    stored = Text.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "terms")
    return {pk: msgspec.convert(terms, Terms) for pk, terms in stored}


def _arrange(project: Project, shelf: Shelf) -> None:
    read = project.documents.read()
    examples = Filing.objects.filter(topic__project=project, by_user=True).values("document")
    chosen = read.filter(Q(pk__in=read.values("pk")[:NEWEST_ARRANGED]) | Q(pk__in=examples))
    documents = list(chosen.only("keywords").order_by("id"))
    terms = terms_by_document([document.pk for document in documents])
    found = _sorted(project, terms) if shelf.is_curated else _grouped(project, terms)
    relations = _relations(documents)
    all_read.send(Project, project=project)
    with transaction.atomic():
        # After a correction made meanwhile, this result is dropped and the work is done again.
        unchanged = Shelf.objects.filter(pk=shelf.pk, changes=shelf.changes)
        if not unchanged.update(changes=0, classifier=found.classifier, problem=found.problem):
            return
        Relation.objects.filter(document__in=terms).delete()
        Relation.objects.bulk_create(relations)
        if found.problem is None:
            for topic in found.topics:
                topic.save()
            project.topics.exclude(pk__in=[topic.pk for topic in found.topics]).delete()
            Filing.objects.filter(document__in=terms, by_user=False).delete()
            Filing.objects.bulk_create(found.filings)


def _relations(documents: list[Document]) -> list[Relation]:
    return [
        Relation(document=document, other=documents[it.other], strength=it.strength, shared=list(it.shared))
        for document, alike in zip(documents, related([it.keywords for it in documents]), strict=True)
        for it in alike
    ]


def _grouped(project: Project, terms: dict[int, Terms]) -> Arrangement:
    """A group takes the place of the topic that most of its pages were in, so addresses and colours last."""
    ids, free, found = list(terms), project.topics.in_bulk(), Arrangement()
    before = dict(Filing.objects.filter(topic__project=project).values_list("document", "topic"))
    for group in group_topics(list(terms.values())):
        members = [ids[place] for place in group.members]
        heirs = Counter(before[pk] for pk in members if before.get(pk) in free).most_common(1)
        topic = free.pop(heirs[0][0]) if heirs else Topic(project=project)
        topic.name, topic.keywords = group.name[:MAX_TOPIC_NAME], list(group.keywords)
        found.topics.append(topic)
        found.filings += [Filing(document_id=pk, topic=topic) for pk in members]
    return found


def _sorted(project: Project, terms: dict[int, Terms]) -> Arrangement:
    topics = {str(topic.pk): topic for topic in project.topics.all()}
    filings = list(Filing.objects.filter(document__in=terms))
    own = [it for it in filings if it.by_user]
    given = Counter(it.topic_id for it in own)
    labels = defaultdict(list)
    for filing in own:
        labels[filing.document_id].append(str(filing.topic_id))
    for name, topic in topics.items():
        members = [it.document_id for it in filings if it.topic_id == topic.pk and it.document_id not in labels]
        for pk in _typical_first(topic, members, terms)[: max(ENOUGH_EXAMPLES - given[topic.pk], 0)]:
            labels[pk].append(name)
    try:
        sorting = sort_topics(list(terms.values()), [labels[pk] for pk in terms])
    except GidError as error:
        return Arrangement(problem=error.message)
    for topic in topics.values():
        topic.precision = topic.recall = topic.f1 = None
    for report in sorting.reports:
        topic = topics[report.name]
        topic.keywords = list(report.keywords)
        if report.quality and given[topic.pk] >= LEAST_MEASURED:
            topic.precision, topic.recall, topic.f1 = msgspec.structs.astuple(report.quality)
    corrected = {it.document_id for it in own}
    guessed = [
        Filing(document_id=pk, topic=topics[name])
        for pk, names in zip(terms, sorting.topics, strict=True)
        if pk not in corrected
        for name in names
    ]
    return Arrangement(list(topics.values()), guessed, sorting.classifier)


def _typical_first(topic: Topic, members: list[int], terms: dict[int, Terms]) -> list[int]:
    words = [lemma(word) for word in topic.keywords]
    return sorted(members, key=lambda pk: -sum(word in terms[pk].body for word in words))
