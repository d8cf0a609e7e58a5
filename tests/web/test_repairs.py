"""A site that is redesigned between two runs."""

import pytest
from msgspec.structs import replace

from extraction.classes.signature import signature
from extraction.pages.page import Page
from extraction.repair.memory import remember
from extraction.specs.format import FORMAT, Item, Path, Rows, Spec
from tests.teaching import MONEY, field, teach
from tests.web import test_runs
from webapp.facts.history import changes_of, latest_rows
from webapp.pages.classing import admit
from webapp.pages.models import ProjectPage
from webapp.repairs.signals import repair_made
from webapp.runs.signals import run_finished
from webapp.runs.starting import start_run
from webapp.snapshots.store import load_page

web = test_runs.web

GOODS = {"Чайник Луч": 1900, "Утюг Волна": 2450, "Миксер Вихрь": 3100, "Тостер Заря": 1750}
SPEC = Spec(FORMAT, (field("name", "//h1"), field("price", "//div[@class='good']/p[1]/b", type=MONEY)))
LIST = Spec(
    FORMAT,
    (field("name", "a", in_row=True),),
    Rows("//li[@class='good']"),
    item=Item(Path("a/@href"), Spec(FORMAT, SPEC.fields[1:])),
)


def old(name, price):
    return f"<title>{name}</title><div class='good'><h1>{name}</h1><p>Цена: <b>{price} ₽</b></p><p>Есть</p></div>"


def new(name, price):
    """The old path now finds the weight."""
    return (
        f"<title>{name}</title><div class='good'><h1>{name}</h1><p>Вес: <b>{price % 7 + 1} кг</b></p>"
        f"<dl class='offer'><dt>Цена</dt><dd class='price'>{price} ₽</dd></dl></div>"
    )


def without_price(name, price):
    code = f"{price * 37}-АБ серия {name}"
    return f"<title>{name}</title><div class='good'><h1>{name}</h1><p>Артикул: <b>{code}</b></p></div>"


def closed(name, price):
    return "<title>Магазин</title><section class='sorry'><h2>Идут технические работы</h2></section>"


def old_list():
    entries = "".join(f"<li class='good'><a href='/{n}'>{name}</a></li>" for n, name in enumerate(GOODS))
    return f"<h1>Каталог</h1><ul>{entries}</ul>"


def new_list():
    card = "<div class='tile'><h3 class='name'><a href='/{}'>{}</a></h3><span class='stock'>Есть</span></div>"
    return f"<h1>Каталог</h1><div class='tiles'>{''.join(card.format(*it) for it in enumerate(GOODS))}</div>"


def learned(spec, markups):
    pages = [Page(markup) for markup in markups]
    return replace(remember(spec, pages), signature=signature(pages[0]))


@pytest.fixture
def collect(web, work, project):
    """Runs the project on the site in this design, and gives the current facts."""

    def in_design(design, rise=0):
        web.pages |= {f"/{n}": design(name, price + rise) for n, (name, price) in enumerate(GOODS.items())}
        start_run(project)
        work()
        assert not project.tasks.exists(), [it.notes for it in project.tasks.all()]
        return facts(project)

    return in_design


def facts(project):
    name, price = (it.pk for it in project.parameters.order_by("id"))
    return {row.values[name]: row.values.get(price) for row in latest_rows(project)}


@pytest.fixture
def goods(web, project):
    spec = learned(SPEC, (old(*it) for it in GOODS.items()))
    return teach(project, spec, web.urls(*(f"/{n}" for n in range(len(GOODS)))))


@pytest.fixture
def told():
    repairs = []

    def hear(repair, **_):
        repairs.append(repair)

    repair_made.connect(hear)
    yield repairs
    repair_made.disconnect(hear)


def test_a_run_that_is_announced_again_is_not_repaired_again(goods, collect, project, told):
    collect(old)
    assert collect(new) == GOODS
    run_finished.send(None, run=told[0].run)
    assert (len(told), project.runs.count(), facts(project)) == (1, 3, GOODS)


def test_a_moved_value_is_found_again_and_no_wrong_one_stays(goods, collect, project, site, told):
    assert collect(old) == GOODS
    assert not told
    assert collect(new, rise=10) == {name: price + 10 for name, price in GOODS.items()}
    (repair,) = told
    ever = {value for it in project.observations.all() for value in it.values.values()}
    assert ever == {*GOODS, *GOODS.values(), *(price + 10 for price in GOODS.values())}
    rises = [now - was for change in changes_of(project.runs.first()) for _, was, now in change.differences]
    assert rises == [10] * len(GOODS)
    assert [it.message for it in project.created_by.notices.all()] == [repair.summary]  # and no alarm of a break

    goods.refresh_from_db()
    assert (goods.spec_version.number, goods.spec_version.author) == (2, None)
    pages = [load_page(it.snapshot) for it in goods.stored_pages()]
    assert [("<dl" in page.markup, signature(page)) for page in pages] == [(True, goods.signature)] * len(GOODS)
    assert all(it in site.get(repair.get_absolute_url()).text for it in ("1900 ₽", "1910 ₽", "Undo the repair"))
    for screen in ("/", f"/projects/{project.pk}/facts/"):
        assert repair.get_absolute_url() in site.get(screen).text
    site.post(f"{repair.get_absolute_url()}dismiss/")
    assert repair.get_absolute_url() not in site.get("/").text


def test_an_undone_repair_is_not_made_again(goods, collect, project, site, work, told):
    collect(new)
    site.post(f"{told[0].get_absolute_url()}undo/")
    work()
    assert not set(facts(project).values()) & set(GOODS.values())
    collect(new)
    goods.refresh_from_db()
    assert (len(told), goods.spec_version.number, goods.spec_version.spec) == (1, 3, told[0].before.spec)


def test_an_unsure_field_is_left_empty_and_the_user_is_asked_once(goods, collect, project, site, told):
    assert collect(without_price) == dict.fromkeys(GOODS)
    collect(without_price)
    (repair,) = told
    assert repair.needs_user
    assert not any("серия" in repr(it.traces) for it in project.observations.all())

    annotator = site.get(f"{repair.get_absolute_url()}mark/", follow=True)
    entry, address = annotator.context["entry"], f"/projects/{project.pk}/marking/{goods.pk}/"
    node = next(at for at, it in enumerate(load_page(entry.snapshot).nodes) if it.tag == "b")
    click = {"action": "mark", "node": node, "snapshot": entry.snapshot_id, "parameter": min(repair.unsure)}
    site.post(f"{address}act/?page={entry.pk}", click)
    site.post(f"{address}save/")
    assert not project.repairs.open().exists()


def test_a_site_that_is_closed_for_a_while_costs_no_spec(goods, collect, project):
    assert collect(closed) == {}
    assert project.repairs.open().get().needs_user
    assert collect(old) == GOODS
    assert (goods.versions.count(), project.repairs.open().count()) == (1, 0)
    assert all("Цена" in load_page(it.snapshot).markup for it in goods.stored_pages())


def test_a_list_and_its_items_are_both_repaired(web, collect, project, told):
    page_class = teach(project, learned(LIST, [old_list()]), web.urls("/"))
    # As after the library, the items' spec has no memory, and there are only their stored pages to go by.
    for name, price in GOODS.items():
        admit(ProjectPage.at(project, name, is_item=True, page_class=page_class), Page(old(name, price)))
    web.pages["/"] = new_list()
    assert collect(new) == GOODS
    assert [{it.depth for it in repair.findings} for repair in told] == [{0}, {1}]
    assert page_class.stored_pages(items=True).count() == len(GOODS)
