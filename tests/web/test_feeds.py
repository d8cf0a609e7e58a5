from datetime import UTC, datetime, timedelta

from django.test import Client
from django.utils import timezone
from lxml import etree, html

from accounts import teams
from accounts.models import Role, User
from extraction.pages.page import Page
from tests.serving import Site
from tests.web.articles import SPACE, shelve
from webapp.administration.users import set_standing
from webapp.feeds.chores import gather_due_feeds
from webapp.feeds.headlines import Headline, in_feed, on_page
from webapp.feeds.models import Feed, Item
from webapp.projects.models import Project
from webapp.samples import site_url
from webapp.samples.news import articles
from webapp.schedules.timing import Timing
from webapp.snapshots.models import Snapshot


def test_one_click_gives_the_sample_news_newest_first_with_stories_grouped(site, work, read, samples, settings):
    settings.SAMPLES_PORT = samples
    address = site.post("/feeds/new/", {"samples": ""}).url
    work()
    read()
    project, written = Project.objects.get(), [*articles("science"), *articles("herald")]
    assert project.documents.read().count() == len(written)
    retold = Item.objects.exclude(first_told=None)
    assert retold.count() == len(written) - len({it.story for it in written})
    assert all(it.document.url.split("/")[-2] == it.first_told.document.url.split("/")[-2] for it in retold)
    stories = html.fromstring(site.get(address).text).xpath("//article")
    times = [it.find(".//time").get("datetime") for it in stories]
    assert times == sorted(times, reverse=True)
    assert "The same story" in stories[0].text_content()
    assert all(it.xpath(".//*[@class='topic']") and it.xpath("img") for it in stories)
    assert site.get(stories[0].find("img").get("src"))["Content-Type"] == "image/svg+xml"
    assert site.get(project.get_absolute_url()).url == address


def test_a_section_and_an_rss_file_are_gathered_on_schedule_and_only_once(site, project, work, read, samples):
    herald, feed = site_url("herald", samples), f"/projects/{project.pk}/reading/feed/"
    site.post(
        f"{feed}sources/add/", {"text": f"{herald}topic/sport/ {site_url('science', samples)}rss.xml {herald}none"}
    )
    work()
    section, rss, _ = project.sources.all()
    sport = [it.title for it in articles("herald") if it.topic == "sport"]
    assert [it.document.title for it in section.items.all()] == sport
    assert all(it.picture for it in section.items.all())
    assert "HTTP 404" in site.get(feed).text
    rss.items.first().document.delete()
    stored = project.snapshots.count()
    Feed.objects.update(next_at=timezone.now() - timedelta(minutes=1))
    gather_due_feeds()
    work()
    assert (rss.items.count(), project.snapshots.count()) == (len(articles("science")), stored + 1)
    site.post(f"{feed}sources/{rss.pk}/remove/")
    read()
    Snapshot.objects.all().delete()
    assert [it.title for it in project.documents.order_by("id")] == sport
    assert "Its text is kept" in site.get(project.documents.first().get_absolute_url()).text


def test_the_feed_of_a_user_who_is_shut_out_is_not_gathered(project, owner, outsider, work):
    User.objects.update(is_admin=True)
    Feed.objects.create(project=project, timing=Timing(), next_at=timezone.now())
    set_standing(owner, is_active=False, is_admin=False)
    gather_due_feeds()
    assert not project.tasks.exists()


def test_an_article_with_a_blank_date_counts_as_found_now(site, project, owner, read, monkeypatch):
    owner.time_zone = "America/Chicago"
    owner.save()
    atom = b'<feed><entry><link href="/a"/><updated>0001-01-01T00:00:00Z</updated></entry></feed>'
    with Site() as server:
        server.fallback = lambda it: it.reply(atom if it.path == "/atom" else b"<h1>The river froze early</h1>")
        monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", server.host)
        feed = site.post(f"/projects/{project.pk}/reading/feed/sources/add/", {"text": f"{server.url}/atom"}).url
        read()
    assert site.get(feed).status_code == 200
    assert timezone.now() - Item.objects.get().published_at < timedelta(hours=1)


def test_words_are_not_taken_for_a_source(site, project):
    answer = site.post(f"/projects/{project.pk}/reading/feed/sources/add/", {"text": "новости науки"}, follow=True)
    assert "Give the addresses" in answer.text
    assert not project.sources.exists()


def test_the_atom_link_stops_when_it_is_revoked_or_its_maker_loses_access(
    site, owner, outsider, client_of, project, read
):
    project.workspace = teams.create_team(owner, "Analysts")
    project.save()
    member = project.workspace.memberships.create(user=outsider, role=Role.EDITOR)
    shelve(project, SPACE[0])
    read()
    project.documents.update(summary="a <b>\x0b")
    Item.objects.create(document=project.documents.get(), source=project.sources.create(), published_at=timezone.now())
    for client in (site, client_of(outsider)):
        client.post(f"/projects/{project.pk}/reading/feed/links/")
    own, theirs = project.feed_links.order_by("id")
    [entry] = etree.fromstring(Client().get(f"/feeds/{theirs.token}.atom").content).iterfind("{*}entry")
    assert (entry.findtext("{*}title"), entry.findtext("{*}summary")) == (SPACE[0][0], "a &lt;b&gt;")
    assert client_of(outsider).post(f"/projects/{project.pk}/reading/feed/links/{own.pk}/revoke/").status_code == 404
    member.delete()
    site.post(f"/projects/{project.pk}/reading/feed/links/{own.pk}/revoke/")
    assert {Client().get(f"/feeds/{it.token}.atom").status_code for it in (own, theirs)} == {404}


def test_atom_and_windows_1251_rss_are_read_and_odd_links_dropped():
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A</title><link rel="self" href="/x"/>
        <link href="/a#top"/><updated>2026-01-02T03:00:00+03:00</updated></entry>
        <entry><link href="javascript:alert(1)"/></entry></feed>"""
    assert in_feed(atom, "http://a.test/feed") == [Headline("http://a.test/a", "A", datetime(2026, 1, 2, tzinfo=UTC))]
    rss = """<?xml version="1.0" encoding="windows-1251"?><rss><channel><item><title>Снег</title>
        <guid>http://a.test/1</guid><pubDate>вчера</pubDate><enclosure url="/1.mp3" type="audio/mpeg"/>
        </item></channel></rss>"""
    assert in_feed(rss.encode("cp1251"), "http://a.test/") == [Headline("http://a.test/1", "Снег")]
    assert in_feed(b"<html><p>No feed</html>", "http://a.test/") is in_feed(b"", "http://a.test/") is None


def test_a_front_page_gives_its_headlines_each_with_its_own_picture():
    markup = """<nav><a href="/all">All of our many sections</a></nav><a href="/sport">Sport</a>
        <div><img src="/1.jpg"><a href="/1">The river froze a month early</a></div>
        <div><a href="/2">A new bridge opens in spring</a></div>
        <a href="http://shop.test/">Buy warm windows for less today</a>"""
    found = on_page(Page(markup, "http://a.test/"))
    assert [(it.url, it.picture) for it in found] == [
        ("http://a.test/1", "http://a.test/1.jpg"),
        ("http://a.test/2", ""),
    ]
