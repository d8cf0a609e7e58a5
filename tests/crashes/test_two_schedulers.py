import subprocess

from tests.postgres import cluster
from tests.processes import GID, installation
from webapp.samples import site_url

PROJECTS = 4
SCENE = """
from django.utils import timezone
from accounts.models import User
from extraction.pages.page import Page
from extraction.specs.format import FORMAT, Spec
from tests.processes import until
from tests.teaching import field, teach
from webapp.runs.models import Run
from webapp.runs.starting import start_run
from webapp.schedules.models import Schedule, set_schedule
from webapp.schedules.timing import Repeat, Timing
from webapp.snapshots.store import store_pages

projects = User.objects.create_user("a@example.org", "a long password").own_workspace.projects
title = Spec(FORMAT, (field("name", "//h1"),))
for number in range({count}):
    project = projects.create(name="Small")
    (snapshot,) = store_pages(project, [Page("<h1>Lamp</h1>")], pinned=True)
    project.pages.create(page_class=teach(project, title), key="1", snapshot=snapshot, state="ready")
    set_schedule(project, Timing(Repeat.CRON, cron="0 0 29 2 *"))
teach(bulk := projects.create(name="Bulk"), title, [f"{shop}product/{{id}}/" for id in range(10001, 12001)])
start_run(bulk)
until(bulk.runs.filter(shifts__begun=True).exists)
for slot in (1, 2):
    Schedule.objects.update(next_at=timezone.now())
    until(lambda: Run.objects.filter(number=slot, verdict__state="ok").count() == {count})
print(json.dumps([Run.objects.exclude(scheduled_for=None).count(), bulk.runs.get().is_going]))
"""


def test_two_schedulers_give_one_run_a_slot_while_a_bulk_run_goes_on():
    """On PostgreSQL, where the two really race: SQLite lets one writer in at a time."""
    with cluster() as database, installation(GID_DATABASE_URL=database, GID_FETCH_DELAY="1") as site:
        with subprocess.Popen([GID, "manage", "clock"], env=site.env, stderr=subprocess.PIPE, text=True) as second:
            try:
                result = site.python(SCENE.format(count=PROJECTS, shop=site_url("shop", site.samples_port)))
            finally:
                second.terminate()
            assert "Traceback" not in second.stderr.read() + site.log.read_text()
        assert result == [2 * PROJECTS, True]
