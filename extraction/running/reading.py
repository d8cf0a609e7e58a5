"""A page that is already here, read by a spec: its rows, their links, and the next page."""

from collections.abc import Sequence

import msgspec

from extraction.messages import say
from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.running.visit import Visit
from extraction.specs.apply import apply_spec, select
from extraction.specs.format import Field, Path, Spec

_LINK = "\0link"  # the item's link is read as one more field, under a name that no field can have


def read_visit(spec: Spec, url: str, pages: Sequence[Page]) -> Visit:
    """Several pages are successive states of one list: a row that an earlier state showed is not given again."""
    last = pages[-1]
    visit = Visit(url, "extracted", page=last, via=last.via, next_url=next_url(spec, last))
    shown: set[tuple[object, ...]] = set()
    for page in pages:
        earlier = frozenset(shown)
        for row in apply_spec(_with_link(spec), page):
            if len(pages) > 1:
                key = tuple(tuple(row[field.name].texts) for field in _with_link(spec).fields if field.in_row)
                shown.add(key)
                if key in earlier:
                    continue
            link = row.pop(_LINK, None)
            visit.item_urls.append(_address(link.texts[0], link.elements[0], page) if link and link.texts else None)
            visit.rows.append(row)
            visit.row_pages.append(page)
    if not visit.rows:
        visit.state, visit.reason = "empty", say("The spec found nothing on this page. It may be of another kind.")
    return visit


def next_url(spec: Spec, page: Page) -> str | None:
    if spec.paging is None or spec.paging.by != "link":
        return None
    if not spec.paging.xpath:
        from extraction.records.paging import next_link  # slow to import, and seldom needed

        return next_link(page)
    found = select(Path(spec.paging.xpath), page.root, page) or select(
        Path(f"({spec.paging.xpath})/@href"), page.root, page
    )
    return _address(found[0].text, found[0].element, page) if found else None


def _with_link(spec: Spec) -> Spec:
    if spec.item is None:
        return spec
    link = Field(_LINK, (spec.item.link,), in_row=spec.rows is not None)
    return msgspec.structs.replace(spec, fields=(*spec.fields, link))


def _address(text: str, element: Element, page: Page) -> str | None:
    """A path may select the address itself, or the link that holds it."""
    link = text if text.startswith(("http://", "https://")) else element.get("href", "")
    address = page.absolute(link) if link.strip() and not link.startswith("#") else ""
    return address if address.startswith(("http://", "https://")) else None
