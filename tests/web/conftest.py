"""The site in this process, with a real Redis. `work()` does what the workers would."""

import subprocess
import time

import django_rq
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from redis import ConnectionError as RedisConnectionError

from accounts.models import User
from webapp.launch import children
from webapp.projects.models import Project
from webapp.queues import redis
from webapp.reading.jobs import catch_up
from webapp.reading.models import Shelf


@pytest.fixture(scope="session")
def redis_server():
    with subprocess.Popen(children.redis().command) as server:
        while True:
            try:
                redis().ping()
                break
            except RedisConnectionError:
                assert server.poll() is None, "Redis did not start"
                time.sleep(0.02)
        yield
        server.terminate()


@pytest.fixture
def work(transactional_db, redis_server, monkeypatch):
    """Call it to run every queued job, and those that they queue."""
    monkeypatch.setenv("GID_FETCH_DELAY", "0")
    redis().flushall()

    def drain():
        queues = [django_rq.get_queue(name) for name in settings.RQ_QUEUES]
        while queue := next((queue for queue in queues if queue.count), None):
            queue.fetch_job(queue.pop_job_id()).perform()

    return drain


@pytest.fixture
def read(work):
    """Call it to have the workers read every stored page."""

    def read_all():
        work()
        while shelf := Shelf.objects.filter(changes__gt=0).first():
            catch_up(shelf.pk)

    return read_all


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner@example.org", "a long password", language="en")


@pytest.fixture
def outsider(owner):
    return User.objects.create_user("outsider@example.org", "a long password", language="en")


@pytest.fixture
def project(owner):
    return Project.objects.create(workspace=owner.own_workspace, created_by=owner, name="Weather")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def site(owner, client_of):
    """A client that is signed in as the owner."""
    return client_of(owner)


@pytest.fixture
def upload(work, site):
    """Makes a project from saved pages. Gives it with its first class."""

    def project_of(*markups):
        files = [SimpleUploadedFile(f"{number}.html", markup.encode()) for number, markup in enumerate(markups)]
        site.post("/", {"files": files})
        work()
        made = Project.objects.first()
        return made, made.classes.first()

    return project_of
