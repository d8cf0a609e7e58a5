import json
import os

import pytest
from click.testing import CliRunner
from hypothesis import settings

# No test, and no page that a test opens, may reach a host that the test did not list.
os.environ["GID_FETCH_LISTED_ONLY"] = "1"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def gid():
    """Runs the command in this process. The result's `lines` are its parsed answers."""
    from webapp.cli import main

    def run(*words, stdin=None):
        result = CliRunner().invoke(main, [str(word) for word in words], input=stdin, catch_exceptions=False)
        result.lines = [json.loads(line) for line in result.stdout.split("\n") if line.startswith("{")]
        return result

    return run
