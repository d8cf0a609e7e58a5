from typing import Any

from django.dispatch import receiver

from webapp.feeds.models import Item
from webapp.projects.models import Project
from webapp.reading.signals import all_read

NEWEST_COMPARED = 1000


@receiver(all_read)
def group_stories(project: Project, **_: Any) -> None:
    from extraction.reading.related import stories  # slow to import, and needed only in workers
    from webapp.reading.arranging import terms_by_document

    items = list(Item.objects.filter(source__project=project, document__is_read=True)[:NEWEST_COMPARED])
    terms = terms_by_document([item.pk for item in items])
    changed = []
    for story in stories([terms[item.pk] for item in items], [item.published_at for item in items]):
        for place in story:
            item, first_id = items[place], None if place == story[0] else items[story[0]].pk
            # An article whose story began before those that are compared stays in it.
            if item.first_told_id != first_id and item.first_told_id in (None, *terms):
                item.first_told_id = first_id
                changed.append(item)
    Item.objects.bulk_update(changed, ["first_told"])
