import json

import pytest

from tests.web.fact_base import NUMBER, TEXT, Collector
from webapp.projects.models import Project

KETTLES = [
    f"<h1>Чайник {name}</h1><dl><dt>Мощность</dt><dd>{watts} Вт</dd><dt>Объём</dt><dd>{litres} л</dd></dl>"
    for name, watts, litres in (("Заря", 1800, "1,5"), ("Вега", 2200, "1,7"), ("Орион", 2000, "2"))
]


@pytest.fixture
def kettles(upload):
    return upload(*KETTLES)[0]


def change(site, parameter, **changes):
    fields = {"name": parameter.name, "kind": parameter.kind, "unit": parameter.unit, "accepted": "on", **changes}
    return site.post(f"/projects/{parameter.project_id}/parameters/{parameter.pk}/", fields).text


def test_parameters_come_ticked_with_their_types_and_examples(kettles):
    power = kettles.parameters.get(name="мощность")
    assert (power.accepted, power.kind, power.unit, len(power.page_ids)) == (True, "quantity", "Вт", 3)
    assert "1800 Вт" in power.examples


def test_a_new_proposal_leaves_the_users_decisions_alone(kettles, site, work):
    change(site, kettles.parameters.get(name="объём"), name="вместимость")
    change(site, kettles.parameters.get(name="мощность"), accepted="")
    site.post(f"/projects/{kettles.pk}/parameters/propose/")
    work()
    ticks = dict(kettles.parameters.values_list("name", "accepted"))
    assert (ticks["вместимость"], ticks["мощность"], "объём" in ticks) == (True, False, False)


def test_two_parameters_cannot_share_a_name(kettles, site):
    assert "Another parameter has this name" in change(site, kettles.parameters.get(name="объём"), name="Мощность")


def test_parameters_merge_and_split_again(kettles, site):
    site.post(f"/projects/{kettles.pk}/parameters/add/", {"names": "ёмкость, цвет"})
    source, target = (kettles.parameters.get(name=name) for name in ("ёмкость", "объём"))
    site.post(f"/projects/{kettles.pk}/parameters/{source.pk}/merge/", {"target": target.pk})
    assert "ёмкость" in kettles.parameters.get(pk=target.pk).variants
    assert not kettles.parameters.filter(name="ёмкость").exists()
    site.post(f"/projects/{kettles.pk}/parameters/{target.pk}/split/", {"variant": "ёмкость"})
    assert "ёмкость" not in kettles.parameters.get(pk=target.pk).variants
    assert kettles.parameters.get(name="ёмкость").accepted


def test_a_model_is_taken_only_from_ones_own_projects(kettles, site, owner, outsider, client_of):
    mine, theirs = (Project.objects.create(workspace=user.own_workspace, name="New") for user in (owner, outsider))
    site.post(f"/projects/{mine.pk}/parameters/copy/", {"source": kettles.pk})
    assert mine.parameters.get(name="мощность").unit == "Вт"
    assert (
        client_of(outsider).post(f"/projects/{theirs.pk}/parameters/copy/", {"source": kettles.pk}).status_code == 404
    )


def test_pages_with_nothing_to_propose_say_so(upload, site):
    project, _ = upload("<p>Ein schöner Tag und eine sehr lange Nacht für die Katze, die nicht mit dem Hund spielt.")
    assert "by hand" in site.get(f"/projects/{project.pk}/parameters/").text


def test_a_new_proposal_keeps_the_ticks_that_the_user_left_standing(kettles, site, work):
    change(site, kettles.parameters.get(name="объём"), name="вместимость")
    site.post(f"/projects/{kettles.pk}/parameters/propose/")
    work()
    assert kettles.parameters.get(name="мощность").accepted


def test_a_tick_on_an_old_screen_does_not_bring_back_an_old_type(kettles, site):
    power = kettles.parameters.get(name="мощность")
    old_row = {"name": "старое имя", "kind": "text", "unit": ""}
    site.post(f"/projects/{kettles.pk}/parameters/{power.pk}/", old_row, headers={"HX-Trigger-Name": "accepted"})
    power.refresh_from_db()
    assert (power.name, power.kind, power.unit, power.accepted) == ("мощность", "quantity", "Вт", False)


def test_the_table_is_sent_again_only_when_it_lacks_something(kettles, site):
    address = f"/projects/{kettles.pk}/parameters/"
    shown = {"evidence": site.get(address).context["evidence"]}
    assert site.get(address, shown).status_code == 204
    kettles.parameters.create(name="цвет")
    assert "цвет" in site.get(address, shown).text


def test_the_columns_that_the_query_names_are_ticked(upload, site, work):
    rates = [("AUD", "Доллар", "55,6"), ("BYN", "Рубль", "27,2"), ("CNY", "Юань", "11,4"), ("KZT", "Тенге", "16,1")]
    rows = "".join(f"<tr><td>{code}<td>{name}<td>{rate}<td>+0,{rate[:2]}" for code, name, rate in rates)
    project, _ = upload(f"<h1>Сегодня в банке</h1><table><tr><th>Код<th>Валюта<th>Курс<th>Изменение{rows}</table>")
    Project.objects.update(query="курсы валют")
    site.post(f"/projects/{project.pk}/parameters/propose/")
    work()
    assert {it.name for it in project.parameters.filter(accepted=True)} >= {"валюта", "курс"}


def test_a_json_file_is_not_called_a_foreign_page(upload, site):
    project, _ = upload(json.dumps([{"ccy": f"X{number}", "px": number} for number in range(9)]))
    assert not project.tasks.exists()


def test_the_price_is_ticked_however_many_properties_come_before_it(upload):
    labels = ["Вес", "Длина", "Ширина", "Высота", "Глубина", "Диаметр", "Толщина", "Объём", "Мощность"]
    lines = "".join(f"<dt>{label}<dd>#{at}" for at, label in enumerate(labels))
    pages = (f"<h1>Станок #</h1><dl>{lines}<dt>Цена<dd>#00 ₽</dl>".replace("#", number) for number in "123")
    assert upload(*pages)[0].parameters.get(name="цена").accepted


def test_an_unticked_parameter_stays_so_when_another_gets_a_new_type(project, site, work):
    heat, city = Collector(project, {"heat": NUMBER, "city": TEXT}).parameters.values()
    change(site, city, accepted="")
    change(site, heat, kind="integer")
    assert [it.name for it in project.parameters.filter(accepted=True)] == ["heat"]


def test_a_pasted_column_of_repeated_names_costs_no_more_than_its_names(project, site, django_assert_max_num_queries):
    with django_assert_max_num_queries(40):
        site.post(f"/projects/{project.pk}/parameters/add/", {"names": "Цвет\nцвет\nвес\n" * 100})
    assert [it.name for it in project.parameters.all()] == ["Цвет", "вес"]
