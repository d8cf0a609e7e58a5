"""What it takes to show a stored page as it looked, with a value highlighted."""

from extraction.specs.apply import apply_spec
from webapp.facts.models import Observation
from webapp.snapshots.models import Snapshot
from webapp.snapshots.store import load_page
from webapp.versions.levels import levels

PAGES_OF_A_KIND = 2


def lookalikes(observation: Observation, snapshot: Snapshot) -> list[int]:
    """Snapshots that were stored with their styles and pictures: of the same page, and of its class."""
    stored = snapshot.project.pages.filter(snapshot__isnull=False).values_list("snapshot_id", flat=True)
    of_class = stored.filter(page_class__versions=observation.spec_version_id)
    kinds = stored.filter(url=snapshot.url), of_class.filter(is_item=False), of_class.filter(is_item=True)
    return [pk for kind in kinds for pk in kind[:PAGES_OF_A_KIND]]


def nodes_of(observation: Observation, parameter_id: int, snapshot: Snapshot) -> list[int]:
    """A quick run reads a trimmed page and notes no nodes. The spec is then applied again, to find the same row."""
    trace, version = observation.traces[parameter_id], observation.spec_version
    if trace.nodes or not trace.texts or version is None:
        return trace.nodes
    page = load_page(snapshot)
    texts = {pk: it.texts for pk, it in observation.traces.items() if it.snapshot_id == snapshot.pk}
    for spec in levels(version.spec):
        rows = [{version.binding.get(name): cell for name, cell in row.items()} for row in apply_spec(spec, page)]
        for row in (*rows[observation.row :], *rows[: observation.row]):
            if parameter_id in row and all(row[pk].texts == own for pk, own in texts.items() if pk in row):
                return [page.node_ids[element] for element in row[parameter_id].elements]
    return []
