import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from extraction.history import visits
from extraction.history.files import read_history
from extraction.history.personal import is_personal
from extraction.history.squid import SquidLog
from extraction.history.visits import Tally, Visited
from extraction.messages import GidError

NOON, DAY = 1_700_049_600, 19676
BOOKMARKS = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<DL><p><DT><H3>Наука</H3><DL><p>
<DT><A HREF="https://example.org/a?x=1&copy=2" ADD_DATE="{NOON}" ICON="data:image/png;base64,AA">Кометы &amp; звёзды</A>
<DT><A HREF="https://example.org/logout">Выход из системы</A>
<DT><A HREF="javascript:alert(1)">Букмарклет для чтения</A>
</DL><p></DL>"""


def line(url, at=NOON, method="GET", status=200, mime="text/html"):
    return f"{at}.123    245 192.0.2.5 TCP_MISS/{status} 5120 {method} {url} anna HIER_DIRECT/192.0.2.9 {mime}\n"


@pytest.fixture
def read(tmp_path):
    def history_of(data):
        (path := tmp_path / "upload").write_bytes(data)
        return read_history(path, "mine.dat")

    return history_of


@pytest.fixture
def database(tmp_path):
    def made_by(script):
        with closing(sqlite3.connect(path := tmp_path / "made.sqlite")) as connection:
            connection.executescript(f"PRAGMA journal_mode=WAL; {script}")
        return path.read_bytes()

    return made_by


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_bookmarks_give_their_public_web_pages(read, encoding):
    history = read(BOOKMARKS.encode(encoding))
    assert history.pages == [Visited("https://example.org/a?x=1&copy=2", "Кометы & звёзды", [DAY], 10)]
    assert history.personal == 1


@pytest.mark.parametrize(
    ("table", "column", "time"),
    [("urls", "last_visit_time", (NOON + 11644473600) * 10**6), ("moz_places", "last_visit_date", NOON * 10**6)],
)
def test_a_browsers_history_gives_the_most_visited_first(read, database, table, column, time):
    data = database(
        f"""CREATE TABLE {table} (url, title, visit_count, hidden, {column});
        INSERT INTO {table} VALUES ('https://example.org/rare', NULL, 1, 0, NULL), ('file:///notes', '', 9, 0, {time}),
        ('https://example.org/often', 'Often', 7, 0, {time}), ('https://example.org/frame', '', 9, 1, {time})"""
    )
    assert read(data).pages == [
        Visited("https://example.org/often", "Often", [DAY], 7),
        Visited("https://example.org/rare", "", [], 1),
    ]


def test_takeout_joins_the_spellings_of_one_page(read):
    seen = [("https://example.org/a?utm_source=x", NOON), ("https://www.example.org/a/", NOON + 86400)]
    data = json.dumps({"Browser History": [{"url": url, "time_usec": at * 10**6} for url, at in seen]})
    assert read(data.encode()).pages == [Visited("https://example.org/a", days=[DAY, DAY + 1])]


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_squid_log_gives_whole_pages_and_counts_its_bad_lines(read, packed):
    log = [
        "rubbish\n\n",
        line("http://example.org/a"),
        line("http://example.org/a", NOON + 60),
        line("http://example.org/cut?"),
        line("http://example.org/gone", status=404),
        line("http://example.org/form", method="POST"),
        line("http://example.org/logo.png", mime="image/png"),
        line("example.org:443", method="CONNECT", mime="-"),
        line("http://example.org/half-written")[:50],
    ]
    history = read(packed("".join(log).encode()))
    assert (history.pages, history.bad_lines) == ([Visited("http://example.org/a", days=[DAY])], 2)


@pytest.mark.parametrize(
    "data",
    [b"", b"%PDF-1.7", b"<p>A page</p>", b'{"Browser History": [{"url"', b"SQLite format 3\0" * 99, b"\x1f\x8b\x08"],
)
def test_a_file_of_another_kind_is_refused_by_name(read, data):
    with pytest.raises(GidError, match=r"mine\.dat"):
        read(data)


def test_a_view_is_no_history(read, database):
    view = "CREATE VIEW urls AS SELECT 'http://a.org' url, '' title, 1 visit_count, 0 hidden, 0 last_visit_time"
    with pytest.raises(GidError, match="names no public web pages"):
        read(database(view))


def test_another_log_is_refused_without_being_read_to_its_end(tmp_path):
    (path := tmp_path / "log").write_text('192.0.2.5 - - [04/Jan/2027] "GET / HTTP/1.1" 200 5\n' * 1000)
    log = SquidLog(path, "nginx.log")
    with pytest.raises(GidError, match=r"nginx\.log” is not a Squid access log"):
        list(log.views())
    assert log.lines == 100


def test_a_long_history_keeps_what_is_visited_most(monkeypatch):
    monkeypatch.setattr(visits, "MOST_PAGES", 3)
    often = [Visited("http://example.org/often", days=[day]) for day in (1, 2)]
    pages = Tally([*often, *(Visited(f"http://example.org/{day}", days=[day]) for day in range(500))]).history().pages
    assert [page.url.rpartition("/")[2] for page in pages] == ["often", "499", "498"]


@pytest.mark.parametrize(
    "address",
    """
    example.org/logout example.org/users/sign_out example.org/index.php?action=LogOut example.org/%75nsubscribe/5
    example.org/a?access_token=1 example.org/a#access_token=1 example.org/a;jsessionid=1 example.org/a?PHPSESSID=1
    example.org/confirm-email/7 example.org/post/7/delete example.org/deletePost.php?id=7 example.org/?do=remove
    example.org/?add-to-cart=5 example.org/r/9f86d081884c7d659a2feaa0 example.org/d/1BxiMVs0XRA5nFMdKvBd-BZj_gmUU
    example.org/u/550e8400-e29b-41d4-a716-446655440000 example.org/?to=anna%40example.org anna:secret@example.org/
    mail.example.org/ lk.example.org/ example.org/my/orders example.org/#/settings example.org/search?q=illness
    example.org/отписаться example.org/?next=%252Flogout [broken/
    """.split(),  # noqa: SIM905
)
def test_an_address_that_is_personal_or_acts_is_known(address):
    assert is_personal(f"https://{address}")


@pytest.mark.parametrize(
    "address",
    """
    example.org/ mail.example/ news.example.org/2026/12/28/how-to-delete-a-branch-in-git example.org/?id=12345&page=2
    example.org/wiki/Apollo_11_(film) example.org/wiki/%D0%9B%D1%83%D0%BD%D0%B0 example.org/catalog/phone-15-pro-256gb
    example.org/?author=pushkin example.org/design-outlook example.org/@writer/an-essay example.org/catalog-outlet
    """.split(),  # noqa: SIM905
)
def test_an_ordinary_address_is_not_personal(address):
    assert not is_personal(f"https://{address}")
