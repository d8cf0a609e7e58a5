from collections import Counter
from collections.abc import Mapping
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from accounts.access import workspaces_of
from accounts.models import Role, User, Workspace
from extraction.language.words import lemmas, words
from extraction.running.joining import all_fields
from webapp.library.models import Publication
from webapp.marking.models import SpecVersion
from webapp.versions.history import portable
from webapp.versions.importing import check_foreign
from webapp.versions.levels import levels, with_each_field

EVERYBODY = "all"
PAGES_ASKED_FOR_SITE = 50


class PublishForm(forms.Form):
    title = forms.CharField(label=_("Subject"), max_length=200)
    description = forms.CharField(
        label=_("Description"), max_length=1000, required=False, widget=forms.Textarea({"rows": 3})
    )
    audience = forms.ChoiceField(label=_("Who sees it"))
    with_typed_texts = forms.BooleanField(label=_("These texts are no secret, and may be published"))

    def __init__(self, version: SpecVersion, author: User, data: Mapping[str, Any] | None) -> None:
        project = version.project
        super().__init__(data, initial={"title": project.name, "audience": project.workspace_id})
        self.version, self.author = version, author
        teams = workspaces_of(author, Role.EDITOR).filter(person=None).order_by("name").values_list("pk", "name")
        audiences = [(pk, _("The team “%(name)s”") % {"name": name}) for pk, name in teams]
        self.fields["audience"].choices = [*audiences, (EVERYBODY, _("Everybody with an account here"))]  # type: ignore[attr-defined]
        # A step may type anything, such as a client's number, and the spec is wrong without it.
        steps = [step for level in levels(version.spec) for step in level.steps]
        self.typed_texts = [step.value for step in steps if step.action in ("type", "choose") and step.value]
        if not self.typed_texts:
            del self.fields["with_typed_texts"]

    @transaction.atomic
    def publish(self) -> Publication:
        """It replaces what the class had published to the same people. Their copies stay as they are."""
        given = self.cleaned_data
        # A field's memory quotes the pages that it was learned on. Whoever takes the spec gets one from their own.
        spec = with_each_field(portable(self.version), lambda field: replace(field, memory=None))
        check_foreign(spec)
        names = [field.name for field in all_fields(spec)]
        text = " ".join([given["title"], given["description"], *names])
        details = {
            "author": self.author,
            "title": given["title"],
            "description": given["description"],
            "site": _site(self.version),
            "spec": spec,
            "signature": spec.signature,
            "parameters": names,
            "search_text": " ".join(["", *dict.fromkeys([*words(text), *lemmas(text)]), ""]),
        }
        team = None if given["audience"] == EVERYBODY else Workspace.objects.get(pk=given["audience"])
        # Locked, or a double click could publish it twice.
        source = self.version.project.classes.select_for_update().get(pk=self.version.page_class_id or 0)
        return Publication.objects.update_or_create(source=source, workspace=team, defaults=details)[0]


def _site(version: SpecVersion) -> str:
    pages = version.project.pages.filter(page_class=version.page_class_id, is_item=False).exclude(url="")
    sites = Counter(page.site for page in pages[:PAGES_ASKED_FOR_SITE])
    return sites.most_common(1)[0][0][:300] if sites else ""
