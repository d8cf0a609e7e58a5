"""Each folder of `tests/released` holds a backup that its release made, and the facts that its API gave.

The installation behind it was a throwaway one, filled from the sample sites by the browser tests.
"""

import json
import re
from pathlib import Path

import pytest
from django.apps import apps
from lxml import html

from extraction.classes.signature import same_class, signature
from tests.teaching import rows_of
from tests.web.calling import Script
from webapp.projects.models import Project
from webapp.runs.starting import start_run
from webapp.snapshots.store import load_page

RELEASES = sorted((Path(__file__).parents[1] / "released").iterdir())


@pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)
def test_the_data_of_a_release_opens_whole(release, gid, work, client_of):
    assert gid("restore", release / "backup.zip").exit_code == 0
    for model in apps.get_models():
        if model._meta.managed:
            list(model._base_manager.all())  # decodes every stored structure
    facts, opened = json.loads((release / "facts.json").read_text()), set()
    for project in Project.objects.order_by("-pk"):
        script = Script(project.created_by, f"/projects/{project.pk}")
        assert script.items("/facts", "values", view="history", limit=10_000) == facts.get(str(project.pk), [])
        open_screens(client_of(project.created_by), ["/", f"/projects/{project.pk}/pages/"], opened)
        for page in project.pages.exclude(snapshot=None).exclude(page_class=None)[:3]:
            assert same_class(page.page_class.signature, signature(load_page(page.snapshot)))
        if last := project.runs.first():
            again = start_run(project, on_stored_pages=True)
            work()
            assert rows_of(again) == rows_of(last)
    assert len(opened) > 40


def open_screens(client, addresses, opened):
    """Follows links, to one screen of each kind."""
    while addresses:
        address = addresses.pop()
        response = client.get(address, follow=True)
        assert response.status_code == 200, address
        links = html.fromstring(response.text).xpath("//a/@href") if "html" in response["Content-Type"] else []
        for link in links:
            kind = re.sub(r"\d+", "", link.partition("?")[0])
            if link.startswith("/") and kind not in opened:
                opened.add(kind)
                addresses.append(link)
