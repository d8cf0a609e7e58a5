"""The links of a list's records, from its first few pages."""

from asgiref.sync import async_to_sync, sync_to_async
from msgspec.structs import replace

from extraction.fetching.fetcher import Fetcher
from extraction.running.extractor import Extractor
from extraction.specs.format import Spec
from webapp.pages.fetching import fetcher_for
from webapp.tasks.models import Task


def item_addresses(task: Task, spec: Spec, url: str, most_pages: int) -> list[str]:
    """A page that fails ends the walk, and what was found before it stays."""
    if spec.paging:
        most_pages = min(most_pages, spec.paging.max_pages)
        spec = replace(spec, paging=replace(spec.paging, max_pages=most_pages))
    return async_to_sync(_walk)(task, fetcher_for(task.project), spec, url, most_pages)


async def _walk(task: Task, fetcher: Fetcher, spec: Spec, url: str, most_pages: int) -> list[str]:
    found: list[str] = []
    seen: set[str] = set()
    async with fetcher:
        extractor = Extractor(spec, fetcher)
        while url and url not in seen and len(seen) < most_pages:
            seen.add(url)
            visit = await extractor.visit(url)
            await sync_to_async(task.report)(task.stage)
            found += filter(None, visit.item_urls)
            url = visit.next_url or ""
    return list(dict.fromkeys(found))
