from extraction.pages.page import Page
from extraction.specs.format import FORMAT, Spec
from tests.teaching import field, rows_of, teach
from webapp.runs.starting import start_run
from webapp.snapshots.store import store_pages


def test_a_page_that_gave_nothing_is_marked_from_its_run(work, site, project):
    page_class = teach(project, Spec(FORMAT, (field("name", "//h1"),)))
    pages = [Page("<h1>Usual</h1>"), Page("<h2 class='name'>Odd</h2>")]
    for key, snapshot in enumerate(store_pages(project, pages, pinned=True)):
        project.pages.create(page_class=page_class, key=str(key), snapshot=snapshot, state="ready")
    run = start_run(project)
    work()
    address = f"/projects/{project.pk}/marking/"
    opening = f"{address}from-run/{run.pages.get(state='empty').pk}/"
    assert opening in site.get(run.get_absolute_url()).text

    entry = site.post(opening, follow=True).context["entry"]
    click = {"action": "mark", "name": "name", "snapshot": entry.snapshot_id, "node": len(pages[1].nodes) - 1}
    site.post(f"{address}{page_class.pk}/act/?page={entry.pk}", click)
    site.post(f"{address}{page_class.pk}/save/", {"then": "collect"})
    work()
    assert rows_of(project.runs.first()) == [("Odd",), ("Usual",)]
