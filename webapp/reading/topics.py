"""The user's corrections of the topics. After the first, Gid stops regrouping and a classifier follows them."""

from collections.abc import Iterable

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from extraction.messages import GidError, say
from webapp.projects.models import Project
from webapp.reading.models import MAX_TOPIC_NAME, Document, Filing, Shelf, Topic

MAX_TOPICS = 100


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_TOPIC_NAME)


class FilingForm(forms.Form):
    name = forms.CharField(label=_("A new topic"), max_length=MAX_TOPIC_NAME, required=False)


@transaction.atomic
def file_under(document: Document, topics: Iterable[Topic], new_name: str = "") -> None:
    """With no topic at all, the document is left to the classifier."""
    Shelf.touch(document.project_id, is_curated=True)
    wanted = dict.fromkeys([*topics, *([_named(document.project, new_name)] if new_name else [])])
    document.filings.all().delete()
    Filing.objects.bulk_create(Filing(document=document, topic=topic, by_user=True) for topic in wanted)


@transaction.atomic
def rename(topic: Topic, name: str) -> None:
    """Given another topic's name, it joins that topic."""
    Shelf.touch(topic.project_id, is_curated=True)
    twin = _existing(topic.project, name)
    if twin in (None, topic):
        topic.name = name
        topic.save(update_fields=["name"])
    else:
        topic.filings.exclude(document__filings__topic=twin).update(topic=twin)
        topic.delete()


@transaction.atomic
def remove(topic: Topic) -> None:
    Shelf.touch(topic.project_id, is_curated=True)
    topic.delete()


@transaction.atomic
def regroup(project: Project) -> None:
    Shelf.touch(project.pk, is_curated=False)
    project.topics.all().delete()


def _existing(project: Project, name: str) -> Topic | None:
    return next((topic for topic in project.topics.all() if topic.name.casefold() == name.casefold()), None)


def _named(project: Project, name: str) -> Topic:
    if topic := _existing(project, name):
        return topic
    if project.topics.count() >= MAX_TOPICS:
        raise GidError(say("A project may have at most %(limit)s topics.", limit=MAX_TOPICS))
    return project.topics.create(name=name)
