import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.messages import GidError
from webapp.pages.box import wish_from
from webapp.projects.models import Project


@pytest.mark.parametrize(
    ("text", "query", "urls"),
    [
        ("  погода в\nМоскве ", "погода в Москве", []),
        ("курс node.js, цена", "курс node.js, цена", []),
        ("example.org/a\nпример.рф", "", ["https://example.org/a", "https://пример.рф"]),
        (
            "http://a.test/1, http://a.test/2,3;http://a.test/4",
            "",
            ["http://a.test/1", "http://a.test/2,3", "http://a.test/4"],
        ),
        ("чайники <http://a.test/>", "чайники", ["http://a.test/"]),
        ("http://a.test/?p={1..3}", "", [f"http://a.test/?p={number}" for number in (1, 2, 3)]),
    ],
)
def test_the_box_tells_addresses_from_a_query(text, query, urls):
    wish = wish_from(text)
    assert (wish.query, wish.urls) == (query, urls)


@pytest.mark.parametrize("text", ["file:///etc/hosts", "http://", "слово " * 100])
def test_what_cannot_be_fetched_or_asked_is_refused(text):
    with pytest.raises(GidError):
        wish_from(text)


def test_an_empty_box_makes_no_project(site):
    assert "Type a query" in site.post("/", {"text": "  "}).text
    assert not Project.objects.exists()


def test_a_file_that_is_no_page_is_named_and_the_others_go_on(work, site):
    files = [
        SimpleUploadedFile("kettle.html", "<title>Чайник</title><p>Мощность чайника: 2 кВт".encode("cp1251")),
        SimpleUploadedFile("report.pdf", b"%PDF-1.7 \x00\x01"),
        SimpleUploadedFile("blank.html", b" "),
    ]
    screen = site.post("/", {"files": files}, follow=True).text
    assert "report.pdf: This is not a web page" in screen
    assert "blank.html: The file is empty" in screen
    assert [page.title for page in Project.objects.get().pages.all()] == ["Чайник"]


def test_a_text_file_is_a_list_of_addresses_or_a_text_to_read(work, site):
    listed = SimpleUploadedFile("links.txt", b"My links\nhttp://a.test/1\nhttp://a.test/2\n")
    prose = SimpleUploadedFile("tower.txt", "Высота башни — 540 м.\nЕё видно издалека.\nСм. http://a.test/3".encode())
    site.post("/", {"files": [listed, prose]})
    assert sorted(Project.objects.get().pages.values_list("url", flat=True)) == [
        "",
        "http://a.test/1",
        "http://a.test/2",
    ]


def test_too_many_files_get_a_message_with_the_limit(site, settings):
    limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
    answer = site.post("/", {"files": [SimpleUploadedFile("a.html", b"<p>a") for _ in range(limit + 1)]})
    assert (answer.status_code, f"at most {limit} files" in answer.text) == (400, True)
    assert site.get("/", headers={"Host": "unknown.test"}).status_code == 400
