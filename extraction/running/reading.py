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
    linked = _with_link(spec)
    shown: set[tuple[object, ...]] = set()
    for page in pages:
        earlier = frozenset(shown)
        for row in apply_spec(linked, page):
            if len(pages) > 1:
                key = tuple(tuple(row[field.name].texts) for field in linked.fields if field.in_row or not spec.rows)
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
    for path in _link_paths(Path(spec.paging.xpath)):
        if found := select(path, page.root, page):
            return _address(found[0].text, found[0].element, page)
    return None


def _with_link(spec: Spec) -> Spec:
    if spec.item is None:
        return spec
    link = Field(_LINK, _link_paths(spec.item.link), in_row=spec.rows is not None)
    return msgspec.structs.replace(spec, fields=(*spec.fields, link))


def _link_paths(path: Path) -> tuple[Path, ...]:
    """A link that holds only an icon has no text to be found by."""
    selects_text = path.xpath.endswith(")") or path.xpath.rpartition("/")[2].startswith("@")
    return (path,) if selects_text else (path, Path(f"{path.xpath}/@href", path.column))


def _address(text: str, element: Element, page: Page) -> str | None:
    """A path may select the address itself, the link that holds it, or something inside that link."""
    holder = next((it for it in (element, *element.iterancestors("a")) if it.get("href")), None)
    if holder is None or text.startswith(("http://", "https://")):
        link = text if text.startswith(("http://", "https://", "/", "?")) else ""
    else:
        link = holder.get("href", "").strip()
    address = page.absolute(link) if link and not link.startswith("#") else ""
    return address if address.startswith(("http://", "https://")) else None
