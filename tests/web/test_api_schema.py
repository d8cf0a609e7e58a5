"""Schemathesis calls every operation, in this process. No worker runs, so no address that it invents is fetched."""

import os

import pytest
import schemathesis
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.web.calling import Script
from tests.web.fact_base import DATE, NUMBER, TEXT, Collector

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 6))
schema = schemathesis.openapi.from_wsgi("/api/openapi.json", get_wsgi_application())


@pytest.fixture
def world(owner, project):
    """A token and real ids, so that the input gets past the 404s."""
    api = Script(owner, f"/projects/{project.pk}")
    api.client.post(f"{api.base}/pages/files", {"files": SimpleUploadedFile("a.html", b"<h1>Kettle</h1>")})
    collector = Collector(project, {"code": TEXT, "rate": NUMBER, "day": DATE}, in_row=("code", "rate", "day"))
    run = collector.run({"https://bank.example/": [("USD", "90,5", "02.03.2026")]})
    project.pages.update(page_class=collector.version.page_class)
    things = {"project": project, "run": run, "version": collector.version, "page": project.pages.get()}
    things["parameter"] = collector.parameters["rate"]
    for signal in request_started, request_finished:  # as Django's own client does, or the test's transaction ends
        signal.disconnect(close_old_connections)
    yield api.secret, {f"{name}_id": it.pk for name, it in things.items()}
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


# Not `schema.parametrize()`: it gives every operation one test id, and xdist then runs only the first.
@pytest.mark.parametrize("operation", [it.ok() for it in schema.get_all_operations()], ids=lambda it: it.label)
@given(data=strategies.data())
@settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.explicit, Phase.generate])
def test_no_request_gives_a_server_error_or_an_answer_outside_the_schema(operation, world, data):
    case = data.draw(strategies.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]))
    secret, ids = world
    case.path_parameters = {name: ids[name] for name in case.path_parameters}
    with transaction.atomic():
        case.call_and_validate(
            headers={"Authorization": f"Bearer {secret}"},
            checks=[not_a_server_error, response_schema_conformance, status_code_conformance],
        )
        transaction.set_rollback(True)
