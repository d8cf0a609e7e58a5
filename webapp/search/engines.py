"""The full-text index in each database's own terms. Once installed, it follows the entries by itself."""

from collections.abc import Sequence

from django.db import connection, transaction

from webapp.search.models import Entry

RANKED = 1000  # of the matches, only so many of the newest are ranked: that bounds the time of a common word

_COLUMNS = "project_id, title, body"
_ADD = f"INSERT INTO search_fts(rowid, {_COLUMNS}) VALUES (new.id, new.project_id, new.title, new.body);"
_DROP = (
    f"INSERT INTO search_fts(search_fts, rowid, {_COLUMNS})"
    " VALUES ('delete', old.id, old.project_id, old.title, old.body);"
)
_SCHEMA = {
    "sqlite": [
        "DROP TABLE IF EXISTS search_fts",  # with no triggers, it has not followed the entries
        f"CREATE VIRTUAL TABLE search_fts USING fts5({_COLUMNS},"
        " content=search_entry, content_rowid=id, tokenize='unicode61 remove_diacritics 0')",
        "INSERT INTO search_fts(search_fts) VALUES ('rebuild')",
        f"CREATE TRIGGER search_added AFTER INSERT ON search_entry BEGIN {_ADD} END",
        f"CREATE TRIGGER search_changed AFTER UPDATE ON search_entry BEGIN {_DROP} {_ADD} END",
        f"CREATE TRIGGER search_deleted AFTER DELETE ON search_entry BEGIN {_DROP} END",
    ],
    "postgresql": [
        "ALTER TABLE search_entry"
        " ADD IF NOT EXISTS in_title tsvector GENERATED ALWAYS AS (to_tsvector('simple', title)) STORED,"
        " ADD IF NOT EXISTS in_text tsvector GENERATED ALWAYS AS"
        " (setweight(to_tsvector('simple', title), 'B') || to_tsvector('simple', body)) STORED",
        "CREATE INDEX IF NOT EXISTS search_in_title ON search_entry USING gin (in_title)",
        "CREATE INDEX IF NOT EXISTS search_in_text ON search_entry USING gin (in_text)",
    ],
}


def install() -> None:
    if Entry._meta.db_table not in connection.introspection.table_names():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT 1 FROM sqlite_master WHERE type = 'trigger' AND name = 'search_added'")
            if cursor.fetchone():
                return
        for statement in _SCHEMA[connection.vendor]:
            cursor.execute(statement)


def matches(lemmas: Sequence[str], project_ids: Sequence[int], count: int, *, in_title: bool) -> list[int]:
    """The documents that have all the lemmas, the best first. A lemma holds only letters and digits."""
    ask = _sqlite if connection.vendor == "sqlite" else _postgresql
    with connection.cursor() as cursor:
        query, values = ask(lemmas, project_ids, in_title)
        cursor.execute(query, [*values, RANKED, count])
        return [found for (found,) in cursor.fetchall()]


def _sqlite(lemmas: Sequence[str], project_ids: Sequence[int], in_title: bool) -> tuple[str, list[str]]:
    words, projects = " ".join(f'"{it}"' for it in lemmas), " OR ".join(map(str, project_ids))
    query = """
        SELECT id FROM (
            SELECT rowid AS id, bm25(search_fts, 0, 4, 1) AS score FROM search_fts WHERE search_fts MATCH %s
            ORDER BY rowid DESC LIMIT %s
        ) ORDER BY score, id DESC LIMIT %s"""
    return query, [f"{'title' if in_title else '{title body}'}: ({words}) AND project_id: ({projects})"]


def _postgresql(lemmas: Sequence[str], project_ids: Sequence[int], in_title: bool) -> tuple[str, list[str]]:
    # The planner underrates testing row after row. Told to expect more, it does so only for the commonest words.
    query = f"""
        WITH planned AS MATERIALIZED (
            SELECT id, in_text, words FROM search_entry, plainto_tsquery('simple', %s) AS words
            WHERE {"in_title" if in_title else "in_text"} @@ words AND project_id = ANY(%s::bigint[])
            ORDER BY id DESC LIMIT {10 * RANKED}
        )
        SELECT id FROM (SELECT * FROM planned LIMIT %s) AS newest
        ORDER BY ts_rank(in_text, words, 1) DESC, id DESC LIMIT %s"""
    return query, [" ".join(lemmas), "{" + ",".join(map(str, project_ids)) + "}"]
