import pytest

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
