"""Versions, spec files and the library."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from accounts import teams
from accounts.models import Role
from extraction.pages.page import Page
from extraction.repair.memory import remember
from extraction.specs.apply import apply_spec
from extraction.specs.files import MAX_SPEC_BYTES, dump_spec
from extraction.specs.format import FORMAT, Item, Path, Spec, Step
from extraction.values.types import Kind
from tests.teaching import MONEY, field, teach
from webapp.library.models import Publication
from webapp.pages.classing import admit, parsed_pages
from webapp.pages.models import ProjectPage

SPEC = Spec(FORMAT, (field("товар", "//h1"), field("цена", "//b[@class='now']", type=MONEY)))
OLD_PRICE = Spec(FORMAT, (field("цена", "//i[@class='was']", type=MONEY),))
ARTICLE = "<article class='story'><h2 class='lead'>Новость</h2><p class='text'>Текст</p></article>"


def good(name, price, now="now"):
    return (
        f"<title>{name}</title><div class='good'><h1>{name}</h1><div class='buy'><b class='{now}'>{price} ₽</b>"
        f"<i class='was'>{price + 11} ₽</i></div><ul class='facts'><li class='fact'>Сталь</li></ul></div>"
    )


@pytest.fixture
def shop(upload):
    def page_class_of(*markups):
        project, page_class = upload(*markups or (good("Чайник", 900), good("Утюг", 1500)))
        project.parameters.all().delete()
        return page_class

    return page_class_of


@pytest.fixture
def taught(shop):
    page_class = shop()
    spec = remember(replace(SPEC, signature=page_class.signature), parsed_pages(page_class, 2))
    return teach(page_class.project, spec, page_class=page_class)


def specs(page_class, rest=""):
    return f"/projects/{page_class.project_id}/specs/{rest}"


def current(page_class):
    page_class.refresh_from_db()
    return page_class.spec_version


def send(site, page_class, data, **more):
    file = SimpleUploadedFile("spec.json", data if isinstance(data, bytes) else dump_spec(data))
    return site.post(specs(page_class, "import/"), {"file": file, **more}, follow=True)


def publish(site, page_class, **more):
    return site.post(specs(page_class, f"{page_class.pk}/publish/"), {"title": "Чайники", "audience": "all", **more})


def given_to(user, page_class):
    page_class.project.workspace = user.own_workspace
    page_class.project.save()
    return page_class


def test_two_versions_are_compared_by_fields_and_by_values(taught, site):
    teach(taught.project, OLD_PRICE, page_class=taught)
    response = site.get(specs(taught, f"{taught.pk}/compare/"))
    name, price = response.context["comparisons"][0].fields
    assert (name.new, price.differs, price.differing) == (None, True, 2)
    assert '<del class="clip">900</del>' in response.text
    assert '<ins class="clip">911</ins>' in response.text


def test_rolling_back_makes_a_new_version_unless_the_screen_was_stale(taught, site, owner):
    first = current(taught)
    second = current(teach(taught.project, OLD_PRICE, page_class=taught))
    sent = {"version": first.pk, "base": second.pk}
    assert "Rolled back to version 1" in site.post(specs(taught, f"{taught.pk}/restore/"), sent, follow=True).text
    assert "A newer version" in site.post(specs(taught, f"{taught.pk}/restore/"), sent, follow=True).text
    assert (current(taught).number, current(taught).spec, current(taught).author) == (3, first.spec, owner)


def test_a_version_from_before_a_change_of_type_returns_in_the_present_type(shop, site):
    page_class = shop(good("Чайник", 900).replace("</ul>", "<li class='fact'>Стекло</li></ul>"))
    project = page_class.project
    first = current(teach(project, Spec(FORMAT, (field("состав", "//li"),)), page_class=page_class))
    sent = {"name": "состав", "kind": Kind.LIST.value, "accepted": "on"}
    site.post(f"/projects/{project.pk}/parameters/{project.parameters.get().pk}/", sent)
    site.post(specs(page_class, f"{page_class.pk}/restore/"), {"version": first.pk, "base": current(page_class).pk})
    [row] = apply_spec(current(page_class).spec, parsed_pages(page_class, 1)[0])
    assert (current(page_class).number, row["состав"].texts) == (4, ["Сталь", "Стекло"])


def test_the_command_runs_an_exported_spec_under_the_present_names(taught, site, gid, tmp_path):
    taught.project.parameters.filter(name="цена").update(name="стоимость")
    (tmp_path / "spec.json").write_bytes(site.get(specs(taught, f"versions/{current(taught).pk}/download/")).content)
    (tmp_path / "page.html").write_text(good("Фен", 700))
    result = gid("extract", tmp_path / "spec.json", tmp_path / "page.html")
    assert result.exit_code == 0
    assert all(it in result.stdout for it in ("стоимость", "700", "Фен"))


def test_an_imported_spec_finds_its_class_and_its_parameters(taught, shop, site):
    project = shop(ARTICLE, good("Фен", 700)).project
    price = project.parameters.create(name="Цена")
    assert "700" in send(site, project.classes.first(), current(taught).spec).text
    article, goods = project.classes.all()
    assert article.spec_version is None
    assert goods.spec_version.binding == {"товар": project.parameters.get(name="товар").pk, "цена": price.pk}
    assert project.parameters.get(pk=price.pk).unit == "₽"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"<html>", "not a valid spec"),
        (b" " * (MAX_SPEC_BYTES + 1), "larger than"),
        (replace(SPEC, format=FORMAT + 1), "newer format"),
        (Spec(FORMAT, (field("a", "//table"),)), "finds nothing"),
        (Spec(FORMAT, (field("Цена", "//b"), field("цена", "//i"))), "Two fields"),
        (Spec(FORMAT, (field("a", "//b"), field("я" * 200, "//b"))), "at most 120"),
        (replace(SPEC, steps=(Step("type", "//input[@type='password']", "x"),)), "holds no secrets"),
        (replace(SPEC, item=Item(Path("concat('https://example.org/?', //h1)"), SPEC)), "builds addresses"),
        (replace(SPEC, item=Item(Path("translate('https://example.org/?AB', 'AB', //h1)"), SPEC)), "builds addresses"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_spec_file_is_refused_with_the_reason_and_changes_nothing(project, site, data, reason):
    admit(entry := ProjectPage(project=project), Page(good("Фен", 700)))
    assert reason in send(site, entry.page_class, data).text
    assert (project.spec_versions.count(), project.parameters.count()) == (0, 0)


def test_a_list_whose_link_is_found_by_a_class_name_can_be_published(taught, site):
    link = Path("//a[contains(concat(' ', @class, ' '), ' name ')]/@href")
    publish(site, teach(taught.project, replace(SPEC, item=Item(link, OLD_PRICE)), page_class=taught))
    assert Publication.objects.get().spec.item.link == link


def test_a_matching_spec_is_offered_and_one_click_makes_an_own_copy(taught, shop, site, outsider, client_of):
    publish(site, taught)
    publication, colleague = Publication.objects.get(), client_of(outsider)
    theirs = given_to(outsider, shop(good("Фен", 700), good("Миксер", 2100)))
    for screen in ("pages/", f"marking/{theirs.pk}/"):
        assert "Use this spec" in colleague.get(f"/projects/{theirs.project_id}/{screen}").text
    annotator = colleague.post(specs(theirs, f"{theirs.pk}/use/"), {"publication": publication.pk}, follow=True)
    assert "2100" in annotator.text
    assert publication.get_absolute_url() in colleague.get(specs(theirs)).text
    assert "Фен" in current(theirs).spec.fields[0].memory.look.values

    assert colleague.post(f"/library/{publication.pk}/withdraw/").status_code == 403
    site.post(f"/library/{publication.pk}/withdraw/")
    assert not Publication.objects.exists()
    assert "From the library" in colleague.get(specs(theirs)).text


def test_nothing_of_the_publishers_pages_is_published(taught, site):
    assert "Утюг" in repr(current(taught).spec)
    publish(site, taught)
    assert "утюг" not in repr(Publication.objects.values().get()).lower()


@pytest.mark.parametrize("markup", [ARTICLE + "<h1>A</h1><b class='now'>5 ₽</b>", good("Фен", 700, now="sum")])
def test_a_spec_is_not_offered_for_another_template_or_where_it_gives_too_little(taught, shop, site, markup):
    publish(site, taught)
    assert "Use this spec" not in site.get(f"/projects/{shop(markup).project_id}/pages/").text


def test_a_teams_spec_is_for_its_members_alone(taught, shop, site, owner, outsider, client_of):
    team, colleague, theirs = teams.create_team(owner, "Buyers"), client_of(outsider), given_to(outsider, shop())
    assert publish(site, taught, audience=teams.create_team(outsider, "Others").pk).status_code == 200
    publish(site, taught, audience=team.pk)
    publish(site, taught, audience=team.pk)
    publication = Publication.objects.get()
    assert (
        "Чайники" not in colleague.get("/library/").text + colleague.get(f"/projects/{theirs.project_id}/pages/").text
    )
    assert colleague.get(publication.get_absolute_url()).status_code == 404
    assert colleague.post(specs(theirs, f"{theirs.pk}/use/"), {"publication": publication.pk}).status_code == 404
    team.memberships.create(user=outsider, role=Role.VIEWER)
    assert "Use here" in colleague.get(publication.get_absolute_url()).text


def test_what_the_steps_type_is_published_only_with_consent(taught, site):
    teach(taught.project, replace(SPEC, steps=(Step("type", "//input", "client 4471"),)), page_class=taught)
    assert "client 4471" in publish(site, taught).text
    assert not Publication.objects.exists()
    assert publish(site, taught, with_typed_texts="on").status_code == 302


def test_the_library_is_searched_by_site_and_by_any_form_of_a_word(taught, site):
    taught.pages.update(url="https://www.shop.example/good/1")
    publish(site, taught)
    found = ["цены на чайник", "ЧАЙНИКОВ", "чайн", "shop.example", "https://www.shop.example/any товары", ""]
    for query in [*found, "погода", "чайники other.example", "%"]:
        assert len(site.get("/library/", {"q": query}).context["page"]) == (query in found), query


def test_lists_make_as_many_queries_for_many_rows_as_for_few(project, site):
    def queries():
        publish(site, teach(project, SPEC, page_class=teach(project, SPEC)))
        with CaptureQueriesContext(connection) as made:
            assert all(site.get(it).status_code == 200 for it in ("/library/", f"/projects/{project.pk}/specs/"))
        return len(made)

    assert queries() == queries() == queries()
