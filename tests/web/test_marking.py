import json
from decimal import Decimal

import pytest

from accounts.models import Role
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.specs.apply import apply_spec
from extraction.specs.format import Paging
from tests.teaching import teach
from webapp.facts.models import FactBase
from webapp.facts.selection import Selection
from webapp.marking.preview import ROWS_READ
from webapp.pages.classing import admit
from webapp.pages.models import ProjectPage
from webapp.snapshots.store import load_page
from webapp.versions.history import restore


def film(name, minutes, genres, budget=None):
    money = f"<tr><td>Бюджет</td><td>{budget} $</td></tr>" if budget else ""
    tags = "".join(f"<a href='/genre/{genre}'>{genre}</a> " for genre in genres)
    return (
        f"<h1>{name}</h1><table>{money}<tr><td>Время</td><td>{minutes} мин</td></tr></table>"
        f"<p class='note'>Снят в {1990 + minutes % 30} году на плёнку</p>"
        f"<div class='genres'>{tags}<a class='all' href='/genres'>все жанры</a></div><input type='password'>"
    )


FILMS = [
    film("Зима", 90, ["драма", "сказка"]),
    film("Весна", 120, ["комедия", "мюзикл", "драма"], budget=500),
    film("Лето", 101, ["боевик"], budget=700),
]


class Annotator:
    def __init__(self, client, page_class):
        self.client, self.page_class = client, page_class
        self.address = f"/projects/{page_class.project_id}/marking/{page_class.pk}/"
        self.entries = list(page_class.pages.all())

    def act(self, action, on=None, page=0, parameter=None, **more):
        """`on` is the text of the element that is clicked."""
        entry = self.entries[page]
        if on is not None:
            more["node"] = max(at for at, it in enumerate(load_page(entry.snapshot).nodes) if visible_text(it) == on)
        if parameter:
            more["parameter"] = self.page_class.project.parameters.get(name=parameter).pk
        sent = {"action": action, "snapshot": entry.snapshot_id, **more}
        return self.client.post(f"{self.address}act/?page={entry.pk}", sent)

    def save(self, **more):
        return self.client.post(f"{self.address}save/", more)

    def saved_values(self, name):
        self.save()
        self.page_class.refresh_from_db()
        spec = self.page_class.spec_version.spec
        return [row[name].value for entry in self.entries for row in apply_spec(spec, load_page(entry.snapshot))]


@pytest.fixture
def films(upload, site):
    project, page_class = upload(*FILMS)
    project.parameters.all().delete()
    annotator = Annotator(site, page_class)
    annotator.act("mark", on="Зима", name="фильм")
    return annotator


def test_one_click_is_previewed_on_the_other_pages(films):
    panel = films.act("mark", on="90 мин", name="время").text
    assert ">120<" in panel
    assert films.saved_values("время") == [90, 120, 101]


def test_ticked_parameters_are_already_marked(upload, site):
    annotator = Annotator(site, upload(*FILMS)[1])
    site.get(annotator.address)
    assert annotator.saved_values("бюджет") == [None, 500, 700]


def test_a_dragged_part_of_a_text_is_the_value(films):
    films.act("mark", on="Снят в 1990 году на плёнку", text="1990", name="год")
    assert films.saved_values("год") == [1990, 1990, 2001]


def test_two_clicks_make_a_list_and_a_wrong_one_is_excluded(films):
    films.act("mark", on="драма", name="жанры")
    films.act("mark_also", on="сказка", parameter="жанры")
    films.act("exclude", on="все жанры", parameter="жанры")
    assert films.saved_values("жанры") == [["драма", "сказка"], ["комедия", "мюзикл", "драма"], ["боевик"]]


def test_undo_takes_back_one_click(films):
    films.act("mark", on="90 мин", parameter="фильм")
    films.act("undo")
    assert films.saved_values("фильм") == ["Зима", "Весна", "Лето"]


@pytest.mark.parametrize(("xpath", "message"), [("//td[", "XPath"), ("//video", "finds nothing")])
def test_a_bad_xpath_is_explained_and_no_mark_is_lost(films, xpath, message):
    answer = films.act("type_xpath", parameter="фильм", value=xpath)
    assert message in str(answer.context["error"])
    assert films.saved_values("фильм") == ["Зима", "Весна", "Лето"]


def test_a_typed_xpath_gives_way_to_one_correction(films):
    films.act("type_xpath", name="время", value="/html/body/table/tr[1]/td[2][contains(., 'мин')]")
    assert films.saved_values("время") == [90, None, None]
    films.act("mark", on="120 мин", page=1, parameter="время")
    assert films.saved_values("время") == [90, 120, 101]


def test_a_typed_xpath_is_highlighted(films):
    panel = Page(films.act("type_xpath", name="время", value="//table/tr[1]/td[2]").text)
    [(node, text)] = json.loads(panel.root.xpath("//@data-canvas")[0])["marks"][-1]["nodes"]
    assert visible_text(load_page(films.entries[0].snapshot).nodes[node]) == text == "90 мин"


def test_a_frame_that_is_not_shown_is_offered_as_a_page(upload, site):
    frames = "<iframe src='https://rates.test/widget?a=1&b=2'></iframe><iframe src='javascript:0'></iframe>"
    project, page_class = upload(FILMS[0] + frames)
    [button] = Page(site.get(Annotator(site, page_class).address).text).root.xpath("//details//button[@name='text']")
    site.post(button.getparent().get("action"), {"text": button.get("value")})
    assert project.pages.filter(url="https://rates.test/widget?a=1&b=2").exists()


def test_a_new_unit_reaches_the_saved_spec(films, site):
    films.act("mark", on="90 мин", name="время")
    films.save()
    time = films.page_class.project.parameters.get(name="время")
    changed = {"name": "время", "kind": "quantity", "unit": "ч", "accepted": "on"}
    site.post(f"/projects/{time.project_id}/parameters/{time.pk}/", changed)
    assert films.saved_values("время")[:2] == [Decimal("1.5"), 2]


def parcel(name, weight, price):
    rows = {"Артикул": f"A-{weight}", "Вес, г": weight, "Цена, тыс. ₽": price, "Высота": "12 см"}
    return f"<h1>{name}</h1><table>{''.join(f'<tr><th>{key}<td>{value}' for key, value in rows.items())}</table>"


@pytest.mark.parametrize(
    ("on", "kind", "unit", "values"),
    [
        ("800", "quantity", "кг", ["0.8", "1.5"]),
        ("1,2", "money", "₽", [1200, 3500]),
        ("800", "quantity", "мин", [800, 1500]),
    ],
)
def test_a_bare_number_is_converted_from_the_unit_in_its_label(upload, site, on, kind, unit, values):
    project, page_class = upload(parcel("Чайник", 800, "1,2"), parcel("Утюг", 1500, "3,5"))
    project.parameters.create(name="сколько", kind=kind, unit=unit, accepted=True, type_is_settled=True)
    goods = Annotator(site, page_class)
    goods.act("mark", on=on, parameter="сколько")
    assert goods.saved_values("сколько") == list(map(Decimal, values))


def test_a_new_unit_converts_bare_history_and_its_alert_by_the_label(upload, site, work):
    project, page_class = upload(parcel("Чайник", 800, "1,2"), parcel("Утюг", 1500, "3,5"))
    goods = Annotator(site, page_class)
    goods.act("mark", on="800", name="сколько")
    goods.save(then="collect")
    work()
    weight = project.parameters.get(name="сколько")
    site.post(f"/projects/{project.pk}/schedule/alerts/", {"kind": "above", "amount": "900", "parameter": weight.pk})
    for unit, values, threshold in ("кг", ["0.8", "1.5"], "0.9"), ("г", [800, 1500], "900"):
        changed = {"name": "сколько", "kind": "quantity", "unit": unit, "accepted": "on"}
        site.post(f"/projects/{project.pk}/parameters/{weight.pk}/", changed)
        work()
        table = Selection(project, {}).table()
        column = [it.name for it in table.columns].index("сколько")
        assert sorted(row[column] for row in table.rows) == list(map(Decimal, values))
        assert f"is above {threshold} {unit}" in site.get(f"/projects/{project.pk}/schedule/").text


def test_confirming_again_makes_no_new_version(films):
    films.save()
    films.save()
    assert films.page_class.versions.count() == 1


def test_an_edit_of_a_stale_version_is_refused_and_kept(films, outsider, client_of):
    films.page_class.project.workspace.memberships.create(user=outsider, role=Role.EDITOR)
    colleague = Annotator(client_of(outsider), films.page_class)
    colleague.act("mark", on="90 мин", name="время")
    films.save()
    refusal = colleague.save()
    assert (refusal.status_code, "Your work is kept" in refusal.text) == (409, True)
    colleague.save(over="")
    assert colleague.saved_values("время") == [90, 120, 101]


def test_a_password_never_becomes_a_step(films):
    node = len(load_page(films.entries[0].snapshot).nodes) - 1
    assert "holds no secrets" in films.act("add_step", node=node, name="type", value="hunter2").text


def test_a_list_is_made_from_two_clicks(upload, site):
    cards = "".join(f"<div class='c'><b>Товар {name}</b> <i>{at}00 ₽</i></div>" for at, name in enumerate("АБВ", 1))
    project, page_class = upload(f"<main>{cards}</main>")
    project.parameters.all().delete()
    annotator = Annotator(site, page_class)
    first = next(at for at, it in enumerate(load_page(annotator.entries[0].snapshot).nodes) if it.tag == "b")
    annotator.act("make_list", on="Товар Б", number=first)
    assert annotator.saved_values("цена") == [100, 200, 300]


def test_a_stored_page_is_served_under_a_policy_that_runs_nothing(films, site):
    entry = films.entries[0]
    policy = site.get(f"/projects/{entry.project_id}/snapshots/{entry.snapshot_id}/")["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert policy.endswith("sandbox allow-same-origin")


def test_a_second_layout_is_marked_by_itself(upload, site):
    frame = "<nav><a>Главная</a></nav><main><h1>Чайник {name}</h1><p class='lead'><b>Новинка</b></p>{facts}</main>"
    table = "<table><tr><td>Мощность</td><td>{watts} Вт</td></tr><tr><td>Вес</td><td>1 кг</td></tr></table>"
    lines = "<ul><li>Мощность: {watts} Вт</li><li>Вес: 2 кг</li></ul>"
    pages = [("Заря", table, 1800), ("Вега", table, 2000), ("Орион", table, 2200), ("Луч", lines, 900)]
    project, page_class = upload(*(frame.format(name=name, facts=it.format(watts=watts)) for name, it, watts in pages))
    project.pages.update(page_class=page_class)
    annotator = Annotator(site, page_class)
    site.get(annotator.address)
    assert annotator.saved_values("мощность") == [1800, 2000, 2200, 900]


def test_untouched_marks_are_made_again_when_more_pages_have_come(upload, site):
    project, page_class = upload(FILMS[0])
    project.parameters.create(name="бюджет")
    site.get(Annotator(site, page_class).address)
    admit(ProjectPage(project=project, key="later", page_class=page_class), Page(FILMS[1]))
    annotator = Annotator(site, page_class)
    site.get(annotator.address)
    assert annotator.saved_values("бюджет") == [None, 500]


def test_a_merge_keeps_the_saved_spec_over_marks_that_gid_made(upload, site):
    project, saved = upload(*FILMS)
    site.post(f"/projects/{project.pk}/pages/{project.pages.last().pk}/move/")
    other = project.classes.last()
    for page_class in (other, saved):
        site.get(Annotator(site, page_class).address)
    Annotator(site, saved).save()
    site.post(f"/projects/{project.pk}/pages/classes/{saved.pk}/merge/", {"target": other.pk})
    assert project.pages.filter(page_class__spec_version__isnull=False).count() == 3


def test_a_class_with_nothing_to_mark_is_passed_by(upload, site):
    project, empty = upload("<div><p>Здесь пусто</p></div>", *FILMS)
    project.parameters.all().delete()
    assert Annotator(site, empty).save(then="next").url == Annotator(site, project.classes.last()).address


def test_a_correction_replaces_the_mark_on_an_earlier_copy_of_the_page(films):
    entry = films.entries[0]
    admit(entry, Page(FILMS[0], "https://films.test/1"))
    films.act("mark", on="90 мин", name="время")
    films.act("mark", on="драма", name="подпись")
    admit(entry, Page(FILMS[0], "https://films.test/1"))
    films.act("mark", on="Снят в 1990 году на плёнку", parameter="подпись")
    marks = films.page_class.drafts.get().teaching.page.marks
    caption = films.page_class.project.parameters.get(name="подпись")
    assert [snapshot_id for snapshot_id in marks if caption.pk in marks[snapshot_id]] == [entry.snapshot_id]
    assert films.saved_values("время") == [90, 120, 101]


def jobs_page(pager):
    cards = "".join(f"<li><a href='/job/{n}'>Работа номер {n}</a> <i>{n}000 ₽</i></li>" for n in range(1, 7))
    return f"<link rel='canonical' href='https://work.test/jobs'><h1>Вакансии</h1><ul>{cards}</ul>{pager}"


@pytest.mark.parametrize(
    ("pager", "clicked", "paging"),
    [
        ("<p class='pager'><b>1</b> <a href='jobs?page=2'>2</a> <a href='jobs?page=3'>3</a>", "2", Paging("link")),
        ("<button id='go'><span>Хочу</span></button>", "Хочу", Paging("button", "//button[@id='go']")),
    ],
)
def test_the_way_to_the_next_page_is_clicked(upload, site, pager, clicked, paging):
    annotator = Annotator(site, upload(jobs_page(pager))[1])
    annotator.act("take_list")
    annotator.act("set_paging", on=clicked)
    assert annotator.page_class.drafts.get().teaching.paging == paging


def test_item_pages_are_marked_even_if_nobody_looks_at_them(upload, site):
    project, page_class = upload(jobs_page(""))
    annotator = Annotator(site, page_class)
    annotator.act("take_list")
    annotator.act("follow_items")
    annotator.save()
    assert not project.spec_versions.exists()  # they are still being opened
    project.tasks.all().delete()
    for number, markup in enumerate(FILMS):
        item = ProjectPage.at(project, f"https://work.test/job/{number}", page_class=page_class, is_item=True)
        admit(item, Page(markup, item.url))
    project.parameters.create(name="время")
    annotator.save()
    assert "время" in [field.name for field in project.spec_versions.get().spec.item.spec.fields]


def test_a_feed_comes_marked_by_its_own_keys(upload, site):
    texts = [f"Учёные нашли судно длиной {n} метров, которое пролежало в иле много лет." for n in range(11, 16)]
    items = (f"<item><title>Находка {at}</title><description>{it}</description></item>" for at, it in enumerate(texts))
    project, page_class = upload(f"<?xml version='1.0'?><rss><channel>{''.join(items)}</channel></rss>")
    annotator = Annotator(site, page_class)
    site.get(annotator.address)
    assert [it.name for it in project.parameters.all()] == ["title", "description"]
    assert annotator.saved_values("description") == texts


def test_a_front_page_gives_a_row_for_each_story_and_not_one_row_of_dates(upload, site):
    stories = (
        f"<article><h3><a href='/news/{n}'>Открыта комета номер {n}</a></h3><time>{n} декабря 2026</time></article>"
        for n in range(11, 17)
    )
    project, page_class = upload(f"<h1>Новости</h1><main>{''.join(stories)}</main>")
    project.parameters.all().delete()
    project.parameters.create(name="дата", kind="date")
    annotator = Annotator(site, page_class)
    site.get(annotator.address)
    assert [day.day for day in annotator.saved_values("дата")] == list(range(11, 17))


def test_a_viewer_sees_the_saved_marks_and_changes_nothing(films, outsider, client_of):
    films.save()
    films.page_class.project.workspace.memberships.create(user=outsider, role=Role.VIEWER)
    viewer = Annotator(client_of(outsider), films.page_class)
    screen = viewer.client.get(viewer.address).text
    assert ("Весна" in screen, "data-chooser" in screen) == (True, False)
    assert viewer.act("mark", on="90 мин", name="время").status_code == 403
    assert not films.page_class.drafts.exists()


def type_of(annotator, name):
    parameter = annotator.page_class.project.parameters.get(name=name)
    return parameter.kind, parameter.unit


def test_a_type_that_nobody_chose_follows_a_corrected_mark_and_a_rollback(films, work):
    films.act("mark", on="90 мин", name="год")
    films.save(then="collect")
    work()
    project, wrong = films.page_class.project, films.page_class.versions.get()
    films.act("mark", on="Снят в 1990 году на плёнку", text="1990", parameter="год")
    assert type_of(films, "год") == ("quantity", "мин")  # a draft changes nothing for the others
    assert films.saved_values("год") == [1990, 1990, 2001]
    assert type_of(films, "год") == ("integer", "")
    assert FactBase.of(project).types[wrong.binding["год"]].kind == "integer"
    restore(wrong, project.created_by, base_id=films.page_class.spec_version_id)
    assert type_of(films, "год") == ("quantity", "мин")


def test_a_type_that_the_user_chose_outlasts_a_corrected_mark(films, site):
    films.act("mark", on="драма", name="время")
    films.save()
    time = films.page_class.project.parameters.get(name="время")
    changed = {"name": "время", "kind": "quantity", "unit": "ч", "accepted": "on"}
    site.post(f"/projects/{time.project_id}/parameters/{time.pk}/", changed)
    films.act("mark", on="90 мин", parameter="время")
    assert films.saved_values("время")[:2] == [Decimal("1.5"), 2]


def test_a_type_that_another_site_fills_too_outlasts_a_corrected_mark(films):
    films.act("mark", on="90 мин", name="время")
    films.save()
    teach(films.page_class.project, films.page_class.versions.get().spec)
    films.act("mark", on="драма", parameter="время")
    films.save()
    assert type_of(films, "время") == ("quantity", "мин")


def test_a_long_table_is_previewed_in_part_and_counted_whole(upload, site):
    rows = "".join(f"<tr><td>Товар {n}<td>{n} кг<td>{n}0 ₽" for n in range(ROWS_READ + 20))
    annotator = Annotator(site, upload(f"<table><tr><th>Товар<th>Вес<th>Цена{rows}</table>")[1])
    assert f"{ROWS_READ + 20} rows on this page" in annotator.act("take_list").text
    assert len(annotator.saved_values("вес")) == ROWS_READ + 20
