import threading
from concurrent.futures import ThreadPoolExecutor

import django_rq
import pytest
from django.db import connection

from webapp import queues
from webapp.queues import wake_once
from webapp.reading.jobs import catch_up

CLOCKS = 8


def test_clocks_that_ask_at_once_queue_a_job_once(work):
    together = threading.Barrier(CLOCKS)

    def ask(_):
        together.wait()
        wake_once("runs", catch_up, 1)
        connection.close()

    with ThreadPoolExecutor(CLOCKS) as clocks:
        list(clocks.map(ask, range(CLOCKS)))
    wake_once("runs", catch_up, 2)
    assert [job.args for job in django_rq.get_queue("runs").jobs] == [(1,), (2,)]


def test_a_job_that_failed_is_queued_again(work):
    queue = django_rq.get_queue("runs")
    wake_once("runs", catch_up, 1)
    queue.fetch_job(queue.pop_job_id()).set_status("failed")
    wake_once("runs", catch_up, 1)
    assert queue.count == 1


@pytest.mark.parametrize("names", [["runs"], ["scheduled", "runs"]])  # RQ takes a job in another way from one queue
def test_a_job_whose_worker_died_in_taking_it_is_queued_again_after_a_while(work, monkeypatch, names):
    queue = django_rq.get_queue("runs")
    wake_once("runs", catch_up, 1)
    assert queue.dequeue_any(list(map(django_rq.get_queue, names)), None, queue.connection)
    for _ in range(2):
        wake_once("runs", catch_up, 1)
    assert queue.count == 0  # the worker may be about to start it
    monkeypatch.setattr(queues, "SECONDS_TO_START", 0)
    for _ in range(3):
        wake_once("runs", catch_up, 1)
    assert (queue.count, queue.intermediate_queue.get_job_ids()) == (1, [])
