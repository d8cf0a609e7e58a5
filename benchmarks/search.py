"""Times the search screen on many pages: `python -m benchmarks.search [--pages N] [--data FOLDER]`.

The pages are made-up words at the frequencies of a real language, so the commonest is on every page. Each query goes
through the real view. GID_DATABASE_URL selects PostgreSQL.
"""

import argparse
import itertools
import os
import random
import statistics
import tempfile
import time

import django

VOCABULARY = [f"w{rank}" for rank in range(1, 50_001)]
WORDS_A_PAGE, WORDS_A_TITLE = 250, 7
BATCH, PROJECTS = 2000, 10
QUERIES = ("w1", "w1 w2 w3", "w30", "w300", "w3000", "w30000", "w30 w300", "w1 w30000", "nowhere")


def build(count: int) -> None:
    from django.db import connection, transaction

    from accounts.models import User
    from extraction.reading.article import Article
    from webapp.reading.models import Document, Text
    from webapp.search.models import Entry

    user, small = (User.objects.create_user(f"{name}@example.org", "a long password") for name in ("big", "small"))
    projects = [user.own_workspace.projects.create(name=f"Project {number}") for number in range(PROJECTS)]
    oldest = small.own_workspace.projects.create(name="A small one, behind all the others")
    chance, weights = random.Random(0), list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))

    def words(length: int) -> str:
        return " ".join(chance.choices(VOCABULARY, cum_weights=weights, k=length))

    for start in range(0, count, BATCH):
        with transaction.atomic():
            documents = Document.objects.bulk_create(
                Document(project=projects[at % PROJECTS] if at >= 100 else oldest, key=at, title=words(WORDS_A_TITLE))
                for at in range(start, min(start + BATCH, count))
            )
            pairs = [(it, words(WORDS_A_PAGE)) for it in documents]
            Text.objects.bulk_create(Text(document=it, article=Article.from_text(body), terms={}) for it, body in pairs)
            Entry.objects.bulk_create(
                Entry(pk=it.pk, document=it, project=it.project, title=it.title, body=body) for it, body in pairs
            )
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have done by now


def measure() -> None:
    from django.test import Client

    from accounts.models import User

    for user in User.objects.order_by("id"):
        client = Client(SERVER_NAME="127.0.0.1")
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        for query in QUERIES:
            times = []
            for _ in range(7):
                started = time.perf_counter(), time.process_time()
                assert client.get("/search/", {"q": query}).status_code == 200
                times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
            wall, cpu = (statistics.median(column) * 1000 for column in zip(*times, strict=True))
            print(f"{user.email:18} {query:10} {wall:5.0f} ms, {cpu:4.0f} ms of this process's CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--data", help="keeps the pages here, to time them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(GID_DATA_DIR=options.data or scratch, DJANGO_SETTINGS_MODULE="webapp.settings")
        django.setup()
        from django.core.management import call_command

        from accounts.models import User

        call_command("migrate", verbosity=0)
        if not User.objects.exists():
            build(options.pages)
        measure()


if __name__ == "__main__":
    main()
