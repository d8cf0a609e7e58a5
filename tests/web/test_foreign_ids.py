"""An id from another project is worth nothing, whether it comes in the address or in the body."""

import pytest
from django.urls import reverse

from extraction.specs.format import FORMAT, Spec
from tests.teaching import field, teach
from webapp.runs.starting import start_run
from webapp.urls import in_project


@pytest.fixture
def theirs(upload, work):
    """The ids of the owner's things, by their names in the routes."""
    project, page_class = upload("<h1>Заря</h1><p>Цена: 990 ₽</p>")
    teach(project, Spec(FORMAT, (field("name", "//h1"),)), page_class=page_class)
    run = start_run(project)
    work()
    return {
        "project_id": project.pk,
        "class_id": page_class.pk,
        "page_id": project.pages.first().pk,
        "parameter_id": project.parameters.first().pk,
        "snapshot_id": project.snapshots.first().pk,
        "version_id": run.parts.get().spec_version_id,
        "run_id": run.pk,
        "run_page_id": run.pages.get().pk,
    }


@pytest.fixture
def mine(theirs, outsider):
    return outsider.own_workspace.projects.create(name="Mine")


def routes(patterns):
    for it in patterns:
        yield from routes(it.url_patterns) if hasattr(it, "url_patterns") else [it]


def test_no_address_of_ones_own_project_reaches_into_another(theirs, mine, outsider, client_of):
    client = client_of(outsider)
    tried = [it for it in routes(in_project) if it.pattern.converters and set(it.pattern.converters) <= set(theirs)]
    assert len(tried) > 20
    for route in tried:
        url = reverse(route.name, kwargs={"project_id": mine.pk} | {it: theirs[it] for it in route.pattern.converters})
        assert {client.get(url).status_code, client.post(url).status_code} - {405} == {404}, url


def test_no_action_takes_its_target_from_another_project(theirs, mine, outsider, client_of):
    client = client_of(outsider)
    own = teach(mine, Spec(FORMAT, (field("title", "//title"),)), ["https://shop.test/1"])
    page, parameter, version = mine.pages.get(), mine.parameters.get(), mine.classes.get().spec_version_id
    for name, own_id, body in [
        ("page_move", page.pk, {"target": theirs["class_id"]}),
        ("class_merge", own.pk, {"target": theirs["class_id"]}),
        ("parameter_merge", parameter.pk, {"target": theirs["parameter_id"]}),
        ("spec_restore", own.pk, {"version": theirs["version_id"], "base": version}),
    ]:
        client.post(reverse(name, args=[mine.pk, own_id]), body)
        now = mine.pages.get().page_class, mine.parameters.get(), mine.classes.get().spec_version_id
        assert now == (own, parameter, version), name
