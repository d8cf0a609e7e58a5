"""A list is read to its end without the user asking for it."""

import pytest

from extraction.pages.page import Page
from extraction.specs.format import Paging
from tests.serving import Site
from tests.web.test_marking import Annotator, jobs_page
from webapp.pages.classing import admit
from webapp.pages.indexes import PAGES_OF_A_FOUND_LIST, prefer_items
from webapp.pages.models import ProjectPage

PAGER = "<a rel='next' href='/jobs?page=2'>Дальше</a>"
ENDLESS = """<style>li { height: 50vh }</style><script>
onscroll = () => {
  const list = document.querySelector("ul"), n = list.children.length + 1;
  if (n < 20) list.insertAdjacentHTML("beforeend", `<li><a href='/job/${n}'>Работа номер ${n}</a> <i>${n}000 ₽</i>`);
};
</script>"""


@pytest.fixture
def server(monkeypatch):
    with Site() as served:
        monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", served.host)
        yield served


@pytest.fixture
def listed(work, site, project, server):
    """Gives the annotator of a served page, with its list taken."""

    def annotator_of(markup):
        entry = ProjectPage.at(project, server.serve("/jobs", markup))
        admit(entry, Page(markup, entry.url))
        project.classes.update(sampled=True)
        annotator = Annotator(site, entry.page_class)
        annotator.act("take_list")
        return annotator

    return annotator_of


def paging_of(annotator):
    return annotator.page_class.drafts.get().teaching.paging


def test_the_next_pages_are_ticked_until_the_user_unticks_them(listed, site):
    annotator = listed(jobs_page(PAGER))
    assert paging_of(annotator) == Paging("link")
    annotator.act("set_paging")
    site.get(annotator.address)
    assert paging_of(annotator) is None


def test_a_list_that_a_search_found_is_not_read_to_the_end_of_its_archive(listed, project):
    project.query = "вакансии"
    project.save()
    assert paging_of(listed(jobs_page(PAGER))).max_pages == PAGES_OF_A_FOUND_LIST


def test_pasted_pages_of_a_list_are_all_that_is_read(listed, project, server):
    second = ProjectPage.at(project, f"{server.url}/jobs?page=2")
    admit(second, Page(jobs_page(PAGER), second.url))
    annotator = listed(jobs_page(PAGER))
    annotator.page_class.drafts.all().delete()
    annotator.act("take_list", page=1)
    assert paging_of(annotator) is None


def test_an_uploaded_list_never_leads_to_the_network(upload, site):
    annotator = Annotator(site, upload(jobs_page(PAGER))[1])
    annotator.act("take_list")
    assert paging_of(annotator) is None


@pytest.mark.parametrize(("script", "paging"), [(ENDLESS, Paging("scroll")), ("", None)], ids=["endless", "still"])
def test_a_list_that_grows_as_it_is_scrolled_is_noticed(listed, site, work, script, paging):
    annotator = listed(jobs_page(script))
    work()
    site.get(annotator.address)
    assert paging_of(annotator) == paging
    assert not annotator.page_class.project.tasks.exists()


def test_one_who_confirms_before_the_trial_scroll_is_told_of_it(listed, work, project):
    listed(jobs_page(ENDLESS)).save()
    work()
    assert "Scroll down for more" in str(project.tasks.get().notes[0])


def test_a_found_list_gives_the_pages_behind_all_its_pages(work, project, server):
    def shelf(numbers, pager=""):
        cards = "".join(f"<li><a href='/kettle/{n}'>Модель номер {n}</a> <i>{n}000 ₽</i></li>" for n in numbers)
        return f"<title>Чайники</title><h1>Чайники</h1><ul>{cards}</ul>{pager}"

    server.serve("/jobs?page=2", shelf(range(7, 10)))
    item = "<article><h2>Модель номер 2</h2><dl><dt>Вес</dt><dd>1 кг</dd></dl></article>"
    for path, markup in (("/jobs", shelf(range(1, 7), PAGER)), ("/kettle/2", item)):
        url = server.serve(path, markup)
        admit(ProjectPage.at(project, url), Page(markup, url))
    prefer_items(project, set(), "купить чайник")
    work()
    kept = project.pages.filter(kept=True).values_list("url", flat=True)
    assert sorted(kept) == [f"{server.url}/kettle/{n}" for n in range(1, 10)]


def test_the_items_of_a_short_list_are_sampled_from_its_next_page_too(listed, server, work, project):
    server.serve("/jobs?page=2", "<ul><li><a href='/job/7'>Работа номер 7</a> <i>7000 ₽</i></li></ul>")
    server.serve("/job/7", "<h1>Работа номер 7</h1><p>Опыт: 3 года")
    listed(jobs_page(PAGER)).act("follow_items")
    work()
    assert project.pages.get(is_item=True, state="ready").url == f"{server.url}/job/7"
