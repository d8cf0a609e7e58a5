"""The one box: a query, pasted addresses, saved pages or lists of addresses, in any mix."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from extraction.fetching.address import web_url
from extraction.imports import LIST_ENDINGS, listed_templates
from extraction.messages import GidError, say
from extraction.pages.page import Page, site_of
from extraction.pages.saved import MAX_FILE_BYTES, saved_page
from extraction.records.ranges import counts_from_today, expand_template, expand_templates
from webapp.pages.classing import admit
from webapp.pages.engines import default_engine_keys, engine_choices
from webapp.pages.jobs import find_pages, project_name
from webapp.pages.models import ProjectPage, key_of
from webapp.pages.moving import note_moving
from webapp.projects.models import Project
from webapp.tasks.jobs import start_task
from webapp.templatetags.gid import said

MAX_QUERY_CHARACTERS = 300
MAX_PROJECT_PAGES = 200_000
# A bare host name has a Latin or «рф» ending, so that «т.д.» and «5.5» stay words.
BARE_ADDRESS = re.compile(r"([\w-]+\.)+([a-z]{2,}|рф)(:\d+)?([/?]\S*)?", re.IGNORECASE)
BEFORE_NEXT_ADDRESS = re.compile(r"[,;](?=\s|$|https?://)")


@dataclass
class Wish:
    query: str = ""
    urls: list[str] = field(default_factory=list)
    files: dict[str, Page] = field(default_factory=dict)  # by file name
    engines: list[str] = field(default_factory=list)
    moving: list[str] = field(default_factory=list)  # the templates of `urls` that count from today

    @property
    def name(self) -> str:
        if self.query or self.urls:
            return (self.query or site_of(self.urls[0]))[:200]
        name, page = next(iter(self.files.items()))
        return project_name(page.title or PurePath(name).stem)


class BoxForm(forms.Form):
    text = forms.CharField(required=False)
    engines = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["engines"].choices = engine_choices(user)  # type: ignore[attr-defined]
        self.fields["engines"].initial = default_engine_keys()
        self.refused: list[str] = []  # files that could not be read; the others go on
        self.wish = Wish()

    def clean(self) -> None:
        try:
            self.wish = wish_from(self.cleaned_data.get("text", ""))
        except GidError as error:
            raise forms.ValidationError(said(error.message)) from error
        self.wish.engines = self.cleaned_data.get("engines") or default_engine_keys()
        for file in self.files.getlist("files") if self.files else ():
            try:
                _take_file(self.wish, file)
            except GidError as error:
                self.refused.append(f"{file.name}: {said(error.message)}")
        if not (self.wish.query or self.wish.urls or self.wish.files):
            raise forms.ValidationError(self.refused or _("Type a query, paste addresses, or upload saved pages."))


def wish_from(text: str) -> Wish:
    wish, words = Wish(), []
    tokens = BEFORE_NEXT_ADDRESS.sub(" ", text).split()
    # Among other words, «node.js» or «auto.ru» is part of the query.
    only_addresses = all("://" in token or BARE_ADDRESS.fullmatch(token) for token in tokens)
    for token in tokens:
        if "://" in token or only_addresses:
            _take_address(wish, token.strip("<>\"'«»"))
            _check_count(len(wish.urls))
        else:
            words.append(token)
    wish.query = " ".join(words if wish.urls else text.split())
    if len(wish.query) > MAX_QUERY_CHARACTERS:
        raise GidError(say("A query may have at most %(limit)s characters.", limit=MAX_QUERY_CHARACTERS))
    return wish


def grant(project: Project, wish: Wish) -> None:
    """Add the wished pages to the project, and set a worker to find and fetch them."""
    _check_count(project.pages.count() + len(wish.urls))
    for name, page in wish.files.items():
        key = key_of(page.markup)
        if not project.pages.filter(key=key).exists():
            admit(ProjectPage(project=project, key=key, title=name, snippet=name), page)
    with transaction.atomic():
        ProjectPage.objects.bulk_create(
            [ProjectPage.at(project, url) for url in dict.fromkeys(wish.urls)],
            update_conflicts=True,
            update_fields=["kept"],
            unique_fields=["project", "key", "is_item"],
        )
        note_moving(project, wish.moving)
        if wish.query:
            project.query, project.engines = project.query or wish.query, wish.engines
            project.save(update_fields=["query", "engines"])
        # Words around pasted addresses describe the subject; they are not a request to search.
        query = "" if wish.urls or wish.files else wish.query
        start_task(project, say("Looking for pages…"), find_pages, query=query)


def _take_address(wish: Wish, token: str) -> None:
    template = token if "://" in token else f"https://{token}"
    urls = expand_template(template, timezone.localdate())
    try:
        web_url(urls[0])
    except GidError as error:
        raise GidError(say("“%(text)s” is not an http or https address.", text=token[:100])) from error
    wish.urls += urls
    wish.moving += [template] if counts_from_today(template) else []


def _check_count(count: int) -> None:
    if count > MAX_PROJECT_PAGES:
        raise GidError(say("A project may have at most %(limit)s pages.", limit=MAX_PROJECT_PAGES))


def _take_file(wish: Wish, file: "UploadedFile[bytes]") -> None:
    name, data = file.name or "", file.read(MAX_FILE_BYTES + 1)
    if name.lower().endswith((*LIST_ENDINGS, ".txt")) and (templates := listed_templates(data, name)):
        wish.urls += expand_templates(templates, timezone.localdate())
        wish.moving += filter(counts_from_today, templates)
        return
    page = saved_page(data, name)
    page.url, page.fetched_at = page.url or _stated_address(page), timezone.localtime()
    wish.files[name if name not in wish.files else f"{name} ({len(wish.files)})"] = page


def _stated_address(page: Page) -> str:
    """Where a saved page says that it came from: the base of its links, and its site."""
    stated = page.root.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    return next((str(url) for url in stated if site_of(url) and urlsplit(url).scheme in ("http", "https")), "")
