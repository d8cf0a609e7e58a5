"""One of everything that an address can name. All bear one word, by which a leak is known."""

from collections import defaultdict

from django.utils import timezone

from accounts.models import Role, User
from extraction.messages import Message
from extraction.pages.page import Page
from extraction.reading.article import Article
from tests.web.fact_base import NUMBER, TEXT, Collector
from webapp.activity.recording import record
from webapp.facts.stored import Trace
from webapp.feeds.models import Item
from webapp.pages.models import ProjectPage
from webapp.reading.models import Text
from webapp.repairs.models import Finding
from webapp.scout.models import Scout
from webapp.search.index import entry_for
from webapp.snapshots.store import store_pages


def furnish(project, owner, word, number):
    """Gives the values for an address's parts by name. Whatever is made with `pk=number` needs no entry."""
    team, url, said = project.workspace, f"https://shop.example/{word}/{number}", Message(word)
    ids, token = defaultdict(lambda: number, _collected(project, word, url)), f"key-{number}"
    colleague = User.objects.create_user(f"{word}{number}@example.org", "a long password", pk=number)
    classed = {"page_class_id": ids["class_id"], "before_id": ids["version_id"], "after_id": ids["version_id"]}

    team.memberships.create(pk=number, user=colleague, role=Role.VIEWER)
    team.invitations.create(pk=number, role=Role.VIEWER, token=token, made_by=owner)
    spec = project.spec_versions.get(pk=ids["version_id"]).spec
    team.publications.create(pk=number, author=owner, title=word, spec=spec, signature=(), parameters=[word])
    record(team, colleague, said, project)

    owner.tokens.create(pk=number, name=word, digest=token)
    owner.admissions.create(pk=number, token=token)
    owner.engines.create(pk=number, name=word, address=url)
    channel = owner.channels.create(pk=number, kind="email", label=word)
    owner.notices.create(project=project, message=said, link="/").deliveries.create(channel=channel)
    scout = Scout.objects.get_or_create(user=owner)[0]
    interest = scout.interests.create(pk=number, own_name=word)
    scout.pages.create(pk=ids["page_id"], key=token, role="found", url=url, title=word, interest=interest, score=1)

    project.sites.create(pk=number, origin=f"https://{word}{number}.example")
    project.proposed_sites.create(pk=number, site=f"{word}{number}.example", url=url)
    project.tasks.create(pk=number, work="none", arguments={}, queue="interactive", stage=said)
    project.rules.create(pk=number, user=owner, kind="above", parameter_id=ids["parameter_id"], only=word)
    project.imported_files.create(pk=number, name=word, digest=token, row_count=0)
    project.repairs.create(
        pk=number, findings=[Finding(ids["parameter_id"], 0, False, [], [])], signatures={}, **classed
    )
    for links in project.data_links, project.feed_links:
        links.create(pk=number, user=colleague, token=token)

    document, article = project.documents.get(page=ids["page_id"]), Article(f"Kettle {word}")
    project.documents.filter(pk=document.pk).update(is_read=True, changes=0, summary=word)
    Text.objects.create(document=document, article=article, terms={})
    entry_for(document, article).save()
    document.filings.create(topic=project.topics.create(pk=number, name=f"{word} {number}"))
    Item.objects.create(
        document=document, source=project.sources.create(pk=number, url=url), published_at=timezone.now()
    )

    ids.update(project_id=project.pk, team_id=team.pk, own_workspace_id=owner.own_workspace.pk, document_id=document.pk)
    ids.update(token=token, format_key="csv")
    return ids


def _collected(project, word, url):
    """A class with its page, spec, run and fact."""
    price = f"{word} price {project.classes.count()}"
    collector = Collector(project, {word: TEXT, price: NUMBER})
    run, page_class = collector.run({url: [(word, "5")]}), collector.version.page_class
    snapshot = store_pages(project, [Page(f"<h1>Kettle {word}</h1>", url)], pinned=True)[0]
    page = ProjectPage.at(project, url, page_class=page_class, snapshot=snapshot, state="ready", title=f"Kettle {word}")
    page.save()
    parameter = collector.parameters[price]
    run.pages.update(snapshot=snapshot)
    run.observations.update(traces={parameter.pk: Trace(["5"], snapshot.pk)})
    things = {"class": page_class, "version": collector.version, "parameter": parameter, "page": page, "run": run}
    things |= {"snapshot": snapshot, "run_page": run.pages.get(), "observation": run.observations.get()}
    things["other_class"] = project.classes.create(name=word, signature=())
    things["asset"] = snapshot.assets.create(blob=snapshot.blob, url=url, mime="image/png")
    return {f"{name}_id": it.pk for name, it in things.items()}
