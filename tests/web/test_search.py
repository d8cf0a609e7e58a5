from html import escape

from lxml import html

from tests.web.articles import COOKING, SPACE, shelve
from webapp.administration.backups.restoring import restore_backup
from webapp.administration.backups.saving import save_backup
from webapp.projects.deleting import discard


def hits(client, query, **more):
    response = client.get("/search/", {"q": query, **more})
    assert response.status_code == 200
    return html.fromstring(response.text).xpath("//main//ol/li")


def titles(client, query, **more):
    return [hit.find("h2").text_content() for hit in hits(client, query, **more)]


def test_any_form_of_a_word_is_found_ranked_and_highlighted(site, project, read):
    often = "Мы пошли на рынок. " * 20 + "Цена растёт, о цене спорят, и це́ну никто не снижает."
    shelve(project, ("Цены на рынке", "Ёлки подорожали за неделю."), ("Обзор", often), COOKING[0], SPACE[0])
    read()
    assert titles(site, "цены") == ["Цены на рынке", "Обзор", "Печём домашний пирог"]
    assert hits(site, "ЦЕНАМИ")[1].xpath(".//mark/text()") == ["Цена", "цене", "це́ну"]
    assert titles(site, "о ценах и муке") == ["Печём домашний пирог"]
    assert titles(site, "елка") == ["Цены на рынке"]
    assert titles(site, "перепечатка") == []


def test_scraped_and_typed_text_stay_text(site, project, read):
    shelve(project, ("Prices", escape("The price of <img src=x> tags is low these days.")))
    read()
    [hit] = hits(site, "prices")
    assert "<img src=x>" in hit.text_content()
    assert hit.find(".//img") is None
    for query in ('"price', "price*", "(price) & !", "price:\0", "^price -"):
        assert titles(site, query) == ["Prices"]
    assert titles(site, "!!!") == titles(site, "") == titles(site, str(project.pk)) == []


def test_only_ones_own_pages_are_found_and_deleted_ones_leave(site, owner, outsider, client_of, project, read):
    other = owner.own_workspace.projects.create(name="Other")
    first, _ = shelve(project, *SPACE[:2])
    shelve(other, SPACE[2])
    read()
    assert len(titles(site, "телескопы")) == 3
    assert titles(site, "телескопы", project=other.pk) == ["Найден далёкий пульсар"]
    assert titles(client_of(outsider), "телескопы") == []
    assert client_of(outsider).get("/search/", {"q": "телескопы", "project": other.pk}).status_code == 404
    project.documents.filter(page=first).delete()
    discard(other)
    read()
    assert titles(site, "телескопы") == ["Найден далёкий спутник"]
    assert "1 page<" in site.get("/search/", {"q": "телескопы"}).text


def test_the_index_is_that_of_the_backup_after_a_restore(site, project, read, tmp_path):

    shelve(project, SPACE[0])
    read()
    save_backup(tmp_path / "backup.zip")
    project.pages.all().delete()
    shelve(project, COOKING[0])
    read()
    restore_backup(tmp_path / "backup.zip")
    assert (titles(site, "телескоп"), titles(site, "тесто")) == (["Найден далёкий астероид"], [])
    shelve(project, COOKING[1])
    read()
    assert titles(site, "тесто") == ["Печём домашний рулет"]
