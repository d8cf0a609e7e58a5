import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from accounts import teams
from accounts.models import Role
from extraction.messages import say
from extraction.pages.page import Page
from extraction.specs.apply import apply_spec
from extraction.specs.files import dump_spec, load_spec
from extraction.specs.format import FORMAT, Cleaning, Field, Path, Spec
from tests.teaching import teach
from tests.web.articles import COOKING, NOTICE, SPACE, article, shelve
from webapp.facts.selection import Selection
from webapp.pages.jobs import find_pages
from webapp.reading.chores import queue_reading
from webapp.reading.models import Filing
from webapp.reading.summarising import METHODS
from webapp.reading.topics import file_under
from webapp.repairs.changed_pages import show_changed_pages
from webapp.runs.models import RunPage
from webapp.runs.starting import start_run
from webapp.samples import site_url
from webapp.samples.news import articles
from webapp.sharing.moving import move_project
from webapp.snapshots.store import load_page
from webapp.tasks.jobs import start_task


@pytest.fixture
def documents(project, read):
    """Four on space, then four on cooking."""
    shelve(project, *SPACE, *COOKING)
    read()
    return list(project.documents.order_by("id"))


def screen(client, address):
    response = client.get(address, follow=True)
    assert response.status_code == 200
    return html.fromstring(response.text)


def cleaned_text(client, document):
    return screen(client, document.get_absolute_url()).get_element_by_id("cleaned").text_content()


def flip(client, document, text):
    buttons = screen(client, document.get_absolute_url()).xpath("//button[@name='flip']")
    block = next(it.get("value") for it in buttons if text in it.text_content())
    client.post(f"{document.get_absolute_url()}rules/", {"flip": block})


def topics_of(document):
    return {filing.topic.name for filing in document.filings.all()}


def test_reading_waits_for_what_a_person_waits_for_and_then_fills_the_pages_screen(site, project, work):
    [entry] = shelve(project, SPACE[0])
    start_task(project, say("Opening the pages…"), find_pages, query="")
    queue_reading()
    work()
    assert not project.documents.get().is_read
    assert f"gists/?page={entry.pk}" in site.get(f"/projects/{project.pk}/pages/").text
    queue_reading()
    work()
    for address in ("pages/", f"reading/gists/?page={entry.pk}"):
        shown = site.get(f"/projects/{project.pk}/{address}").text
        assert "Астрономы навели телескоп" in shown
        assert '<span class="badge">телескоп</span>' in shown
        assert "gists/?" not in shown


def test_lists_make_no_more_queries_for_more_pages(site, project, read):
    def queries():
        read()
        with CaptureQueriesContext(connection) as made:
            for address in ("pages/", "reading/", "reading/graph/"):
                site.get(f"/projects/{project.pk}/{address}")
        return len(made)

    shelve(project, *SPACE[:2])
    few = queries()
    shelve(project, *COOKING)
    assert queries() == few


def test_a_flip_shows_at_once_holds_for_the_workspace_and_outlasts_more_pages(site, owner, project, documents, read):
    assert "Астрономы" in cleaned_text(site, documents[0])
    assert "Погода" not in cleaned_text(site, documents[0])
    flip(site, documents[0], "Погода")
    assert "Погода" in cleaned_text(site, documents[1])
    other = owner.own_workspace.projects.create(name="Other")
    shelve(other, ("Новая статья", "Совсем другой текст о садах и огородах."))
    read()
    assert owner.own_workspace.cleanings.get().rules.pages == 9
    assert "Погода" in other.documents.get().text.article.text
    move_project(project, teams.create_team(owner, "Analysts"), owner)
    read()
    assert "Погода" in cleaned_text(site, documents[1])
    site.post(f"{documents[0].get_absolute_url()}rules/", {"forget": ""})
    assert "Погода" not in cleaned_text(site, documents[1])


def test_only_junk_that_the_user_confirmed_is_kept_from_the_domain_model(site, project, read, work):
    def proposed():
        site.post(f"/projects/{project.pk}/parameters/propose/")
        work()
        return {parameter.name for parameter in project.parameters.all()}

    offer = "<table class='offer'><tr><td>Ставка</td><td>{} %</td></tr><tr><td>Срок</td><td>{} лет</td></tr></table>"
    facts = "<dl class='facts'><dt>Масса</dt><dd>{} кг</dd><dt>Длина</dt><dd>{} м</dd></dl>"
    shelve(
        project, *((*it, offer.format(at + 5, at + 7) + facts.format(at + 2, at + 3)) for at, it in enumerate(SPACE))
    )
    read()
    assert {"ставка", "масса"} <= proposed()
    document = project.documents.first()
    for _ in range(1 if "Ставка" in cleaned_text(site, document) else 2):
        flip(site, document, "Ставка")
    assert {"ставка", "масса"} & proposed() == {"масса"}


def test_one_click_gives_a_portable_field_with_the_readers_text(site, project, documents, read):
    flip(site, documents[0], "Погода")
    read()
    entry = documents[2].page
    address = f"/projects/{project.pk}/marking/{entry.page_class_id}/"
    assert 'data-action="take_article"' in site.get(address).text
    site.post(f"{address}act/", {"action": "take_article", "name": "Text", "snapshot": entry.snapshot_id})
    site.post(f"{address}save/")
    spec = load_spec(dump_spec(project.spec_versions.get().spec))
    [row] = apply_spec(spec, load_page(entry.snapshot))
    assert row["Text"].value == project.documents.get(page=entry).text.article.text
    assert "Погода" in row["Text"].value
    assert NOTICE not in row["Text"].value
    assert next(it for it in spec.fields if it.name == "Text").memory is None


def test_a_run_collects_the_article_text(project, work, samples):
    [story, *_] = articles("herald")
    field = Field("text", (Path("//body", article=Cleaning()),))
    teach(project, Spec(FORMAT, (field,)), [site_url("herald", samples) + story.path[1:]])
    start_run(project)
    work()
    [[*row]] = Selection(project, {}).table().rows
    assert any(story.paragraphs[-1] in str(value) and "Лента дня" not in str(value) for value in row)


def test_the_articles_that_a_run_collects_are_read_and_found_once(site, project, work, read, samples):
    stories = articles("herald")[:3]
    urls = [site_url("herald", samples) + story.path[1:] for story in stories]
    teach(project, Spec(FORMAT, (Field("text", (Path("//body", article=Cleaning()),)),)), urls)
    for _ in range(2):
        start_run(project)
        work()
        read()
    assert sorted(project.documents.read().values_list("url", flat=True)) == sorted(urls)
    assert screen(site, f"/search/?q={stories[2].title}").xpath("//h2/a|//h3/a")[0].text_content() == stories[2].title


def test_a_run_with_no_article_text_gives_nothing_to_read(project, work, samples):
    urls = [site_url("herald", samples) + story.path[1:] for story in articles("herald")[:3]]
    teach(project, Spec(FORMAT, (Field("title", (Path("//h1"),)),)), urls)
    run = start_run(project)
    work()
    assert run.pages.filter(state="extracted").count() == 3
    assert not project.documents.filter(page=None)


def test_every_summary_method_answers_and_related_pages_share_the_subject(site, documents):
    for method in METHODS:
        shown = screen(site, f"{documents[0].get_absolute_url()}?method={method}").get_element_by_id("summary")
        assert "телескоп" in shown.find("p").text_content()
    assert documents[0].relations.first().other in documents[1:4]


def test_pages_are_grouped_and_then_sorted_by_a_few_corrections(site, project, documents, read):
    assert all(map(topics_of, documents))
    assert not topics_of(documents[0]) & topics_of(documents[4])
    for document, name in zip([*documents[:2], *documents[4:6]], ["Космос", "космос", "Еда", "Еда"], strict=True):
        site.post(f"{document.get_absolute_url()}topics/", {"name": name})
    for topic in project.topics.exclude(name__in=["Космос", "Еда"]):
        site.post(f"/projects/{project.pk}/reading/topics/{topic.pk}/remove/")
    read()
    assert [topics_of(it) for it in documents] == [{"Космос"}] * 4 + [{"Еда"}] * 4
    figures = screen(site, f"/projects/{project.pk}/reading/").xpath("//tbody/tr[1]/td[@class='number']/text()")
    assert figures == ["2", "1.00", "1.00", "1.00"]
    site.post(f"{documents[3].get_absolute_url()}topics/", {"topics": [it.pk for it in project.topics.all()]})
    read()
    assert topics_of(documents[3]) == {"Космос", "Еда"}


def test_one_topic_alone_gets_a_message_and_grouping_anew_mends_it(site, project, documents, read):
    first, *others = project.topics.all()
    for topic in others:
        site.post(f"/projects/{project.pk}/reading/topics/{topic.pk}/rename/", {"name": first.name})
    read()
    assert first.filings.count() == 8
    assert "at least two topics" in site.get(f"/projects/{project.pk}/reading/").text
    site.post(f"/projects/{project.pk}/reading/topics/regroup/")
    read()
    assert project.topics.count() > 1


def test_a_topics_keywords_go_back_to_search(site, project, documents, samples, settings):
    settings.SAMPLES_PORT, topic = samples, documents[0].filings.get().topic
    site.post(f"/projects/{project.pk}/reading/topics/{topic.pk}/more/")
    assert project.tasks.get().arguments["query"] == " ".join(topic.keywords[:3])


def test_a_page_with_no_text_is_shown_as_such(site, project, read):
    shelve(project, "<div><img src='a.png'></div>")
    read()
    for address in (f"/projects/{project.pk}/reading/", project.documents.get().get_absolute_url()):
        assert "no text to summarise" in site.get(address).text


def test_links_stay_in_the_reader_and_are_fetched_only_on_a_post(site, project, documents, work, samples):
    follow = f"/projects/{project.pk}/reading/follow/"
    assert all(
        it.startswith(follow) for it in screen(site, f"{documents[0].get_absolute_url()}original/").xpath("//a/@href")
    )
    assert site.get(follow, {"url": f"{documents[1].url}#top"}).url == documents[1].get_absolute_url()
    url = f"http://science.localhost:{samples}/news/2026/12/shmeli/"
    assert "does not have this page" in site.get(follow, {"url": url}).text
    assert site.get(follow, {"url": "javascript:alert(1)"}).status_code == 400
    assert project.documents.count() == 8
    opened, missing = (site.post(follow, {"url": it}).url for it in (url, f"{url}none/"))
    assert site.get(f"{opened}arrival/").status_code == 204
    work()
    assert "шмел" in screen(site, opened).get_element_by_id("cleaned").text_content().lower()
    assert "HTTP 404" in site.get(missing).text


def test_a_viewer_only_reads_and_an_outsider_sees_nothing(owner, outsider, client_of, project, documents):
    guest, reader, topic = client_of(outsider), documents[0].get_absolute_url(), project.topics.first()
    shelf = f"/projects/{project.pk}/reading/"
    shown = [
        shelf,
        f"{shelf}graph/",
        f"{shelf}gists/",
        f"{shelf}feed/",
        f"{shelf}feed/sources/",
        reader,
        f"{reader}original/",
    ]
    changing = [
        f"{reader}rules/",
        f"{reader}topics/",
        f"{shelf}follow/",
        f"{shelf}topics/regroup/",
        f"{shelf}feed/links/",
    ]
    assert {guest.get(it).status_code for it in shown} == {404}
    own = outsider.own_workspace.projects.create(name="Own")
    assert guest.get(f"/projects/{own.pk}/reading/{documents[0].pk}/").status_code == 404
    shelve(own, article("Своя", "Своя статья о садах."))
    own.documents.update(is_read=True)
    assert guest.post(f"{own.documents.get().get_absolute_url()}topics/", {"topics": topic.pk}).status_code == 404
    move_project(project, teams.create_team(owner, "Analysts"), owner)
    project.workspace.memberships.create(user=outsider, role=Role.VIEWER)
    assert {guest.get(it).status_code for it in shown} == {200}
    assert {guest.post(it).status_code for it in changing} == {403}
    assert not Filing.objects.filter(by_user=True).exists()


def test_new_samples_of_items_leave_the_users_filings_of_the_old_ones(project, documents, read):
    for document in documents[:2]:
        file_under(document, [], "Mine")
    again = documents[0].page
    project.pages.update(is_item=True)
    show_changed_pages(
        again.page_class, 1, {RunPage(pk=1, url=again.url, key=again.key): Page(article(*SPACE[0]), again.url)}
    )
    assert [topics_of(it) for it in documents[:2]] == [{"Mine"}, {"Mine"}]
    assert project.documents.get(page=project.pages.get()) == documents[0]
